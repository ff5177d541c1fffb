/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stores hold locations, never addresses. A location is 32 bits that name one byte of one build
 * of some code, and goes on naming it after the code is gone and its address is used again:
 *
 *   0 .. KPROF_LOC_CORE		markers
 *   KPROF_LOC_CORE ..			the core kernel's text, then one range for each module build
 *   KPROF_LOC_GENERATED ..		code named when it was hit; private to each profile
 */
#ifndef KPROF_CODE_LOCATION_H
#define KPROF_CODE_LOCATION_H

#include <linux/types.h>

enum kprof_marker {
	KPROF_LOC_NONE,
	KPROF_LOC_USER,
	KPROF_LOC_IDLE,
	KPROF_LOC_BLIND,
	KPROF_LOC_UNKNOWN,
	KPROF_LOC_DROPPED,
	KPROF_LOC_ASLEEP,
	KPROF_LOC_NEW_TASK,
	KPROF_LOC_LEAF_MARKERS,
	KPROF_LOC_TRUNCATED = KPROF_LOC_LEAF_MARKERS,
	KPROF_LOC_SOFTIRQ,
	KPROF_LOC_HARDIRQ,
	KPROF_LOC_INTERRUPTIBLE,
	KPROF_LOC_UNINTERRUPTIBLE,
	KPROF_LOC_WOKEN,
	KPROF_LOC_PREEMPTED,
	KPROF_LOC_SPINLOCK,
	KPROF_LOC_RWLOCK,
	KPROF_LOC_MUTEX,
	KPROF_LOC_RTMUTEX,
	KPROF_LOC_RWSEM,
	KPROF_LOC_SEMAPHORE,
	KPROF_LOC_SLAB,
	KPROF_LOC_PAGES,
	KPROF_LOC_MARKERS
};

#define KPROF_LOC_CORE 0x1000U
#define KPROF_LOC_GENERATED 0xc0000000U

/* The function around a location. The strings belong to whoever filled it in. */
struct kprof_symbol {
	const char *module, *build_id, *name;
	const struct module *owner; /* while it is loaded */
	bool is_init;
	u32 loc, size;
	u32 start; /* within the text that holds it */
	u32 ordinal; /* earlier functions of this name in the module */
	bool is_scope; /* a name, with no code behind it */
};

#endif
