// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hash.h>
#include <linux/sched.h>
#include <linux/sort.h>
#include <linux/string.h>

#include "set.h"

static bool add_page(struct kprof_set *set, u32 page)
{
	if (page < set->page_room && set->pages[page])
		return true;
	if (page == set->page_room) {
		void **pages = kprof_arena_alloc(set->arena, 2 * page + 8, sizeof(*pages));

		if (!pages)
			return false;
		if (page)
			memcpy(pages, set->pages, page * sizeof(*pages));
		set->pages = pages;
		set->page_room = 2 * page + 8;
	}
	set->pages[page] = kprof_arena_alloc(set->arena, KPROF_SET_PAGE_RECORDS, set->record_size);
	return set->pages[page];
}

int kprof_set_init(struct kprof_set *set, struct kprof_arena *arena, size_t record_size,
		   unsigned int key_words)
{
	*set = (struct kprof_set){ arena, record_size, key_words };
	add_page(set, 0);
	return arena->error;
}

/* For a set that is never searched. */
u32 kprof_set_append(struct kprof_set *set)
{
	u32 id = set->count + 1;

	if (!(id % KPROF_SET_PAGE_RECORDS) && !add_page(set, id / KPROF_SET_PAGE_RECORDS))
		return 0;
	return ++set->count;
}

static __always_inline bool same_key(const u32 *left, const u32 *right, unsigned int words)
{
	while (words--)
		if (left[words] != right[words])
			return false;
	return true;
}

/* Keys are small numbers in runs, which a multiplication alone would leave in clusters. */
static __always_inline u32 *search(const struct kprof_set *set, const u32 *key, unsigned int words)
{
	u32 mask = (1U << set->slot_bits) - 1, slot, i;
	u64 hash = 0;

	for (i = 0; i < words; i++) {
		hash = (hash + key[i]) * GOLDEN_RATIO_64;
		hash ^= hash >> 29;
	}
	slot = hash_64(hash, set->slot_bits);
	while (set->slots[slot] && !same_key(kprof_set_at(set, set->slots[slot]), key, words))
		slot = (slot + 1) & mask;
	return &set->slots[slot];
}

static __always_inline u32 *slot_for(const struct kprof_set *set, const u32 *key)
{
	return set->key_words == 2 ? search(set, key, 2) : search(set, key, set->key_words);
}

static bool grow_slots(struct kprof_set *set)
{
	unsigned int bits = max(set->slot_bits + 2, 8U);
	u32 *slots = kprof_arena_alloc(set->arena, 1UL << bits, sizeof(*slots)), id;

	if (!slots)
		return false;
	set->slots = slots;
	set->slot_bits = bits;
	for (id = 1; id <= set->count; id++) {
		*slot_for(set, kprof_set_at(set, id)) = id;
		if (need_resched())
			cond_resched();
	}
	return true;
}

/* Returns the record with that key, which is added if it is new. May sleep. */
u32 kprof_set_intern(struct kprof_set *set, const u32 *key)
{
	u32 *slot, *record;
	unsigned int i;

	if (need_resched())
		cond_resched();
	if (set->count >= (1U << set->slot_bits) / 2 && !grow_slots(set))
		return 0;
	slot = slot_for(set, key);
	if (!*slot) {
		*slot = kprof_set_append(set);
		record = kprof_set_at(set, *slot);
		for (i = 0; *slot && i < set->key_words; i++)
			record[i] = key[i];
	}
	return *slot;
}

struct order {
	struct kprof_set *set;
	int (*compare)(const void *left, const void *right);
};

static int compare_ids(const void *a, const void *b, const void *data)
{
	u32 left = *(const u32 *)a, right = *(const u32 *)b;
	const struct order *order = data;

	return order->compare(kprof_set_at(order->set, left), kprof_set_at(order->set, right)) ?:
		       (left > right) - (left < right);
}

/*
 * Returns the numbers of all records, in the order of @compare and then of age, or NULL. The
 * set's next sort may reuse the array.
 */
u32 *kprof_set_sort(struct kprof_set *set, int (*compare)(const void *, const void *))
{
	struct order order = { set, compare };
	u32 *ids, i;

	if (!set->order || set->order_room < set->count) {
		set->order_room = max(set->count, 2 * set->order_room);
		set->order = kprof_arena_alloc(set->arena, set->order_room, sizeof(*ids));
	}
	ids = set->order;
	if (!ids)
		return NULL;
	for (i = 0; i < set->count; i++) {
		ids[i] = i + 1;
		cond_resched();
	}
	sort_r(ids, set->count, sizeof(*ids), compare_ids, NULL, &order);
	return ids;
}
