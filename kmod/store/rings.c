// SPDX-License-Identifier: GPL-2.0-only
#include <linux/log2.h>
#include <linux/slab.h>

#include "rings.h"

static unsigned int bits_for(size_t most_bytes)
{
	size_t records = most_bytes / num_possible_cpus() / sizeof(struct kprof_ring_record);

	return ilog2(max_t(size_t, records, 256));
}

size_t kprof_rings_bytes(size_t most_bytes)
{
	return num_possible_cpus() * sizeof(struct kprof_ring_record) << bits_for(most_bytes);
}

/* Call kprof_rings_destroy() even if this fails. */
int kprof_rings_init(struct kprof_rings *rings, size_t most_bytes)
{
	int cpu;

	rings->cpu = alloc_percpu(struct kprof_ring);
	if (!rings->cpu)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct kprof_ring *ring = per_cpu_ptr(rings->cpu, cpu);

		ring->cpu = cpu;
		ring->mask = BIT(bits_for(most_bytes)) - 1;
		ring->records = kvzalloc_node(sizeof(*ring->records) * (ring->mask + 1), GFP_KERNEL,
					      cpu_to_node(cpu));
		if (!ring->records)
			return -ENOMEM;
	}
	return 0;
}

void kprof_rings_destroy(struct kprof_rings *rings)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (rings->cpu)
			kvfree(per_cpu_ptr(rings->cpu, cpu)->records);
	free_percpu(rings->cpu);
}

/* Returns false if the ring has no whole record. */
bool kprof_ring_read(struct kprof_ring *ring, struct kprof_ring_record *record)
{
	struct kprof_ring_record *next = ring->records + (ring->tail & ring->mask);

	/* Pairs with kprof_ring_commit(). */
	if (smp_load_acquire(&next->lap) != kprof_ring_lap(ring, ring->tail))
		return false;
	*record = *next;
	/* Pairs with kprof_ring_reserve(). */
	smp_store_release(&ring->tail, ring->tail + 1);
	return true;
}

/* On the ring's CPU. Returns false if there is still no room. */
bool kprof_ring_mark_loss(struct kprof_ring *ring, u64 ticks)
{
	u8 lap;
	struct kprof_ring_record *record = kprof_ring_reserve(ring, &lap);

	if (!record)
		return false;
	/* One by one: to clear the whole record would, on every other lap, commit it. */
	record->ticks = ticks;
	record->value = local_xchg(&ring->lost, 0);
	record->loc = 0;
	record->site = 0;
	record->task = 0;
	record->cpu = ring->cpu;
	record->what = KPROF_EVENT_LOST;
	kprof_ring_commit(record, lap);
	return true;
}
