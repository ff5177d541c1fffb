// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "landmarks.h"

struct kprof_landmark_set kprof_landmarks[KPROF_LANDMARKS] __read_mostly;

/* A name stands for its clones and cold parts too. One that ends in '*' is a prefix. */
struct landmark_name {
	char name[28];
	enum kprof_landmark kind;
};

static const struct landmark_name names[] __initconst = {
	{ "tick_sched_timer", KPROF_LANDMARK_TICK },
	{ "tick_nohz_handler", KPROF_LANDMARK_TICK },
	{ "tick_nohz_highres_handler", KPROF_LANDMARK_TICK },
	{ "handle_softirqs", KPROF_LANDMARK_SOFTIRQ },
	{ "__do_softirq", KPROF_LANDMARK_SOFTIRQ },
	{ "el1h_64_sync", KPROF_LANDMARK_EXCEPTION },
	{ "el1h_64_irq", KPROF_LANDMARK_EXCEPTION },
	{ "el1h_64_fiq", KPROF_LANDMARK_EXCEPTION },
	{ "el1h_64_error", KPROF_LANDMARK_EXCEPTION },
	{ "return_to_handler", KPROF_LANDMARK_RETURN_HOOK },
	{ "arch_rethook_trampoline", KPROF_LANDMARK_RETURN_HOOK },
	{ "__kretprobe_trampoline", KPROF_LANDMARK_RETURN_HOOK },
	{ "return_to_handler", KPROF_LANDMARK_DEAD_END },
	{ "__schedule", KPROF_LANDMARK_SCHEDULER },
	{ "__cond_resched", KPROF_LANDMARK_SCHEDULER },
	{ "preempt_schedule*", KPROF_LANDMARK_SCHEDULER },
	{ "schedule*", KPROF_LANDMARK_SCHEDULER },
	{ "io_schedule*", KPROF_LANDMARK_SCHEDULER },
	{ "yield*", KPROF_LANDMARK_SCHEDULER },
	{ "do_nanosleep", KPROF_LANDMARK_SCHEDULER },
	{ "usleep_range*", KPROF_LANDMARK_SCHEDULER },
	{ "ldsem_down_*", KPROF_LANDMARK_SCHEDULER },
	{ "do_raw_*", KPROF_LANDMARK_SPINLOCK_DEBUG },
	{ "alloc_pages*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "__alloc_pages*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "alloc_frozen_pages*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "__alloc_frozen_pages*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "folio_alloc", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "folio_alloc_noprof", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "folio_alloc_mpol*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "__folio_alloc*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "vma_alloc_folio*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "__get_free_pages", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "get_free_pages_noprof", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "get_zeroed_page*", KPROF_LANDMARK_PAGE_ALLOCATOR },
	{ "alloc_slab_page", KPROF_LANDMARK_SLAB_REFILL },
	{ "allocate_slab", KPROF_LANDMARK_SLAB_REFILL },
	{ "new_slab", KPROF_LANDMARK_SLAB_REFILL },
	{ "___slab_alloc", KPROF_LANDMARK_SLAB_REFILL },
	{ "kmalloc_large*", KPROF_LANDMARK_SLAB_REFILL },
	{ "__kmalloc_large*", KPROF_LANDMARK_SLAB_REFILL },
	{ "___kmalloc_large*", KPROF_LANDMARK_SLAB_REFILL },
};

static bool __init is_named(const char *name, const char *wanted)
{
	for (; *wanted && *wanted != '*'; name++, wanted++)
		if (*name != *wanted)
			return false;
	return *wanted || !*name || *name == '.';
}

static int __init add(enum kprof_landmark kind, struct kprof_span span)
{
	struct kprof_landmark_set *set = &kprof_landmarks[kind];
	struct kprof_span *spans;
	unsigned int used = 0;
	unsigned long page;

	if (kind == KPROF_LANDMARK_RETURN_HOOK)
		span.size = 1;
	/*
	 * The bounds of .sched.text hide behind aliases, so the span that covers its known members
	 * stands for it. The section is small: a namesake far from schedule() is not in it.
	 */
	if (kind == KPROF_LANDMARK_SCHEDULER) {
		if (span.start + SZ_16K - (unsigned long)schedule > SZ_128K)
			return 0;
		if (set->spans)
			span = (struct kprof_span){ set->spans->start,
						    span.start + span.size - set->spans->start };
	} else {
		while (set->spans && set->spans[used].size)
			used++;
	}
	spans = krealloc_array(set->spans, used + 2, sizeof(*spans), GFP_KERNEL);
	if (!spans)
		return -ENOMEM;
	spans[used] = span;
	spans[used + 1].size = 0;
	set->spans = spans;
	for (page = span.start & PAGE_MASK; page < span.start + span.size; page += PAGE_SIZE)
		set->pages |= BIT(kprof_landmark_bit(page));
	return 0;
}

/* Is shown every function of the core kernel, in address order. */
int __init kprof_landmarks_note(const char *name, struct kprof_span span)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		if (name[0] == names[i].name[0] && is_named(name, names[i].name) &&
		    add(names[i].kind, span))
			return -ENOMEM;
	return 0;
}

void kprof_landmarks_free(void)
{
	unsigned int kind;

	for (kind = 0; kind < KPROF_LANDMARKS; kind++)
		kfree(kprof_landmarks[kind].spans);
}
