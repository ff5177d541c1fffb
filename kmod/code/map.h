/* SPDX-License-Identifier: GPL-2.0-only */
/* From an address to its location, in any context with preemption off. */
#ifndef KPROF_CODE_MAP_H
#define KPROF_CODE_MAP_H

#include <linux/percpu.h>
#include <linux/rcupdate.h>

#include "kernel.h"

/* How a piece of text has been used, which decides whether its names are worth keeping. */
struct kprof_text_use {
	bool hit;
	bool transient; /* init text */
};

struct kprof_mapping {
	unsigned long start;
	u32 size; /* 0 once the text is gone */
	u32 loc;
	struct kprof_text_use *use;
};

struct kprof_map {
	struct rcu_head rcu;
	unsigned int count;
	struct kprof_mapping mappings[]; /* in address order */
};

extern struct kprof_map __rcu *kprof_map;
DECLARE_PER_CPU(unsigned int, kprof_map_hint);

/* Writers are serialised by the caller. */
int kprof_map_add(struct kprof_span text, u32 loc, struct kprof_text_use *use);
void kprof_map_remove(const struct kprof_text_use *use);
void kprof_map_clear(void);

const struct kprof_mapping *kprof_map_search(unsigned long address);

static __always_inline bool kprof_mapping_holds(const struct kprof_mapping *mapping,
						unsigned long address)
{
	return address - mapping->start < READ_ONCE(mapping->size);
}

/* Returns KPROF_LOC_NONE outside the text of the kernel and its modules. */
static __always_inline u32 kprof_map_locate(unsigned long address)
{
	const struct kprof_mapping *mapping;
	const struct kprof_map *map;
	unsigned int hint;

	if (kprof_span_holds(&kprof_kernel_text, address))
		return address - kprof_kernel_text.start + KPROF_LOC_CORE;

	map = rcu_dereference_sched(kprof_map);
	hint = raw_cpu_read(kprof_map_hint);
	mapping = map->mappings + hint;
	if (unlikely(hint >= map->count || !kprof_mapping_holds(mapping, address))) {
		mapping = kprof_map_search(address);
		if (!mapping)
			return KPROF_LOC_NONE;
	}
	if (unlikely(!READ_ONCE(mapping->use->hit)))
		WRITE_ONCE(mapping->use->hit, true);
	return address - mapping->start + mapping->loc;
}

/* Whether the code at @address stays until a module is unloaded. */
static inline bool kprof_map_is_lasting(unsigned long address)
{
	const struct kprof_mapping *mapping;

	if (kprof_span_holds(&kprof_kernel_text, address))
		return true;
	mapping = kprof_map_search(address);
	return mapping && !mapping->use->transient;
}

#endif
