/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Records for things that come and go, found by a word that is not 0, in any context. A key's home
 * has a bit for each of the next 32 slots that holds a key of that home, so most searches for a key
 * that is not there read one word. Only one CPU at a time adds or removes a given key.
 */
#ifndef KPROF_STORE_LIVE_H
#define KPROF_STORE_LIVE_H

#include <linux/atomic.h>
#include <linux/hash.h>

#define KPROF_LIVE_REACH 32

/* A record begins with its key, an unsigned long that is 0 while the slot is free. */
struct kprof_live {
	atomic_t *homes;
	void *slots;
	size_t record_size;
	unsigned int bits;
};

size_t kprof_live_bytes(size_t most_bytes, size_t record_size);
int kprof_live_init(struct kprof_live *live, size_t most_bytes, size_t record_size);
void kprof_live_destroy(struct kprof_live *live);
void *kprof_live_claim(struct kprof_live *live, unsigned long key);
void kprof_live_publish(struct kprof_live *live, void *record);
void kprof_live_withdraw(struct kprof_live *live, void *record);
void kprof_live_remove(struct kprof_live *live, void *record);
void *kprof_live_next(struct kprof_live *live, size_t *slot);

/* Process context. Records may go at any time. @slot is a size_t. */
#define kprof_live_for_each(live, record, slot) \
	for (slot = 0; (record = kprof_live_next(live, &slot));)

static __always_inline u32 kprof_live_home(const struct kprof_live *live, unsigned long key)
{
	return hash_long(key, live->bits);
}

static __always_inline bool kprof_live_may_have(const struct kprof_live *live, unsigned long key)
{
	return atomic_read(&live->homes[kprof_live_home(live, key)]);
}

static __always_inline void *kprof_live_find(const struct kprof_live *live, unsigned long key)
{
	u32 home = kprof_live_home(live, key);
	/* Pairs with kprof_live_publish(). */
	u32 taken = atomic_read_acquire(&live->homes[home]);

	for (; taken; taken &= taken - 1) {
		unsigned long *record = live->slots + (home + __ffs(taken)) * live->record_size;

		if (READ_ONCE(*record) == key)
			return record;
	}
	return NULL;
}

#endif
