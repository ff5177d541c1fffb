// SPDX-License-Identifier: GPL-2.0-only
/* Each round keeps 1 KB and 16 KB, and allocates and frees 256 bytes and 128 KB. */
#include <linux/gfp.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "work.h"

/* Linked through their first word. */
static void **kept_objects, **kept_pages;

static void keep(void ***list, void **memory)
{
	if (memory) {
		*memory = *list;
		*list = memory;
	}
}

static known void keep_1k(void)
{
	keep(&kept_objects, kmalloc(SZ_1K, GFP_KERNEL));
}

static known void keep_16k_of_pages(void)
{
	keep(&kept_pages, (void *)__get_free_pages(GFP_KERNEL, get_order(SZ_16K)));
}

static known void borrow_256(void)
{
	kfree(kmalloc(256, GFP_KERNEL));
}

static known void borrow_128k(void)
{
	kfree(kmalloc(SZ_128K, GFP_KERNEL));
}

void work_allocate(ktime_t end, unsigned int rounds)
{
	while (rounds--) {
		keep_1k();
		keep_16k_of_pages();
		borrow_256();
		borrow_128k();
	}
}

void work_release(ktime_t end, unsigned int unused)
{
	void **memory;

	while ((memory = kept_objects)) {
		kept_objects = *memory;
		kfree(memory);
	}
	while ((memory = kept_pages)) {
		kept_pages = *memory;
		free_pages((unsigned long)memory, get_order(SZ_16K));
	}
}

void work_churn(ktime_t end, unsigned int count)
{
	while (count--)
		borrow_256();
}
