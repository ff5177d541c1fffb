/* SPDX-License-Identifier: GPL-2.0-only */
/* A CPU's room for walking a stack, and the steps from a walk to a stack that can be stored. */
#ifndef KPROF_EVENT_SCRATCH_H
#define KPROF_EVENT_SCRATCH_H

#include "session.h"
#include "unwind/cached.h"

/* The most frames that lie between a hook and the code that it is about. */
#define KPROF_HOOK_FRAMES 16U

struct kprof_scratch {
	bool busy;
	struct kprof_walk walk;
	u32 *other_locs; /* for unwind=check */
};

size_t kprof_scratch_bytes(const struct kprof_session *session);
int kprof_scratch_init(struct kprof_session *session);
void kprof_scratch_walk_both_ways(struct kprof_session *session, struct kprof_scratch *scratch,
				  struct pt_regs *regs);

/* Fails if the caller has interrupted another user on this CPU. */
static __always_inline bool kprof_scratch_take(struct kprof_scratch *scratch,
					       struct kprof_profile *profile,
					       enum kprof_context context)
{
	if (unlikely(scratch->busy))
		return false;
	scratch->busy = true;
	barrier();
	scratch->walk.generated = &profile->generated;
	scratch->walk.context = context;
	scratch->walk.lost = false;
	scratch->walk.link_register = false;
	return true;
}

static __always_inline void kprof_scratch_put(struct kprof_scratch *scratch)
{
	barrier();
	scratch->busy = false;
}

static __always_inline void kprof_scratch_walk(struct kprof_session *session,
					       struct kprof_scratch *scratch, struct pt_regs *regs)
{
	if (likely(session->unwinder == KPROF_UNWINDER_CACHED))
		kprof_walk_cached(&scratch->walk, regs);
	else if (session->unwinder == KPROF_UNWINDER_CHECK)
		kprof_scratch_walk_both_ways(session, scratch, regs);
	else
		kprof_walk_kernel(&scratch->walk, regs);
}

/* Makes a stack, in place, of the frames from @first on. */
static __always_inline void kprof_scratch_stack(struct kprof_session *session,
						struct kprof_walk *walk, unsigned int first,
						struct kprof_stack *stack)
{
	unsigned int count = walk->count - first, depth = session->depth, i;
	u32 flags = walk->context;

	if (IS_ENABLED(CONFIG_ARM64) && walk->link_register && !first) {
		flags |= KPROF_CHAIN_LINK_REGISTER;
		depth++;
	}
	if (unlikely(count > depth || walk->count == walk->most || walk->lost)) {
		count = min(count, depth);
		flags |= KPROF_CHAIN_TRUNCATED;
	}
	stack->chain = walk->locs;
	stack->leaf = walk->locs[first];
	stack->callers = count - 1;
	for (i = 1; first && i < count; i++)
		walk->locs[i] = walk->locs[first + i];
	stack->chain[0] = flags;
}

#endif
