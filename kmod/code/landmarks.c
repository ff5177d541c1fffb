// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "landmarks.h"

struct kprof_span kprof_landmarks[KPROF_LANDMARKS][KPROF_LANDMARK_SPANS + 1] __read_mostly;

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

/*
 * The bounds of .sched.text hide behind aliases, so the span that covers its known members stands
 * for it. The section is small: a namesake far from schedule() is not in it.
 */
static void __init widen_scheduler(struct kprof_span span)
{
	struct kprof_span *all = kprof_landmarks[KPROF_LANDMARK_SCHEDULER];

	if (span.start + SZ_16K - (unsigned long)schedule > SZ_128K)
		return;
	if (!all->size)
		all->start = span.start;
	all->size = span.start + span.size - all->start;
}

static void __init add(enum kprof_landmark kind, struct kprof_span span)
{
	unsigned int used = 0;

	while (kprof_landmarks[kind][used].size)
		used++;
	if (kind == KPROF_LANDMARK_RETURN_HOOK)
		span.size = 1;
	if (kind == KPROF_LANDMARK_SCHEDULER)
		widen_scheduler(span);
	else if (used < KPROF_LANDMARK_SPANS)
		kprof_landmarks[kind][used] = span;
}

/* Is shown every function of the core kernel, in address order. */
void __init kprof_landmarks_note(const char *name, struct kprof_span span)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		if (name[0] == names[i].name[0] && is_named(name, names[i].name))
			add(names[i].kind, span);
}
