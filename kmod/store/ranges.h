/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A counter for each bucket of locations. Counters come in ranges of 16, which hang from a radix
 * tree that grows where code is hit. Nodes are published with cmpxchg and never removed.
 */
#ifndef KPROF_STORE_RANGES_H
#define KPROF_STORE_RANGES_H

#include "pool.h"

#define KPROF_RANGE_BITS 4
#define KPROF_NODE_BITS 6
#define KPROF_NODE_LEVELS 3
#define KPROF_ROOT_BITS (32 - KPROF_RANGE_BITS - KPROF_NODE_LEVELS * KPROF_NODE_BITS)

struct kprof_range {
	atomic64_t weight[1 << KPROF_RANGE_BITS];
	/*
	 * The low byte of a location that really hit each bucket, with the top bit set. A bucket can
	 * straddle two functions, and its first byte may belong to one that never ran.
	 */
	u8 witness[1 << KPROF_RANGE_BITS];
};

struct kprof_ranges {
	unsigned int shift; /* log2 of the bucket size */
	void *root[1 << KPROF_ROOT_BITS];
};

typedef void kprof_bucket_fn(void *data, u32 loc, u64 weight);

struct kprof_range *kprof_ranges_grow(struct kprof_ranges *ranges, struct kprof_pool *pool,
				      u32 bucket);
void kprof_ranges_visit(struct kprof_ranges *ranges, kprof_bucket_fn *visit, void *data);

/* Level 0 is the node that points to ranges. */
static __always_inline u32 kprof_node_index(u32 bucket, unsigned int level)
{
	bucket >>= KPROF_RANGE_BITS + level * KPROF_NODE_BITS;
	return level == KPROF_NODE_LEVELS ? bucket : bucket % (1 << KPROF_NODE_BITS);
}

static __always_inline void *kprof_node_child(void **node, u32 bucket, unsigned int level)
{
	return node ? READ_ONCE(node[kprof_node_index(bucket, level)]) : NULL;
}

/* Any context. Returns false if there is no room. */
static __always_inline bool kprof_ranges_add(struct kprof_ranges *ranges, struct kprof_pool *pool,
					     u32 loc, u64 weight)
{
	u32 bucket = loc >> ranges->shift, i = bucket % (1 << KPROF_RANGE_BITS);
	struct kprof_range *range;
	void **node;

	BUILD_BUG_ON(KPROF_NODE_LEVELS != 3);
	node = READ_ONCE(ranges->root[kprof_node_index(bucket, 3)]);
	node = kprof_node_child(node, bucket, 2);
	node = kprof_node_child(node, bucket, 1);
	range = kprof_node_child(node, bucket, 0);
	if (unlikely(!range)) {
		range = kprof_ranges_grow(ranges, pool, bucket);
		if (!range)
			return false;
	}
	if (unlikely(!READ_ONCE(range->witness[i])))
		WRITE_ONCE(range->witness[i], (loc & 0x7f) | 0x80);
	atomic64_add(weight, &range->weight[i]);
	return true;
}

#endif
