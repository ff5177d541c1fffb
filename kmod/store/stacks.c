// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sizes.h>

#include "compat.h"
#include "stacks.h"

static DEFINE_PER_CPU(u32, admission_draws);

/* The tables' heads take about a sixteenth of @memory. Call kprof_stacks_destroy() regardless. */
int kprof_stacks_init(struct kprof_stacks *stacks, struct kprof_tasks *tasks, size_t memory)
{
	stacks->tasks = tasks;
	if (kprof_table_init(&stacks->sites, memory / 32) ||
	    kprof_table_init(&stacks->places, memory / 64) ||
	    kprof_table_init(&stacks->chains, memory / 64))
		return -ENOMEM;
	return 0;
}

/* Leaves part of the pool to the PC counters, which take what is dropped here. */
void kprof_stacks_use_pool(struct kprof_stacks *stacks, struct kprof_pool *pool)
{
	stacks->pool = pool;
	stacks->eighth = (pool->size - min_t(unsigned long, pool->size / 2, SZ_2M)) / 8;
}

void kprof_stacks_destroy(struct kprof_stacks *stacks)
{
	kprof_table_destroy(&stacks->sites);
	kprof_table_destroy(&stacks->places);
	kprof_table_destroy(&stacks->chains);
}

size_t kprof_stacks_bytes(const struct kprof_stacks *stacks)
{
	return kprof_table_bytes(&stacks->sites) + kprof_table_bytes(&stacks->places) +
	       kprof_table_bytes(&stacks->chains);
}

/* Returns the number of @task's labels, as many as memory allows, or 0. */
u32 kprof_stacks_task(struct kprof_stacks *stacks, struct task_struct *task,
		      const struct kprof_viewpoint *viewpoint)
{
	union kprof_task_key key __kprof_unset;

	kprof_task_key_of(&key, task, viewpoint);
	if (unlikely(!kprof_stacks_keep(stacks, KPROF_KEEP_THREAD))) {
		key.tid = 0;
		if (!kprof_stacks_keep(stacks, KPROF_KEEP_PROCESS))
			key.pid = 0;
	}
	return kprof_tasks_get(stacks->tasks, &key, task, viewpoint, stacks->pool,
			       stacks->eighth * KPROF_KEEP_STACK);
}

/*
 * The last eighth of the budget goes to new stacks by lot, with odds that halve as each sixteenth
 * of it fills. A frequent stack draws often, so it gets in however late it first appears. Its
 * samples are spread over many PCs, so the odds of each rise with the @refusals under its chain.
 */
static unsigned long ceiling_for_new_stack(const struct kprof_stacks *stacks, u32 refusals)
{
	u32 draw = hash_32(raw_cpu_inc_return(admission_draws), 16) >> min(fls(refusals), 16);

	return stacks->eighth * KPROF_KEEP_STACK + stacks->eighth / 16 * (16 - fls(draw));
}

/* Returns NULL if there is no room. A new site gets @labels. */
struct kprof_site *kprof_stacks_site(struct kprof_stacks *stacks, struct kprof_stack *stack,
				     u64 labels)
{
	struct kprof_site wanted __kprof_unset;
	struct kprof_lookup lookup __kprof_unset;
	struct kprof_entry *entry;
	unsigned long ceiling = 0;
	atomic_t *refusals;

	stack->chain[stack->callers + 1] = 0;
	entry = kprof_table_find(&stacks->chains, &lookup, (u64 *)stack->chain,
				 stack->callers / 2 + 1);
	if (unlikely(!entry)) {
		ceiling = ceiling_for_new_stack(stacks, 0);
		entry = kprof_table_add(&stacks->chains, &lookup,
					kprof_entry_new(&lookup, sizeof(*refusals), stacks->pool,
							ceiling));
		if (!entry)
			return NULL;
	}

	stack->stored = entry;
	wanted.chain = entry->id;
	wanted.leaf = stack->leaf;
	entry = kprof_table_find(&stacks->sites, &lookup, &wanted.key, 1);
	if (unlikely(!entry)) {
		refusals = kprof_entry_value((struct kprof_entry *)stack->stored);
		ceiling = ceiling ?: ceiling_for_new_stack(stacks, atomic_read(refusals));
		entry = kprof_entry_new(&lookup, sizeof(wanted) - sizeof(wanted.key), stacks->pool,
					ceiling);
		if (!entry) {
			atomic_inc(refusals);
			return NULL;
		}
		((struct kprof_site *)entry->key)->labels = labels;
		entry = kprof_table_add(&stacks->sites, &lookup, entry);
	}
	return (struct kprof_site *)entry->key;
}

/* The tally for labels other than the site's own. */
struct kprof_tally *kprof_stacks_place(struct kprof_stacks *stacks, struct kprof_site *site,
				       u64 labels)
{
	const u64 key[] = { site->key, labels };
	struct kprof_lookup lookup;
	struct kprof_entry *entry;

	entry = kprof_table_find(&stacks->places, &lookup, key, ARRAY_SIZE(key));
	if (unlikely(!entry) && labels)
		entry = kprof_table_add(&stacks->places, &lookup,
					kprof_entry_new_apart(&lookup, sizeof(struct kprof_tally),
							      stacks->pool,
							      stacks->eighth * KPROF_KEEP_STACK));
	return entry ? (void *)(entry->key + ARRAY_SIZE(key)) : &site->rest;
}

/* Returns the tally that a hot site's own labels use from now on. */
struct kprof_tally *kprof_stacks_promote(struct kprof_stacks *stacks, struct kprof_site *site)
{
	struct kprof_tally *hot = &site->rest;

	if (site->labels & KPROF_LABEL_CPU)
		hot = kprof_stacks_place(stacks, site, site->labels);
	if (hot == &site->rest)
		hot = &site->labelled;
	WRITE_ONCE(site->hot, hot);
	return hot;
}
