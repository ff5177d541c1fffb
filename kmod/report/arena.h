/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The memory of one open report, freed all at once. The first failure is kept in @error, so that
 * long computations can run on and be checked at the end.
 */
#ifndef KPROF_REPORT_ARENA_H
#define KPROF_REPORT_ARENA_H

#include <linux/types.h>

struct kprof_arena {
	struct kprof_arena_block *blocks;
	void *spare;
	size_t spare_size;
	int error;
};

void *kprof_arena_alloc(struct kprof_arena *arena, size_t count, size_t size);
void kprof_arena_free(struct kprof_arena *arena);

#endif
