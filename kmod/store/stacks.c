// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sizes.h>
#include <kprof/format.h>

#include "stacks.h"

/* What a place says besides its stack, and the eighths of the budget up to which it may be new. */
enum labels {
	LABELS_ALL = 4,
	LABELS_PROCESS, /* without tid and CPU */
	LABELS_NAME, /* the task's name and cgroup */
	LABELS_NONE,
};

static DEFINE_PER_CPU(u32, admission_draws);

/* The tables' heads take about a twentieth of @memory. Call kprof_stacks_destroy() regardless. */
int kprof_stacks_init(struct kprof_stacks *stacks, size_t memory)
{
	return kprof_table_init(&stacks->places, memory / 32) ?:
	       kprof_table_init(&stacks->chains, memory / 64) ?:
	       kprof_table_init(&stacks->tasks.tasks, memory / 256) ?:
	       kprof_table_init(&stacks->tasks.cgroups, memory / 2048);
}

/* Leaves part of the pool to the PC counters, which take what is dropped here. */
void kprof_stacks_use_pool(struct kprof_stacks *stacks, struct kprof_pool *pool)
{
	stacks->pool = pool;
	stacks->budget = pool->size - min_t(unsigned long, pool->size / 2, SZ_2M);
}

void kprof_stacks_destroy(struct kprof_stacks *stacks)
{
	kprof_table_destroy(&stacks->places);
	kprof_table_destroy(&stacks->chains);
	kprof_table_destroy(&stacks->tasks.tasks);
	kprof_table_destroy(&stacks->tasks.cgroups);
}

size_t kprof_stacks_bytes(const struct kprof_stacks *stacks)
{
	return kprof_table_bytes(&stacks->places) + kprof_table_bytes(&stacks->chains) +
	       kprof_table_bytes(&stacks->tasks.tasks) + kprof_table_bytes(&stacks->tasks.cgroups);
}

static unsigned long ceiling_of(const struct kprof_stacks *stacks, enum labels labels)
{
	return stacks->budget / 8 * labels;
}

/*
 * The last eighth of the budget goes to new stacks by lot, with odds that halve as each eighth of
 * it fills. A frequent stack draws often, so it gets in however late it first appears.
 */
static unsigned long ceiling_for_new_stack(const struct kprof_stacks *stacks)
{
	unsigned long open = ceiling_of(stacks, LABELS_NONE);
	u32 draw = hash_32(raw_cpu_inc_return(admission_draws), 8);

	return open + (stacks->budget - open) / 8 * (8 - fls(draw));
}

static __always_inline struct kprof_entry *find_place(struct kprof_stacks *stacks,
						      const union kprof_place_key *key,
						      struct kprof_lookup *lookup)
{
	return kprof_table_find(&stacks->places, lookup, key->words, ARRAY_SIZE(key->words));
}

static struct kprof_entry *get_place(struct kprof_stacks *stacks, const union kprof_place_key *key,
				     unsigned long ceiling)
{
	struct kprof_lookup lookup;

	return find_place(stacks, key, &lookup) ?:
		       kprof_table_add(&stacks->places, &lookup,
				       kprof_entry_new(&lookup, sizeof(struct kprof_tally),
						       stacks->pool, ceiling));
}

static __always_inline u32 get_task(struct kprof_stacks *stacks, const union kprof_task_key *key,
				    const struct kprof_viewpoint *viewpoint, enum labels labels)
{
	struct kprof_lookup lookup;
	struct kprof_entry *task;

	task = kprof_table_find(&stacks->tasks.tasks, &lookup, key->words, ARRAY_SIZE(key->words));
	if (unlikely(!task))
		task = kprof_tasks_add(&stacks->tasks, &lookup, viewpoint, stacks->pool,
				       ceiling_of(stacks, labels));
	return task ? task->id : 0;
}

struct request {
	union kprof_place_key place;
	union kprof_task_key task;
	const struct kprof_viewpoint *viewpoint; /* NULL for interrupt work, which has no task */
	unsigned long ceiling; /* for a new stack; 0 until drawn */
	enum labels labels;
};

/* Makes the place with as many labels as there is room for. */
static noinline struct kprof_entry *make_place(struct kprof_stacks *stacks, struct request *request)
{
	union kprof_place_key *key = &request->place;
	union kprof_place_key bare = { .chain = key->chain, .leaf = key->leaf };
	struct kprof_entry *twin, *place;

	twin = get_place(stacks, &bare, request->ceiling ?: ceiling_for_new_stack(stacks));
	if (!twin)
		return NULL;
	for (;;) {
		if (key->task || !request->viewpoint) {
			place = get_place(stacks, key, ceiling_of(stacks, request->labels));
			if (place)
				return place;
		}
		if (++request->labels == LABELS_NONE || !request->viewpoint)
			return twin;
		key->cpu = 0;
		request->task.tid = 0;
		if (request->labels == LABELS_NAME)
			request->task.pid = 0;
		key->task = get_task(stacks, &request->task, request->viewpoint, request->labels);
	}
}

static __always_inline void add_to_tally(struct kprof_tally *tally, u64 weight, u32 count)
{
	s64 single = likely(count == 1) ? weight : div_u64(weight, count);
	s64 max = atomic64_read(&tally->max);

	atomic64_add(weight, &tally->weight);
	atomic64_add(count, &tally->count);
	while (unlikely(single > max) && !atomic64_try_cmpxchg(&tally->max, &max, single))
		;
}

/* Any context with preemption off. In task context the stack is labelled with the current task. */
enum kprof_stored kprof_stacks_add(struct kprof_stacks *stacks, const struct kprof_stack *stack,
				   const struct kprof_viewpoint *viewpoint, u64 weight, u32 count)
{
	struct kprof_entry *chain, *place;
	struct kprof_lookup lookup;
	struct request request;

	request.ceiling = 0;
	request.labels = LABELS_ALL;
	stack->chain[stack->callers + 1] = 0;
	chain = kprof_table_find(&stacks->chains, &lookup, (u64 *)stack->chain,
				 stack->callers / 2 + 1);
	if (unlikely(!chain)) {
		request.ceiling = ceiling_for_new_stack(stacks);
		chain = kprof_table_add(&stacks->chains, &lookup,
					kprof_entry_new(&lookup, 0, stacks->pool, request.ceiling));
		if (!chain)
			return KPROF_STORED_NOT;
	}

	request.place = (union kprof_place_key){
		.chain = chain->id,
		.leaf = stack->leaf,
		.cpu = smp_processor_id() + 1,
	};
	request.viewpoint = NULL;
	if ((stack->chain[0] & KPROF_CHAIN_CONTEXT) == KPROF_CONTEXT_TASK) {
		request.viewpoint = viewpoint;
		kprof_task_key_of_current(&request.task, viewpoint);
		request.place.task = get_task(stacks, &request.task, viewpoint, LABELS_ALL);
	}
	place = find_place(stacks, &request.place, &lookup) ?: make_place(stacks, &request);
	if (unlikely(!place))
		return KPROF_STORED_NOT;
	add_to_tally((void *)(place->key + ARRAY_SIZE(request.place.words)), weight, count);
	return request.labels == LABELS_ALL ? KPROF_STORED_WHOLE : KPROF_STORED_UNLABELLED;
}
