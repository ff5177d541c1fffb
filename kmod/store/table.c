// SPDX-License-Identifier: GPL-2.0-only
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/sizes.h>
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

/* The heads are made for a full profile, so in most there are long gaps. */
static bool are_empty(struct kprof_entry **heads)
{
	return !((uintptr_t)READ_ONCE(heads[0]) | (uintptr_t)READ_ONCE(heads[1]) |
		 (uintptr_t)READ_ONCE(heads[2]) | (uintptr_t)READ_ONCE(heads[3]));
}

struct kprof_entry *kprof_table_next(const struct kprof_table *table, struct kprof_entry *entry,
				     size_t *head)
{
	struct kprof_entry **heads = table->heads;
	size_t at = *head, end = heads ? 1UL << table->bits : 0;

	if (need_resched())
		cond_resched();
	entry = entry ? entry->next : NULL;
	while (!entry && at < end) {
		size_t pause = min(at + SZ_4K, end);

		while (at + 4 < pause && are_empty(heads + at))
			at += 4;
		/* As in kprof_table_find(). */
		while (!(entry = smp_load_acquire(&heads[at++])) && at < pause)
			;
		if (!entry)
			cond_resched();
	}
	*head = at;
	return entry;
}
