// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "arena.h"

#define SHARED_BLOCK_SIZE (SZ_32K - sizeof(struct kprof_arena_block))

struct kprof_arena_block {
	struct kprof_arena_block *next;
	u64 data[];
};

/* In pieces, so as not to hold the CPU. */
static void clear(void *memory, size_t size)
{
	size_t done;

	for (done = 0; done < size; done += SZ_32K) {
		memset(memory + done, 0, min_t(size_t, size - done, SZ_32K));
		cond_resched();
	}
}

static void *add_block(struct kprof_arena *arena, size_t size)
{
	struct kprof_arena_block *block;

	if (fatal_signal_pending(current)) {
		arena->error = -EINTR;
		return NULL;
	}
	block = kvmalloc(size_add(sizeof(*block), size),
			 GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	if (!block) {
		arena->error = -ENOMEM;
		return NULL;
	}
	block->next = arena->blocks;
	arena->blocks = block;
	clear(block->data, size);
	return block->data;
}

/* Zeroed and aligned to 8, or NULL. */
void *kprof_arena_alloc(struct kprof_arena *arena, size_t count, size_t size)
{
	if (arena->error)
		return NULL;
	size = size_mul(count, size);
	if (size > SHARED_BLOCK_SIZE / 4)
		return add_block(arena, size);
	size = ALIGN(size ?: 1, 8);
	if (size > arena->spare_size) {
		arena->spare = add_block(arena, SHARED_BLOCK_SIZE);
		if (!arena->spare)
			return NULL;
		arena->spare_size = SHARED_BLOCK_SIZE;
	}
	arena->spare_size -= size;
	return arena->spare + arena->spare_size;
}

void kprof_arena_free(struct kprof_arena *arena)
{
	while (arena->blocks) {
		struct kprof_arena_block *block = arena->blocks;

		arena->blocks = block->next;
		kvfree(block);
		cond_resched();
	}
}
