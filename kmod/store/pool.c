// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cursor runs through an array of pages that are allocated a little ahead of it. An irq_work
 * adds pages, because a workqueue does not run while the kernel hogs the CPU, and that is just
 * when a profile is wanted. The workqueue steps in when pages can only be had by sleeping.
 */
#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "pool.h"

/* Bounds the time that one refill keeps interrupts off. */
#define BATCH_PAGES DIV_ROUND_UP(SZ_32K, PAGE_SIZE)

/* With PREEMPT_RT the irq_work runs in a thread, which any real-time task can hold off. */
#define SPARE_BYTES (IS_ENABLED(CONFIG_PREEMPT_RT) ? SZ_1M : SZ_64K)

static unsigned int pages_lacking(const struct kprof_pool *pool)
{
	unsigned int wanted = atomic_long_read(&pool->used) / PAGE_SIZE + pool->spare_pages;
	unsigned int filled = atomic_read(&pool->filled_pages);

	wanted = min_t(unsigned int, wanted, pool->size / PAGE_SIZE);
	return wanted > filled ? wanted - filled : 0;
}

/* Several may fill at once: whoever loses the slot helps the winner to advance. */
static int fill(struct kprof_pool *pool, unsigned int most, gfp_t gfp)
{
	while (most-- && pages_lacking(pool)) {
		unsigned int slot = atomic_read(&pool->filled_pages);
		void *page;

		if (slot >= pool->size / PAGE_SIZE)
			break;
		page = (void *)get_zeroed_page(gfp | __GFP_NOWARN);
		if (!page)
			return -ENOMEM;
		if (cmpxchg(&pool->pages[slot], NULL, page))
			free_page((unsigned long)page);
		atomic_cmpxchg(&pool->filled_pages, slot, slot + 1);
		if (gfpflags_allow_blocking(gfp))
			cond_resched();
	}
	return 0;
}

static void refill_soon(struct irq_work *work)
{
	struct kprof_pool *pool = container_of(work, struct kprof_pool, refill_soon);

	if (!fill(pool, 2 * BATCH_PAGES, GFP_NOWAIT))
		return;
	WRITE_ONCE(pool->starved, true);
	schedule_work(&pool->refill_later);
}

static void refill_later(struct work_struct *work)
{
	struct kprof_pool *pool = container_of(work, struct kprof_pool, refill_later);

	fill(pool, UINT_MAX, GFP_KERNEL | __GFP_RETRY_MAYFAIL);
	WRITE_ONCE(pool->starved, false);
}

/* The refill can itself be timed, and want memory for that: a failing one must not ask for ever. */
static void ask_for_pages(struct kprof_pool *pool)
{
	if (!READ_ONCE(pool->starved))
		irq_work_queue(&pool->refill_soon);
}

/* @size includes the pool's own bookkeeping. Call kprof_pool_destroy() even if this fails. */
int kprof_pool_init(struct kprof_pool *pool, unsigned long size)
{
	unsigned long pages = size / (PAGE_SIZE + sizeof(*pool->pages));

	init_irq_work(&pool->refill_soon, refill_soon);
	INIT_WORK(&pool->refill_later, refill_later);
	pool->size = pages * PAGE_SIZE;
	pool->spare_pages = BATCH_PAGES +
			    DIV_ROUND_UP(SPARE_BYTES + num_online_cpus() * SZ_8K, PAGE_SIZE);
	pool->pages = kvcalloc(pages, sizeof(*pool->pages), GFP_KERNEL);
	return pool->pages ? fill(pool, UINT_MAX, GFP_KERNEL) : -ENOMEM;
}

void kprof_pool_destroy(struct kprof_pool *pool)
{
	int i;

	irq_work_sync(&pool->refill_soon);
	cancel_work_sync(&pool->refill_later);
	for (i = 0; i < atomic_read(&pool->filled_pages); i++) {
		free_page((unsigned long)pool->pages[i]);
		cond_resched();
	}
	kvfree(pool->pages);
}

/*
 * @size is a multiple of 8, at most KPROF_POOL_OBJECT_MAX. Fails once the pool's use would pass
 * @ceiling, which is how the less important gives way first. An object whose size is whole cache
 * lines shares none with another.
 */
void *kprof_pool_alloc(struct kprof_pool *pool, size_t size, unsigned long ceiling)
{
	long used = atomic_long_read(&pool->used);
	unsigned long align = size % SMP_CACHE_BYTES ? 1 : SMP_CACHE_BYTES, start;
	void *page;

	ceiling = min(ceiling + atomic_long_read(&pool->set_aside), pool->size);
	do {
		start = ALIGN(used, align);
		if (offset_in_page(start) + size > PAGE_SIZE)
			start = PAGE_ALIGN(start);
		if (start + size > ceiling)
			return NULL;
		page = READ_ONCE(pool->pages[start / PAGE_SIZE]);
		if (!page) {
			ask_for_pages(pool);
			return NULL;
		}
	} while (!atomic_long_try_cmpxchg(&pool->used, &used, start + size));

	if (!offset_in_page(start) && !(start / PAGE_SIZE % BATCH_PAGES) && pages_lacking(pool))
		ask_for_pages(pool);
	return page + offset_in_page(start);
}

size_t kprof_pool_bytes(const struct kprof_pool *pool)
{
	return atomic_read(&pool->filled_pages) * PAGE_SIZE +
	       pool->size / PAGE_SIZE * sizeof(*pool->pages);
}
