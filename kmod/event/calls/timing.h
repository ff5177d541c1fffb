/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The engine behind all three ways of timing calls.
 *
 * Each task, and each interrupt context of each CPU, has a shadow stack of its open calls. Frames
 * are made once and stay chained to their stack. A stack has one user at a time, who marks it busy.
 *
 * Each CPU has a cache of the tallies that it has counted in, by callee and caller. A task that
 * moves ends its open calls in the tallies where they began, so all counters are atomic.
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
#define KPROF_TALLY_CACHE_BITS 10

/* No call has this key. */
#define KPROF_NO_KEY 1
/* Added to a probed function's address, to tell its frame from that of the same one instrumented. */
#define KPROF_PROBED 1

#define KPROF_BUSY 1

struct kprof_call {
	unsigned long key; /* a function's address, or what stands for a scope's name */
	struct kprof_call_tally *tally;
	struct kprof_call *outer, *deeper;
	u64 began, in_children;
	/* Both are 0 in a frame that is not open. */
	u64 slept;
	bool has_extras; /* it has slept, or an option needs to know of its end */
	u32 depth;
	/* Calls inside it that got no frame and have not ended. Valid while its key is set aside. */
	u32 skipped;
	unsigned long own_key;

	/* For allocs and the timeline. */
	u32 site_loc;
	unsigned long text_start; /* of the text around the last call site, which is at text_loc */
	u32 text_size, text_loc;
	u64 allocated_before, freed_before, began_ticks;
	unsigned int cpu;
};

struct kprof_shadow {
	struct task_struct *task; /* NULL for an interrupt context, and while it is spare */
	struct kprof_call *top;
	unsigned long claim; /* the task again, and KPROF_BUSY, so that one test checks both */
	int overruns; /* of the graph tracer's stack, as last seen */
	u32 task_id; /* for the timeline */
	u64 stolen, left_at, allocated, freed;
	unsigned long stack_end;

	/* What the root was chosen for. */
	u64 comm[TASK_COMM_LEN / 8];
	const void *cgroups;

	enum kprof_context context;
	struct kprof_call base; /* its tally is the root's */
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
	struct kprof_call_tally *tallies[1 << KPROF_TALLY_CACHE_BITS];
};

/* A call that is about to begin. */
struct kprof_entry_point {
	unsigned long key;
	const char *module, *scope; /* NULL for a function */
	unsigned long sp, site;
};

extern struct kprof_shadow kprof_no_shadow;

static inline size_t kprof_task_table_memory(size_t memory)
{
	return memory / 16;
}

size_t kprof_timing_bytes(size_t memory);
int kprof_timing_init(struct kprof_timing *timing, size_t memory);
void kprof_timing_forget_calls(struct kprof_timing *timing);
void kprof_timing_forget_code(struct kprof_timing *timing);
void kprof_timing_count_open(struct kprof_timing *timing);
struct kprof_shadow *kprof_shadow_of(struct kprof_timing *timing, struct task_struct *task);
void kprof_shadow_release(struct kprof_timing *timing, struct task_struct *task);
void kprof_shadow_close_until(struct kprof_timing *timing, struct kprof_shadow *shadow,
			      struct kprof_call *last);
void kprof_shadow_close_abandoned(struct kprof_timing *timing, struct kprof_shadow *shadow,
				  struct kprof_call *call);

/* The slow halves of what follows. */
struct kprof_shadow *kprof_shadow_find(struct kprof_timing *timing, bool create);
bool kprof_shadow_choose_root(struct kprof_timing *timing, struct kprof_shadow *shadow);
struct kprof_call_tally *kprof_shadow_prepare(struct kprof_timing *timing,
					      struct kprof_shadow *shadow, unsigned long key,
					      const char *module, const char *scope);
bool kprof_timing_admits(struct kprof_timing *timing, bool probed);
void kprof_shadow_skip(struct kprof_shadow *shadow);
bool kprof_shadow_unskip(struct kprof_shadow *shadow);
void kprof_timing_note_stack(struct kprof_call_tally *tally, unsigned long used);
void kprof_timing_ended_rare(struct kprof_timing *timing, struct kprof_shadow *shadow, u64 ticks,
			     u64 now);
void kprof_timing_began_extras(struct kprof_timing *timing, struct kprof_shadow *shadow,
			       struct kprof_call *call, unsigned long site, u64 now);
void kprof_timing_ended_extras(struct kprof_timing *timing, struct kprof_shadow *shadow, u64 ticks,
			       u64 now, struct kprof_call *call);

static __always_inline void kprof_call_add_sleep(struct kprof_call *call, u64 ticks)
{
	call->slept += ticks;
	call->has_extras = true;
}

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
	if (unlikely(shadow->claim & KPROF_BUSY))
		return false;
	shadow->claim |= KPROF_BUSY;
	barrier();
	return true;
}

static __always_inline void kprof_shadow_put(struct kprof_shadow *shadow)
{
	barrier();
	shadow->claim &= ~KPROF_BUSY;
}

static __always_inline bool kprof_root_is_stale(const struct kprof_shadow *shadow)
{
	const u64 *comm = (const u64 *)current->comm;

	BUILD_BUG_ON(ARRAY_SIZE(shadow->comm) != 2);
	return comm[0] != shadow->comm[0] || comm[1] != shadow->comm[1] ||
	       kprof_cgroup_token(current) != shadow->cgroups;
}

static __always_inline unsigned long kprof_tally_slot(const struct kprof_call_node *caller,
						      unsigned long key)
{
	return hash_32(key + (unsigned long)caller, KPROF_TALLY_CACHE_BITS);
}

static __always_inline bool kprof_tally_is_for(const struct kprof_call_tally *tally,
					       const struct kprof_call_node *caller,
					       unsigned long key)
{
	/* Either may be written meanwhile, but any value that it has had is true. */
	return data_race(tally->key == key && tally->under == caller);
}

/* Finds the tally for a call inside @outer. Returns false if that or its frame is not at hand. */
static __always_inline bool kprof_call_is_ready(struct kprof_timing_cpu __percpu *cpu,
						const struct kprof_call *outer, unsigned long key,
						struct kprof_call_tally **tally)
{
	const struct kprof_call_node *caller = outer->tally->node;

	*tally = this_cpu_read(cpu->tallies[kprof_tally_slot(caller, key)]);
	return kprof_tally_is_for(*tally, caller, key) && outer->deeper;
}

/* Each system call may shift the stack at random, so a range is kept. */
static __always_inline bool kprof_stack_use_is_known(const struct kprof_call_tally *tally, u32 used)
{
	/* An update that races with this can at worst hide one call's use. */
	return data_race(used - tally->stack_low < tally->stack_span);
}

/* Begins a call on a stack that the caller has taken, and that has a frame for it. */
static __always_inline void kprof_call_open(struct kprof_timing *timing,
					    struct kprof_shadow *shadow, unsigned long key,
					    struct kprof_call_tally *tally, unsigned long site,
					    const struct kprof_hook_cost *cost, bool raw_clock)
{
	struct kprof_call *call = shadow->top->deeper;
	u64 now;

	call->key = key;
	WRITE_ONCE(call->tally, tally);
	call->in_children = 0;
	now = raw_clock ? kprof_cycles() : kprof_timing_ticks(timing);
	call->began = now - shadow->stolen + cost->inner;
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
	struct kprof_call_tally *tally;
	struct kprof_shadow *shadow;

	if (unlikely(READ_ONCE(timing->session->selective)) && !kprof_timing_admits(timing, probed))
		return NULL;
	shadow = kprof_shadow_here(timing, true);
	if (!kprof_shadow_take(shadow)) {
		kprof_count(timing->session, KPROF_STAT_MISSED);
		return NULL;
	}
	if (!shadow->top->depth && unlikely(kprof_root_is_stale(shadow)) &&
	    !kprof_shadow_choose_root(timing, shadow))
		tally = NULL;
	else if (unlikely(!kprof_call_is_ready(timing->cpu, shadow->top, entry->key, &tally)))
		tally = kprof_shadow_prepare(timing, shadow, entry->key, entry->module,
					     entry->scope);
	if (likely(tally)) {
		if (unlikely(!kprof_stack_use_is_known(tally, shadow->stack_end - entry->sp)))
			kprof_timing_note_stack(tally, shadow->stack_end - entry->sp);
		kprof_call_open(timing, shadow, entry->key, tally, entry->site,
				probed ? &timing->probe_cost : &timing->hook_cost, false);
	} else if (!probed) {
		kprof_shadow_skip(shadow);
	}
	kprof_shadow_put(shadow);
	return tally ? shadow : NULL;
}

static __always_inline unsigned long kprof_octave_of(u64 ticks)
{
	ticks += KPROF_STEPS;
	return (BITS_PER_LONG == 64 ? __fls(ticks) : ilog2(ticks)) - KPROF_STEP_BITS;
}

static __always_inline void kprof_count_step(atomic64_t *steps, u64 ticks)
{
	atomic64_inc(&steps[((ticks + KPROF_STEPS) >> kprof_octave_of(ticks)) - KPROF_STEPS]);
}

/* Ends the innermost call of a stack that the caller has taken. */
static __always_inline void kprof_call_close(struct kprof_timing *timing,
					     struct kprof_shadow *shadow, struct kprof_call *call,
					     const struct kprof_hook_cost *cost, u64 now)
{
	s64 in_children = call->in_children;
	s64 ticks = max_t(s64, now - shadow->stolen - call->began, in_children);
	struct kprof_call_spread *spread = call->tally->spread;
	atomic64_t *counters = call->tally->counters, *steps;

	shadow->stolen += cost->outer;
	shadow->top = call->outer;
	call->outer->in_children += ticks;
	atomic64_inc(&counters[KPROF_CALL_COUNT]);
	atomic64_add(ticks, &counters[KPROF_CALL_TOTAL]);
	atomic64_add(ticks - in_children, &counters[KPROF_CALL_SELF]);

	steps = READ_ONCE(spread->octaves[kprof_octave_of(ticks)]);
	if (unlikely(!steps || ticks > atomic64_read(&counters[KPROF_CALL_MAX]) ||
		     ticks < atomic64_read(&spread->min))) {
		kprof_timing_ended_rare(timing, shadow, ticks, now);
		return;
	}
	kprof_count_step(steps, ticks);
	if (unlikely(call->has_extras))
		kprof_timing_ended_extras(timing, shadow, ticks, now, call);
}

#endif
