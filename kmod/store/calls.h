/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call tree of exact timing: a node for each call path, under a root for each task name or
 * interrupt context, and a record for each function. Times are in ticks of the timing clock.
 *
 * Nodes and functions have counters that all CPUs may use. A path that is called often gets
 * further ones for each CPU, while memory is plentiful. A copy adds them up.
 */
#ifndef KPROF_STORE_CALLS_H
#define KPROF_STORE_CALLS_H

#include <kprof/format.h>

#include "table.h"

/* Durations are counted in eight steps to each doubling. */
#define KPROF_STEP_BITS 3
#define KPROF_STEPS (1 << KPROF_STEP_BITS)
#define KPROF_OCTAVES (64 - KPROF_STEP_BITS)

/* The spread of a function's calls, in time and in use of the stack. */
struct kprof_call_spread {
	atomic64_t *octaves[KPROF_OCTAVES];
	atomic_t stack_min, stack_max;
	atomic64_t min;
	struct kprof_call_spread *next; /* of the same function */
};

struct kprof_timed_function {
	u32 loc;
	const char *module, *scope; /* NULL for a function */
	struct kprof_call_spread shared;
};

enum kprof_call_counter {
	KPROF_CALL_COUNT,
	KPROF_CALL_TOTAL,
	KPROF_CALL_SELF,
	KPROF_CALL_MAX,
	KPROF_CALL_SLEEP,
	KPROF_CALL_ALLOCATED,
	KPROF_CALL_FREED,
	KPROF_CALL_COUNTERS
};

struct kprof_call_tally {
	/* For the engine: a key that has stood for its function, and a caller that has led here. */
	unsigned long key;
	struct kprof_call_node *under;

	struct kprof_call_node *node;
	struct kprof_call_spread *spread;
	atomic64_t counters[KPROF_CALL_COUNTERS];
	u32 loc; /* of its function */
	u32 stack_low, stack_span; /* use of the stack that its spread is known to cover */
};

struct kprof_call_node {
	struct kprof_call_tally shared;
	struct kprof_timed_function *function; /* NULL for a root */
	struct kprof_call_node *parent;
	u32 task; /* of a root */
	u32 open; /* as last counted; under the instance's lock */
	enum kprof_context context;
};

struct kprof_calls {
	struct kprof_table nodes, functions, by_cpu;
	struct kprof_pool *pool;
	u64 ticks_khz;
};

/* The counters at one moment. They point into the tree for what never changes. */
struct kprof_calls_copy {
	u32 node_count, function_count, step_count;
	struct kprof_node_copy {
		const struct kprof_call_node *node; /* by id; NULL in a gap */
		u64 counters[KPROF_CALL_COUNTERS];
		u32 open;
	} * nodes;
	struct kprof_function_copy {
		u32 loc, stack_min, stack_max;
		u64 min;
	} * functions;
	struct kprof_step_copy {
		u32 loc;
		u64 low, high, count;
	} * steps;
};

int kprof_calls_init(struct kprof_calls *calls, struct kprof_pool *pool, size_t memory);
void kprof_calls_destroy(struct kprof_calls *calls);
size_t kprof_calls_bytes(const struct kprof_calls *calls);
struct kprof_calls_copy *kprof_calls_copy(struct kprof_calls *calls, bool drain);
void kprof_calls_copy_free(struct kprof_calls_copy *copy);
u64 kprof_calls_ns(const struct kprof_calls *calls, u64 ticks);

static inline u32 kprof_call_node_id(const struct kprof_call_node *node)
{
	/* It is the value of an entry whose key is one word. */
	return ((const struct kprof_entry *)((const u64 *)node - 1) - 1)->id;
}

/* Paths stop growing first. The rest of the pool keeps known functions and new tasks counting. */
static inline unsigned long kprof_calls_path_ceiling(const struct kprof_calls *calls)
{
	return calls->pool->size / 4 * 3;
}

static inline bool kprof_calls_paths_are_full(const struct kprof_calls *calls)
{
	return atomic_long_read(&calls->pool->used) + PAGE_SIZE > kprof_calls_path_ceiling(calls);
}

/* These are for any context, and return NULL if there is no room. */
struct kprof_timed_function *kprof_calls_function(struct kprof_calls *calls, u32 loc,
						  const char *module, const char *scope);
struct kprof_call_node *kprof_calls_root(struct kprof_calls *calls, enum kprof_context context,
					 u32 task);
struct kprof_call_node *kprof_calls_child(struct kprof_calls *calls, struct kprof_call_node *parent,
					  struct kprof_timed_function *function);
atomic64_t *kprof_calls_octave(struct kprof_calls *calls, struct kprof_call_tally *tally,
			       unsigned int octave);

/* With preemption off. Returns NULL while the path is not worth counters for this CPU. */
struct kprof_call_tally *kprof_calls_tally(struct kprof_calls *calls, struct kprof_call_node *node);

#endif
