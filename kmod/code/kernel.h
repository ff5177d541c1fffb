/* SPDX-License-Identifier: GPL-2.0-only */
/* The core kernel's text. */
#ifndef KPROF_CODE_KERNEL_H
#define KPROF_CODE_KERNEL_H

#include "compat.h"
#include "kallsyms.h"
#include "location.h"

/* Functions that the profiler must recognise when it meets them. It never calls them. */
enum kprof_landmark {
	KPROF_LANDMARK_TICK, /* the hrtimer callback of the scheduler's tick */
	KPROF_LANDMARK_SOFTIRQ, /* the loop that runs softirqs */
	KPROF_LANDMARK_EXCEPTION, /* arm64: entry from kernel mode */
	KPROF_LANDMARK_RETURN_HOOK, /* the address that a tracer plants as a return address */
	KPROF_LANDMARK_DEAD_END, /* the kernel's unwinder cannot get past it, and says so in the log */
	KPROF_LANDMARKS
};

#define KPROF_LANDMARK_SPANS 8

extern struct kprof_span kprof_kernel_text;
/* Each list ends at the first span of size 0. */
extern struct kprof_span kprof_landmarks[KPROF_LANDMARKS][KPROF_LANDMARK_SPANS + 1];

int kprof_kernel_init(void);
void kprof_kernel_exit(void);
size_t kprof_kernel_bytes(void);
bool kprof_kernel_describe(u32 loc, struct kprof_symbol *symbol, struct kprof_kallsym *scratch);

static inline bool kprof_span_holds(const struct kprof_span *span, unsigned long address)
{
	return address - span->start < span->size;
}

static inline bool kprof_is_landmark(enum kprof_landmark kind, unsigned long address)
{
	const struct kprof_span *span;

	for (span = kprof_landmarks[kind]; span->size; span++)
		if (kprof_span_holds(span, address))
			return true;
	return false;
}

#endif
