// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>

#include "ranges.h"

struct kprof_range *kprof_ranges_grow(struct kprof_ranges *ranges, struct kprof_pool *pool,
				      u32 bucket)
{
	void *node = ranges->root;
	int level;

	for (level = KPROF_NODE_LEVELS; level >= 0; level--) {
		void **slot = (void **)node + kprof_node_index(bucket, level);
		size_t size = level ? sizeof(void *) << KPROF_NODE_BITS :
				      sizeof(struct kprof_range);

		node = READ_ONCE(*slot);
		if (node)
			continue;
		node = kprof_pool_alloc(pool, size, pool->size);
		if (!node)
			return NULL;
		atomic_long_add(size, &pool->set_aside);
		node = cmpxchg(slot, NULL, node) ?: node;
	}
	return node;
}

struct visitor {
	unsigned int shift;
	kprof_bucket_fn *visit;
	void *data;
};

static void visit_range(const struct visitor *visitor, struct kprof_range *range, u32 first_bucket)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(range->weight); i++) {
		u8 witness = READ_ONCE(range->witness[i]);
		u64 weight = atomic64_read(&range->weight[i]);
		u32 loc = (first_bucket + i) << visitor->shift;

		if (witness && weight)
			visitor->visit(visitor->data, loc | (witness & 0x7f), weight);
	}
	cond_resched();
}

static void visit_node(const struct visitor *visitor, void **node, unsigned int level, u32 prefix)
{
	unsigned int bits = level == KPROF_NODE_LEVELS ? KPROF_ROOT_BITS : KPROF_NODE_BITS, i;

	for (i = 0; i < 1U << bits; i++) {
		void *child = READ_ONCE(node[i]);

		if (child && level)
			visit_node(visitor, child, level - 1, prefix << bits | i);
		else if (child)
			visit_range(visitor, child, (prefix << bits | i) << KPROF_RANGE_BITS);
	}
}

/* Process context. Visits each bucket that was hit, in order, by a location that hit it. */
void kprof_ranges_visit(struct kprof_ranges *ranges, kprof_bucket_fn *visit, void *data)
{
	struct visitor visitor = { ranges->shift, visit, data };

	visit_node(&visitor, ranges->root, KPROF_NODE_LEVELS, 0);
}
