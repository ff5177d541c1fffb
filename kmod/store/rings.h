/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The timeline's events, in a ring for each CPU. Writers in nested contexts reserve a record with
 * a local cmpxchg and mark it whole with the parity of their lap. There is one reader, and it is
 * never waited for: when a ring is full, events are counted and a record of the loss follows.
 */
#ifndef KPROF_STORE_RINGS_H
#define KPROF_STORE_RINGS_H

#include <linux/percpu.h>
#include <asm/local.h>
#include <kprof/format.h>

struct kprof_ring_record {
	u64 ticks;
	u64 value;
	u32 loc, site, task;
	u16 cpu;
	u8 what; /* kind and context, as in the recording */
	u8 lap;
};

struct kprof_ring {
	local_t head, lost;
	unsigned long tail;
	unsigned long mask;
	unsigned int cpu;
	struct kprof_ring_record *records;
};

struct kprof_rings {
	struct kprof_ring __percpu *cpu; /* NULL if there is no timeline */
	u64 begin_ticks, begin_ns; /* one moment, on the timing clock and the wall clock */
	unsigned long reading;
};

size_t kprof_rings_bytes(size_t most_bytes);
int kprof_rings_init(struct kprof_rings *rings, size_t most_bytes);
void kprof_rings_destroy(struct kprof_rings *rings);
bool kprof_ring_read(struct kprof_ring *ring, struct kprof_ring_record *record);
bool kprof_ring_mark_loss(struct kprof_ring *ring, u64 ticks);

/* The first lap is 1, as a new ring is all 0. */
static __always_inline u8 kprof_ring_lap(const struct kprof_ring *ring, unsigned long position)
{
	return !(position & (ring->mask + 1));
}

/* Fill in all but the lap, and then commit. Returns NULL if the ring is full. */
static __always_inline struct kprof_ring_record *kprof_ring_reserve(struct kprof_ring *ring,
								    u8 *lap)
{
	unsigned long head;

	do {
		head = local_read(&ring->head);
		/* Pairs with the reader's release of the record. */
		if (unlikely(head - smp_load_acquire(&ring->tail) > ring->mask))
			return NULL;
	} while (unlikely(local_cmpxchg(&ring->head, head, head + 1) != head));
	*lap = kprof_ring_lap(ring, head);
	return ring->records + (head & ring->mask);
}

static __always_inline void kprof_ring_commit(struct kprof_ring_record *record, u8 lap)
{
	/* Pairs with the reader's look at the lap. */
	smp_store_release(&record->lap, lap);
}

#endif
