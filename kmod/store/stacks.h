/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Weights by call stack, in two tables beside the tasks:
 *
 *   chains	each distinct list of callers, once, however many tasks and CPUs share it
 *   places	a chain, the location under it, a task and a CPU, with their tally
 *
 * Whenever a place is made, so is its twin without labels. That one takes the samples of tasks
 * that find no room later, so a known stack never stops counting.
 */
#ifndef KPROF_STORE_STACKS_H
#define KPROF_STORE_STACKS_H

#include "tasks.h"

/* A chain's key is 32-bit words: these flags, then callers from the innermost, padded with 0. */
#define KPROF_CHAIN_CONTEXT 0x3 /* enum kprof_context */
#define KPROF_CHAIN_TRUNCATED 0x4
#define KPROF_CHAIN_LINK_REGISTER 0x8 /* the first caller is void if it is in the leaf's function */

union kprof_place_key {
	struct {
		u32 chain, leaf;
		u32 task; /* 0 if not kept */
		u32 cpu; /* plus 1; 0 if not kept */
	};
	u64 words[2];
};

/* A place's value. */
struct kprof_tally {
	atomic64_t weight, count, max;
};

struct kprof_stacks {
	struct kprof_table chains, places;
	struct kprof_tasks tasks;
	struct kprof_pool *pool;
	unsigned long budget; /* the pool's use up to which stacks may grow */
};

struct kprof_stack {
	u32 *chain; /* aligned to 8, with room for the padding */
	unsigned int callers;
	u32 leaf;
};

enum kprof_stored {
	KPROF_STORED_WHOLE,
	KPROF_STORED_UNLABELLED,
	KPROF_STORED_NOT,
};

int kprof_stacks_init(struct kprof_stacks *stacks, size_t memory);
void kprof_stacks_use_pool(struct kprof_stacks *stacks, struct kprof_pool *pool);
void kprof_stacks_destroy(struct kprof_stacks *stacks);
size_t kprof_stacks_bytes(const struct kprof_stacks *stacks);
enum kprof_stored kprof_stacks_add(struct kprof_stacks *stacks, const struct kprof_stack *stack,
				   const struct kprof_viewpoint *viewpoint, u64 weight, u32 count);

#endif
