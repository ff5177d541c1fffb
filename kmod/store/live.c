// SPDX-License-Identifier: GPL-2.0-only
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "live.h"

static unsigned int bits_for(size_t most_bytes, size_t record_size)
{
	return ilog2(max_t(size_t, most_bytes / (record_size + sizeof(atomic_t)), 64));
}

static size_t slot_count(unsigned int bits)
{
	return (1UL << bits) + KPROF_LIVE_REACH;
}

/* What kprof_live_init() takes: about @most_bytes, or less. */
size_t kprof_live_bytes(size_t most_bytes, size_t record_size)
{
	return slot_count(bits_for(most_bytes, record_size)) * (record_size + sizeof(atomic_t));
}

/* Call kprof_live_destroy() even if this fails. */
int kprof_live_init(struct kprof_live *live, size_t most_bytes, size_t record_size)
{
	live->bits = bits_for(most_bytes, record_size);
	live->record_size = record_size;
	live->homes = kvcalloc(1UL << live->bits, sizeof(*live->homes), GFP_KERNEL);
	live->slots = kvcalloc(slot_count(live->bits), record_size, GFP_KERNEL);
	return live->homes && live->slots ? 0 : -ENOMEM;
}

void kprof_live_destroy(struct kprof_live *live)
{
	kvfree(live->homes);
	kvfree(live->slots);
	*live = (struct kprof_live){};
}

/* Returns a record that holds whatever its last user left, or NULL if there is no room. */
void *kprof_live_claim(struct kprof_live *live, unsigned long key)
{
	void *record = live->slots + kprof_live_home(live, key) * live->record_size;
	unsigned int i;

	for (i = 0; i < KPROF_LIVE_REACH; i++, record += live->record_size)
		if (!READ_ONCE(*(unsigned long *)record) &&
		    !cmpxchg((unsigned long *)record, 0, key))
			return record;
	return NULL;
}

static atomic_t *home_of(struct kprof_live *live, void *record, u32 *bit)
{
	u32 home = kprof_live_home(live, *(unsigned long *)record);

	*bit = 1U << ((u32)(record - live->slots - home * live->record_size) /
		      (u32)live->record_size);
	return &live->homes[home];
}

void kprof_live_publish(struct kprof_live *live, void *record)
{
	u32 bit;
	atomic_t *home = home_of(live, record, &bit);

	/* The record's contents come before its bit. */
	smp_mb__before_atomic();
	atomic_or(bit, home);
}

/* No search finds the record any more, and its key may be added again. It keeps its slot. */
void kprof_live_withdraw(struct kprof_live *live, void *record)
{
	u32 bit;
	atomic_t *home = home_of(live, record, &bit);

	atomic_andnot(bit, home);
}

void kprof_live_remove(struct kprof_live *live, void *record)
{
	kprof_live_withdraw(live, record);
	/* The bit goes before anyone can claim the slot and set it again. */
	smp_store_release((unsigned long *)record, 0);
}

void *kprof_live_next(struct kprof_live *live, size_t *slot)
{
	size_t at = *slot, end = live->slots ? slot_count(live->bits) : 0;
	void *record = live->slots + at * live->record_size;

	for (; at < end; at++, record += live->record_size) {
		if (!(at % 64))
			cond_resched();
		if (READ_ONCE(*(unsigned long *)record)) {
			*slot = at + 1;
			return record;
		}
	}
	return NULL;
}
