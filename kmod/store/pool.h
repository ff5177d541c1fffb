/* SPDX-License-Identifier: GPL-2.0-only */
/* Zeroed memory for any context, NMI included. Nothing is freed until the whole pool is. */
#ifndef KPROF_STORE_POOL_H
#define KPROF_STORE_POOL_H

#include <linux/atomic.h>
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#define KPROF_POOL_OBJECT_MAX 4096

struct kprof_pool {
	unsigned long size; /* a multiple of PAGE_SIZE */
	unsigned int spare_pages; /* kept ready ahead of use */
	void **pages;
	struct irq_work refill_soon;
	struct work_struct refill_later;
	bool starved; /* until refill_later has run */

	atomic_long_t used ____cacheline_aligned;
	atomic_long_t set_aside; /* of used: PC counters, which do not count against any ceiling */
	atomic_t filled_pages;
};

int kprof_pool_init(struct kprof_pool *pool, unsigned long size);
void kprof_pool_destroy(struct kprof_pool *pool);
void *kprof_pool_alloc(struct kprof_pool *pool, size_t size, unsigned long ceiling);
size_t kprof_pool_bytes(const struct kprof_pool *pool);

#endif
