// SPDX-License-Identifier: GPL-2.0-only
#include "sample.h"

/* One frame more than depth= tells that a stack was cut. The link register's does not count. */
static unsigned int most_frames(const struct kprof_session *session)
{
	return session->depth + 1 + IS_ENABLED(CONFIG_ARM64) +
	       (session->event.source->hooked ? KPROF_HOOK_FRAMES : 0);
}

/* With room for a chain's flags in front of a blind sample's PC, and for the chain's padding. */
static size_t locs_bytes(const struct kprof_session *session)
{
	return ALIGN((most_frames(session) + 2) * sizeof(u32), 8);
}

size_t kprof_scratch_bytes(const struct kprof_session *session)
{
	if (!session->unwinder)
		return 0;
	return ALIGN(sizeof(struct kprof_scratch), 8) + 2 * locs_bytes(session) +
	       (most_frames(session) + KPROF_WALK_OWN_FRAMES) * sizeof(long);
}

/* The result is freed with free_percpu(). */
int kprof_scratch_init(struct kprof_session *session)
{
	int cpu;

	if (!session->unwinder)
		return 0;
	session->scratch = __alloc_percpu(kprof_scratch_bytes(session), sizeof(u64));
	if (!session->scratch)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct kprof_scratch *scratch = per_cpu_ptr(session->scratch, cpu);

		scratch->walk.most = most_frames(session);
		scratch->walk.locs = (void *)scratch + ALIGN(sizeof(*scratch), 8);
		scratch->other_locs = (void *)scratch->walk.locs + locs_bytes(session);
		scratch->walk.addresses = (void *)scratch->other_locs + locs_bytes(session);
	}
	return 0;
}

/* Keeps the kernel's answer. */
void kprof_scratch_walk_both_ways(struct kprof_session *session, struct kprof_scratch *scratch,
				  struct pt_regs *regs)
{
	struct kprof_walk *walk = &scratch->walk, ours = *walk;

	ours.locs = scratch->other_locs;
	kprof_walk_cached(&ours, regs);
	kprof_walk_kernel(walk, regs);
	kprof_count(session, KPROF_STAT_UNWIND_CHECKED);
	if (ours.count != walk->count || ours.lost != walk->lost ||
	    memcmp(ours.locs, walk->locs, ours.count * sizeof(u32)))
		kprof_count(session, KPROF_STAT_UNWIND_DIFFERENCES);
}
