/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The engine behind all three ways of timing calls.
 *
 * Each task, and each interrupt context of each CPU, has a shadow stack of its open calls. Frames
 * are made once and stay chained to their stack; each remembers the tree node of its last call, so
 * a repeated call looks nothing up. A stack has one user at a time, who marks it busy.
 *
 * A stack's clock is the timing clock less the time that the hooks have stolen from it, so their
 * cost is in nobody's figures. Hooks run with preemption off.
 */
#ifndef KPROF_EVENT_CALLS_TIMING_H
#define KPROF_EVENT_CALLS_TIMING_H

#include <linux/llist.h>
#include <linux/sched/task_stack.h>

#include "event/cycles.h"
#include "event/sample.h"
#include "store/live.h"

#define KPROF_CALL_DEPTH_MAX 1024

/* No call has this key. */
#define KPROF_NO_KEY 1
/* Added to a probed function's address, to tell its frame from that of the same one instrumented. */
#define KPROF_PROBED 1

struct kprof_call {
	unsigned long key; /* a function's address, or what stands for a scope's name */
	struct kprof_call_node *node;
	struct kprof_call_node *under; /* the parent for which node was looked up */
	struct kprof_call *outer, *deeper;
	u64 began, in_children, slept_before;
	u32 depth;
	/* Calls inside it that got no frame and have not ended. Meanwhile its key is set aside. */
	u32 skipped;
	unsigned long own_key;

	/* For allocs and the timeline. */
	u32 loc, site_loc;
	unsigned long text_start; /* of the text around the last call site, which is at text_loc */
	u32 text_size, text_loc;
	u64 allocated_before, freed_before, began_ticks;
	unsigned int cpu;
};

struct kprof_shadow {
	struct task_struct *task; /* NULL for an interrupt context, and while it is spare */
	struct kprof_call *top;
	bool busy;
	int overruns; /* of the graph tracer's stack, as last seen */
	u32 task_id; /* for the timeline */
	u64 stolen, slept, left_at, allocated, freed;
	unsigned long stack_end;

	/* What the root was chosen for. */
	u64 comm[TASK_COMM_LEN / 8];
	const void *cgroups;

	enum kprof_context context;
	struct kprof_call base; /* its node is the root */
	struct llist_node in_all, in_spares;
};

/* What one timed call adds to its own time, and to its caller's, in ticks. */
struct kprof_hook_cost {
	u64 inner, outer;
};

struct kprof_timing {
	struct kprof_session *session;
	struct kprof_profile *profile;
	struct kprof_timing_cpu __percpu *cpu;
	struct list_head link; /* among those that scopes and instrumented functions call */
	bool raw_clock, extras, timeline, allocs, calibrating;
	bool plain_timeline; /* without allocs or min= */
	struct kprof_hook_cost hook_cost, probe_cost;
	u64 min_ticks;

	struct kprof_live tasks;
	struct llist_head all, spares;
	unsigned long taking_spare;
	struct kprof_probes *probes;
	struct notifier_block notifier;
};

struct kprof_timing_cpu {
	struct kprof_shadow *shadows[4]; /* by interrupt_context_level(); the first is a cache */
};

/* A call that is about to begin. */
struct kprof_entry_point {
	unsigned long key;
	const char *module, *scope; /* NULL for a function */
	unsigned long sp, site;
};

extern struct kprof_shadow kprof_no_shadow;

size_t kprof_timing_bytes(size_t memory);
int kprof_timing_init(struct kprof_timing *timing, size_t memory);
void kprof_timing_forget_calls(struct kprof_timing *timing);
void kprof_timing_forget_code(struct kprof_timing *timing);
void kprof_timing_count_open(struct kprof_timing *timing);
struct kprof_shadow *kprof_shadow_of(struct kprof_timing *timing, struct task_struct *task);
void kprof_shadow_release(struct kprof_timing *timing, struct task_struct *task);
void kprof_shadow_close_until(struct kprof_timing *timing, struct kprof_shadow *shadow,
			      struct kprof_call *last);

/* The slow halves of what follows. */
struct kprof_shadow *kprof_shadow_find(struct kprof_timing *timing, bool create);
bool kprof_shadow_choose_root(struct kprof_timing *timing, struct kprof_shadow *shadow);
struct kprof_call *kprof_shadow_prepare(struct kprof_timing *timing, struct kprof_shadow *shadow,
					unsigned long key, const char *module, const char *scope);
bool kprof_timing_admits(struct kprof_timing *timing, bool probed);
void kprof_shadow_skip(struct kprof_shadow *shadow);
bool kprof_shadow_unskip(struct kprof_shadow *shadow);
void kprof_timing_note_stack(struct kprof_timed_function *function, unsigned long used);
void kprof_timing_ended_rare(struct kprof_timing *timing, struct kprof_shadow *shadow, u64 ticks,
			     u64 now);
void kprof_timing_began_extras(struct kprof_timing *timing, struct kprof_shadow *shadow,
			       struct kprof_call *call, unsigned long site, u64 ticks);
void kprof_timing_ended_extras(struct kprof_timing *timing, struct kprof_shadow *shadow,
			       struct kprof_call *call, u64 ticks);

static __always_inline u64 kprof_timing_ticks(const struct kprof_timing *timing)
{
	return likely(timing->raw_clock) ? kprof_cycles() : ktime_get_mono_fast_ns();
}

static __always_inline struct kprof_shadow *kprof_shadow_here(struct kprof_timing *timing,
							      bool create)
{
	struct kprof_shadow *shadow = raw_cpu_read(timing->cpu->shadows[0]);

	return likely(in_task() && shadow->task == current) ? shadow :
							      kprof_shadow_find(timing, create);
}

static __always_inline bool kprof_shadow_take(struct kprof_shadow *shadow)
{
	if (unlikely(shadow->busy))
		return false;
	shadow->busy = true;
	barrier();
	return true;
}

static __always_inline void kprof_shadow_put(struct kprof_shadow *shadow)
{
	barrier();
	shadow->busy = false;
}

static __always_inline bool kprof_root_is_stale(const struct kprof_shadow *shadow)
{
	const u64 *comm = (const u64 *)current->comm;

	BUILD_BUG_ON(ARRAY_SIZE(shadow->comm) != 2);
	return comm[0] != shadow->comm[0] || comm[1] != shadow->comm[1] ||
	       kprof_cgroup_token(current) != shadow->cgroups;
}

static __always_inline bool kprof_call_is_ready(const struct kprof_call *outer, unsigned long key)
{
	return outer->deeper->key == key && outer->deeper->under == outer->node;
}

static __always_inline bool kprof_stack_use_is_known(const struct kprof_call *call,
						     unsigned long used)
{
	const struct kprof_timed_function *function = call->node->function;

	return used >= (u32)atomic_read(&function->stack_min) &&
	       used <= (u32)atomic_read(&function->stack_max);
}

/* Begins a call on a stack that the caller has taken. */
static __always_inline void kprof_call_open(struct kprof_timing *timing,
					    struct kprof_shadow *shadow, struct kprof_call *call,
					    unsigned long site, u64 now)
{
	call->in_children = 0;
	call->slept_before = shadow->slept;
	call->began = now - shadow->stolen;
	shadow->top = call;
	if (unlikely(timing->extras))
		kprof_timing_began_extras(timing, shadow, call, site, now);
}

/*
 * Returns the call's stack, or NULL if it is not timed. A @probed call that is not timed will not
 * be left either.
 */
static __always_inline struct kprof_shadow *
kprof_call_enter(struct kprof_timing *timing, const struct kprof_entry_point *entry, bool probed)
{
	struct kprof_call *outer, *call = NULL;
	struct kprof_shadow *shadow;

	if (unlikely(READ_ONCE(timing->session->selective)) && !kprof_timing_admits(timing, probed))
		return NULL;
	shadow = kprof_shadow_here(timing, true);
	if (!kprof_shadow_take(shadow)) {
		kprof_count(timing->session, KPROF_STAT_MISSED);
		return NULL;
	}
	outer = shadow->top;
	if (outer != &shadow->base || likely(!kprof_root_is_stale(shadow)) ||
	    kprof_shadow_choose_root(timing, shadow))
		call = likely(kprof_call_is_ready(outer, entry->key)) ?
			       outer->deeper :
			       kprof_shadow_prepare(timing, shadow, entry->key, entry->module,
						    entry->scope);
	if (likely(call)) {
		if (unlikely(!kprof_stack_use_is_known(call, shadow->stack_end - entry->sp)))
			kprof_timing_note_stack(call->node->function,
						shadow->stack_end - entry->sp);
		kprof_call_open(timing, shadow, call, entry->site, kprof_timing_ticks(timing));
	} else if (!probed) {
		kprof_shadow_skip(shadow);
	}
	kprof_shadow_put(shadow);
	return call ? shadow : NULL;
}

/* @value is not 0. */
static __always_inline unsigned long kprof_top_bit(u64 value)
{
	return BITS_PER_LONG == 64 ? __fls(value) : ilog2(value);
}

/* Ends the innermost call of a stack that the caller has taken. */
static __always_inline void kprof_call_close(struct kprof_timing *timing,
					     struct kprof_shadow *shadow, struct kprof_call *call,
					     const struct kprof_hook_cost *cost, u64 now)
{
	s64 ticks = max_t(s64, now - shadow->stolen - call->began - cost->inner, call->in_children);
	struct kprof_call_node *node = call->node;
	struct kprof_timed_function *function = node->function;
	atomic64_t *counters = node->counters, *steps;
	unsigned long octave;
	u64 scaled;

	shadow->stolen += cost->outer;
	shadow->top = call->outer;
	call->outer->in_children += ticks;
	atomic64_inc(&counters[KPROF_CALL_COUNT]);
	atomic64_add(ticks, &counters[KPROF_CALL_TOTAL]);
	atomic64_add(ticks - call->in_children, &counters[KPROF_CALL_SELF]);
	if (unlikely(shadow->slept != call->slept_before))
		atomic64_add(min_t(u64, shadow->slept - call->slept_before, ticks),
			     &counters[KPROF_CALL_SLEEP]);

	scaled = ticks + KPROF_STEPS;
	octave = kprof_top_bit(scaled) - KPROF_STEP_BITS;
	steps = READ_ONCE(function->octaves[octave]);
	if (unlikely(!steps || ticks > atomic64_read(&counters[KPROF_CALL_MAX]) ||
		     ticks < atomic64_read(&function->min))) {
		kprof_timing_ended_rare(timing, shadow, ticks, now);
		return;
	}
	atomic64_inc(&steps[(scaled >> octave) - KPROF_STEPS]);
	if (unlikely(timing->extras))
		kprof_timing_ended_extras(timing, shadow, call, now);
}

#endif
