// SPDX-License-Identifier: GPL-2.0-only
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "table.h"

/* Takes at most @bytes. */
int kprof_table_init(struct kprof_table *table, size_t bytes)
{
	table->bits = ilog2(bytes / sizeof(*table->heads));
	table->heads = kvcalloc(1UL << table->bits, sizeof(*table->heads), GFP_KERNEL);
	return table->heads ? 0 : -ENOMEM;
}

void kprof_table_destroy(struct kprof_table *table)
{
	kvfree(table->heads);
}

size_t kprof_table_bytes(const struct kprof_table *table)
{
	return table->heads ? sizeof(*table->heads) << table->bits : 0;
}

struct kprof_entry *kprof_table_next(const struct kprof_table *table, struct kprof_entry *entry,
				     size_t *head)
{
	entry = entry ? entry->next : NULL;
	while (!entry && table->heads && !(*head >> table->bits)) {
		if (!(*head % 16))
			cond_resched();
		/* As in kprof_table_find(). */
		entry = smp_load_acquire(&table->heads[(*head)++]);
	}
	return entry;
}

/* The value is zeroed. Returns NULL if there is no room below @ceiling. */
struct kprof_entry *kprof_entry_new(const struct kprof_lookup *lookup, size_t value_size,
				    struct kprof_pool *pool, unsigned long ceiling)
{
	struct kprof_entry *entry;
	unsigned int i;

	entry = kprof_pool_alloc(
		pool, sizeof(*entry) + lookup->words * sizeof(u64) + ALIGN(value_size, 8), ceiling);
	if (!entry)
		return NULL;
	entry->words = lookup->words;
	for (i = 0; i < lookup->words; i++)
		entry->key[i] = lookup->key[i];
	return entry;
}

/* Returns the entry that now has the key: another CPU's, if that came first. NULL passes through. */
struct kprof_entry *kprof_table_add(struct kprof_table *table, const struct kprof_lookup *lookup,
				    struct kprof_entry *entry)
{
	struct kprof_entry *rival;

	if (!entry)
		return NULL;
	entry->id = atomic_inc_return(&table->last_id);
	do {
		/* As in kprof_table_find(). */
		entry->next = smp_load_acquire(lookup->head);
		rival = kprof_chain_find(entry->next, lookup->key, lookup->words);
		if (rival)
			return rival;
	} while (cmpxchg(lookup->head, entry->next, entry) != entry->next);
	return entry;
}
