/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hash table that only grows, for any context. An entry is a key of whole words, then a value.
 * It is filled in, then pushed on its chain with cmpxchg; its key and link never change after
 * that, so readers need no lock and no retry. Keys are compared whole.
 */
#ifndef KPROF_STORE_TABLE_H
#define KPROF_STORE_TABLE_H

#include <linux/hash.h>

#include "pool.h"

struct kprof_entry {
	struct kprof_entry *next;
	u32 id; /* from 1, nearly dense */
	u32 words;
	u64 key[] __aligned(8);
};

struct kprof_table {
	struct kprof_entry **heads;
	unsigned int bits;
	atomic_t last_id ____cacheline_aligned;
};

/* A key that has been looked for, and can be added if it was not there. */
struct kprof_lookup {
	const u64 *key;
	unsigned int words;
	struct kprof_entry **head;
};

int kprof_table_init(struct kprof_table *table, size_t bytes);
void kprof_table_destroy(struct kprof_table *table);
size_t kprof_table_bytes(const struct kprof_table *table);
struct kprof_entry *kprof_table_next(const struct kprof_table *table, struct kprof_entry *entry,
				     size_t *head);

/* Process context. Entries that are added meanwhile may be missed. @head is a size_t. */
#define kprof_table_for_each(table, entry, head) \
	for (head = 0, entry = NULL; (entry = kprof_table_next(table, entry, &head));)

static inline void *kprof_entry_value(struct kprof_entry *entry)
{
	return entry->key + entry->words;
}

static __always_inline bool kprof_keys_match(const u64 *left, const u64 *right, unsigned long words)
{
	do {
		if (unlikely(left[words - 1] != right[words - 1]))
			return false;
		/* Or the compiler counts down first, and needs a test of its own for the end. */
		if (!__builtin_constant_p(words))
			OPTIMIZER_HIDE_VAR(words);
	} while (--words);
	return true;
}

static __always_inline struct kprof_entry *kprof_chain_find(struct kprof_entry *entry,
							    const u64 *key, unsigned int words)
{
	for (; entry; entry = entry->next)
		if (entry->words == words && kprof_keys_match(entry->key, key, words))
			return entry;
	return NULL;
}

static __always_inline struct kprof_entry *kprof_table_find(const struct kprof_table *table,
							    struct kprof_lookup *lookup,
							    const u64 *key, unsigned int words)
{
	unsigned long i = words;
	u64 hash = 0;

	do
		hash = (hash + key[i - 1]) * GOLDEN_RATIO_64;
	while (--i);
	*lookup = (struct kprof_lookup){ key, words, table->heads + (hash >> (64 - table->bits)) };
	/* Pairs with the cmpxchg in kprof_table_add(), for every entry on the chain. */
	return kprof_chain_find(smp_load_acquire(lookup->head), key, words);
}

/* The value is zeroed. Returns NULL if there is no room below @ceiling. */
static __always_inline struct kprof_entry *kprof_entry_new(const struct kprof_lookup *lookup,
							   size_t value_size,
							   struct kprof_pool *pool,
							   unsigned long ceiling)
{
	size_t size = sizeof(struct kprof_entry) + lookup->words * sizeof(u64);
	struct kprof_entry *entry = kprof_pool_alloc(pool, size + ALIGN(value_size, 8), ceiling);
	unsigned long i = lookup->words;

	if (!entry)
		return NULL;
	entry->words = lookup->words;
	do
		entry->key[i - 1] = lookup->key[i - 1];
	while (--i);
	return entry;
}

/* As kprof_entry_new(), for a value that one CPU writes often: it gets cache lines of its own. */
static inline struct kprof_entry *kprof_entry_new_apart(const struct kprof_lookup *lookup,
							size_t value_size, struct kprof_pool *pool,
							unsigned long ceiling)
{
	size_t head = sizeof(struct kprof_entry) + lookup->words * sizeof(u64);

	return kprof_entry_new(lookup, ALIGN(head + value_size, SMP_CACHE_BYTES) - head, pool,
			       ceiling);
}

/* Returns the entry that now has the key: another CPU's, if that came first. NULL passes through. */
static __always_inline struct kprof_entry *kprof_table_add(struct kprof_table *table,
							   const struct kprof_lookup *lookup,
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

#endif
