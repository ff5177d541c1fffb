/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Weights by call stack, in three tables:
 *
 *   chains	each distinct list of callers, once, however many tasks and CPUs share it
 *   sites	a chain and the location under it, with the tally of the first labels seen there
 *   places	a site under further labels, with their tally
 *
 * A site also has a tally without labels, for whatever finds no room among the places. So a known
 * stack never stops counting.
 *
 * All CPUs read a site, so its first labels move to a place too once they prove hot. A place has
 * a cache line to itself, and its labels include the CPU for as long as memory allows.
 */
#ifndef KPROF_STORE_STACKS_H
#define KPROF_STORE_STACKS_H

#include <linux/bitfield.h>

#include "tasks.h"

/* A chain's key is 32-bit words: these flags, then callers from the innermost, padded with 0. */
#define KPROF_CHAIN_CONTEXT GENMASK(1, 0) /* enum kprof_context */
#define KPROF_CHAIN_TRUNCATED BIT(2)
#define KPROF_CHAIN_LINK_REGISTER \
	BIT(3) /* the first caller is void if it is in the leaf's function */
#define KPROF_CHAIN_KIND GENMASK(15, 8) /* a marker for the root, or 0 */

/* Labels are one word. Each part is 0 if it is not kept. */
#define KPROF_LABEL_TASK GENMASK_ULL(23, 0)
#define KPROF_LABEL_WAKER GENMASK_ULL(47, 24)
#define KPROF_WAKER_INTERRUPT KPROF_TASKS_MAX
#define KPROF_LABEL_CPU GENMASK_ULL(63, 48) /* plus 1 */

/* A site is hot once it has counted this much. */
#define KPROF_HOT_COUNT 64

struct kprof_tally {
	atomic64_t weight, count, max;
};

/* The key and value of an entry. A place's key is a site's and the labels; its value, a tally. */
struct kprof_site {
	union {
		struct {
			u32 chain, leaf;
		};
		u64 key;
	};
	u64 labels;
	struct kprof_tally *hot; /* takes over from labelled */
	struct kprof_tally labelled, rest;
};

struct kprof_stacks {
	struct kprof_table chains, sites, places;
	struct kprof_tasks *tasks;
	struct kprof_pool *pool;
	unsigned long eighth; /* of the pool's use up to which stacks may grow */
};

/* A CPU's last task, which is usually its next too. */
struct kprof_last_task {
	union kprof_task_key key;
	u32 id;
};

struct kprof_stack {
	u32 *chain; /* aligned to 8, with room for the padding */
	unsigned int callers;
	u32 leaf;
	const struct kprof_entry *stored; /* the chain, once it has a site */
};

/* The eighths of the budget up to which each kind of label is kept. */
enum kprof_label_level {
	KPROF_KEEP_THREAD = 4, /* tid, CPU and waker */
	KPROF_KEEP_PROCESS = 5,
	KPROF_KEEP_STACK = 7, /* and the task's name and cgroup; new ones are rationed after this */
};

int kprof_stacks_init(struct kprof_stacks *stacks, struct kprof_tasks *tasks, size_t memory);
void kprof_stacks_use_pool(struct kprof_stacks *stacks, struct kprof_pool *pool);
void kprof_stacks_destroy(struct kprof_stacks *stacks);
size_t kprof_stacks_bytes(const struct kprof_stacks *stacks);

/* The rest is for any context with preemption off. */

u32 kprof_stacks_task(struct kprof_stacks *stacks, struct task_struct *task,
		      const struct kprof_viewpoint *viewpoint);
struct kprof_site *kprof_stacks_site(struct kprof_stacks *stacks, struct kprof_stack *stack,
				     u64 labels);
struct kprof_tally *kprof_stacks_place(struct kprof_stacks *stacks, struct kprof_site *site,
				       u64 labels);
struct kprof_tally *kprof_stacks_promote(struct kprof_stacks *stacks, struct kprof_site *site);

static __always_inline bool kprof_stacks_keep(const struct kprof_stacks *stacks,
					      enum kprof_label_level level)
{
	return atomic_long_read(&stacks->pool->used) < stacks->eighth * level;
}

/* @task is NULL for interrupt work. @last is the caller's own, for this CPU and these stacks. */
static __always_inline u64 kprof_stacks_labels(struct kprof_stacks *stacks,
					       struct task_struct *task,
					       const struct kprof_viewpoint *viewpoint,
					       struct kprof_last_task *last)
{
	u64 cpu = FIELD_PREP(KPROF_LABEL_CPU, smp_processor_id() + 1);
	union kprof_task_key key __kprof_unset;

	if (unlikely(!kprof_stacks_keep(stacks, KPROF_KEEP_THREAD)))
		return task ? kprof_stacks_task(stacks, task, viewpoint) : 0;
	if (!task)
		return cpu;
	kprof_task_key_of(&key, task, viewpoint);
	if (unlikely(!last->id || !kprof_task_keys_match(&key, &last->key))) {
		last->key = key;
		last->id = kprof_tasks_get(stacks->tasks, &last->key, task, viewpoint, stacks->pool,
					   stacks->eighth * KPROF_KEEP_STACK);
	}
	return cpu | last->id;
}

static __always_inline struct kprof_tally *kprof_stacks_tally(struct kprof_stacks *stacks,
							      struct kprof_site *site, u64 labels)
{
	struct kprof_tally *hot = READ_ONCE(site->hot);

	if (site->labels != labels)
		return kprof_stacks_place(stacks, site, labels);
	if (hot)
		return hot;
	return atomic64_read(&site->labelled.count) < KPROF_HOT_COUNT ?
		       &site->labelled :
		       kprof_stacks_promote(stacks, site);
}

static __always_inline bool kprof_tally_has_all_labels(const struct kprof_tally *tally,
						       const struct kprof_site *site, u64 labels)
{
	return labels & KPROF_LABEL_CPU && tally != &site->rest;
}

static __always_inline void kprof_raise_to(atomic64_t *most, s64 value)
{
	s64 old = atomic64_read(most);

	while (unlikely(value > old) && !atomic64_try_cmpxchg(most, &old, value))
		;
}

static __always_inline void kprof_tally_add(struct kprof_tally *tally, s64 weight, s64 count,
					    s64 largest)
{
	atomic64_add(weight, &tally->weight);
	atomic64_add(count, &tally->count);
	kprof_raise_to(&tally->max, largest);
}

#endif
