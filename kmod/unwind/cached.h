/* SPDX-License-Identifier: GPL-2.0-only */
/* The walk by cached rules, which needs the ORC unwinder. */
#ifndef KPROF_UNWIND_CACHED_H
#define KPROF_UNWIND_CACHED_H

#include "walk.h"

#ifdef CONFIG_UNWINDER_ORC
int kprof_rules_get(void);
void kprof_rules_put(void);
size_t kprof_rules_bytes(void);
void kprof_walk_cached(struct kprof_walk *walk, struct pt_regs *regs);
bool kprof_walk_cached_works(struct kprof_generated *generated);
#else
static inline int kprof_rules_get(void)
{
	return 0;
}

static inline void kprof_rules_put(void)
{
}

static inline size_t kprof_rules_bytes(void)
{
	return 0;
}

#define kprof_walk_cached kprof_walk_kernel

static inline bool kprof_walk_cached_works(struct kprof_generated *generated)
{
	return false;
}
#endif

#endif
