/* SPDX-License-Identifier: GPL-2.0-only */
/* Locations for code that comes and goes unannounced, such as BPF programs and trampolines. */
#ifndef KPROF_STORE_GENERATED_H
#define KPROF_STORE_GENERATED_H

#include "code/map.h"
#include "table.h"

struct kprof_generated {
	struct kprof_table names;
	struct kprof_pool *pool;
	atomic64_t locs_used;
};

u32 kprof_generated_locate(struct kprof_generated *generated, unsigned long address);
u32 kprof_generated_scope(struct kprof_generated *generated, const char **module,
			  const char **name);
void kprof_generated_describe(struct kprof_entry *entry, struct kprof_symbol *symbol);

/* Any context with preemption off. Yields a marker for code that has no name or found no room. */
static __always_inline u32 kprof_locate(struct kprof_generated *generated, unsigned long address)
{
	u32 loc = kprof_map_locate(address);

	return likely(loc) ? loc : kprof_generated_locate(generated, address);
}

#endif
