/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Records of one size, numbered from 1, which never move. The first @key_words 32-bit words of a
 * record are its key. Record 0 is a dummy: it stands for "none", and for any record that could not
 * be added, in which case the arena has the error.
 */
#ifndef KPROF_REPORT_SET_H
#define KPROF_REPORT_SET_H

#include "arena.h"

#define KPROF_SET_PAGE_RECORDS 128

struct kprof_set {
	struct kprof_arena *arena;
	size_t record_size;
	unsigned int key_words;
	u32 count;
	void **pages;
	u32 page_room;
	u32 *slots; /* record numbers, by open addressing */
	unsigned int slot_bits;
	u32 *order, order_room; /* of the last sort */
};

int kprof_set_init(struct kprof_set *set, struct kprof_arena *arena, size_t record_size,
		   unsigned int key_words);
u32 kprof_set_append(struct kprof_set *set);
u32 kprof_set_intern(struct kprof_set *set, const u32 *key);
u32 *kprof_set_sort(struct kprof_set *set, int (*compare)(const void *, const void *));

static inline void *kprof_set_at(const struct kprof_set *set, u32 id)
{
	return set->pages[id / KPROF_SET_PAGE_RECORDS] +
	       id % KPROF_SET_PAGE_RECORDS * set->record_size;
}

#define kprof_set_key(set, ...) kprof_set_intern(set, (const u32[]){ __VA_ARGS__ })

#endif
