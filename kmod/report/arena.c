// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "arena.h"

/*
 * Shared blocks are too large for the page allocator's per-CPU lists. Freeing a few pages in one
 * piece makes it empty those lists, which takes milliseconds with interrupts off. Single pages, as
 * from vmalloc(), go in bounded batches.
 */
#define SHARED_BLOCK_SIZE (SZ_64K - sizeof(struct kprof_arena_block))
#define GFP_REPORT (GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN)

struct kprof_arena_block {
	struct kprof_arena_block *next;
	u64 data[];
};

static void *add_block(struct kprof_arena *arena, size_t size)
{
	struct kprof_arena_block *block;

	if (fatal_signal_pending(current)) {
		arena->error = -EINTR;
		return NULL;
	}
	/* kvmalloc() would take a large block in one piece, and hold the CPU while it is cleared. */
	size = size_add(sizeof(*block), size);
	block = size > SZ_64K ? __vmalloc(size, GFP_REPORT | __GFP_NORETRY) :
				kvmalloc(size, GFP_REPORT | __GFP_NORETRY);
	block = block ?: kvmalloc(size, GFP_REPORT | __GFP_RETRY_MAYFAIL);
	if (!block) {
		arena->error = -ENOMEM;
		return NULL;
	}
	block->next = arena->blocks;
	arena->blocks = block;
	return block->data;
}

/* Zeroed and aligned to 8, or NULL. */
void *kprof_arena_alloc(struct kprof_arena *arena, size_t count, size_t size)
{
	if (arena->error)
		return NULL;
	size = size_mul(count, size);
	if (size > SZ_32K)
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
