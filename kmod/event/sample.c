// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "sample.h"
#include "unwind/cached.h"

/*
 * Beside depth= frames: one to tell that a stack was cut, a chain's flags in front of a blind
 * sample's PC, and the chain's padding.
 */
static size_t frames_bytes(const struct kprof_session *session)
{
	return ALIGN((session->depth + 3) * sizeof(u32), 8);
}

size_t kprof_scratch_bytes(const struct kprof_session *session)
{
	if (!session->unwinder)
		return 0;
	return sizeof(struct kprof_scratch) + 2 * frames_bytes(session) +
	       (session->depth + 1 + KPROF_WALK_OWN_FRAMES) * sizeof(long);
}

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

		scratch->walk.most = session->depth + 1;
		scratch->walk.locs = (void *)(scratch + 1);
		scratch->other_locs = (void *)scratch->walk.locs + frames_bytes(session);
		scratch->walk.addresses = (void *)scratch->other_locs + frames_bytes(session);
	}
	return 0;
}

void kprof_scratch_destroy(struct kprof_session *session)
{
	free_percpu(session->scratch);
}

/* Keeps the kernel's answer. */
static noinline void walk_both_ways(struct kprof_scratch *scratch, struct kprof_profile_cpu *cpu,
				    struct pt_regs *regs)
{
	struct kprof_walk *walk = &scratch->walk, ours = *walk;

	ours.locs = scratch->other_locs;
	kprof_walk_cached(&ours, regs);
	kprof_walk_kernel(walk, regs);
	local64_inc(&cpu->stats[KPROF_STAT_UNWIND_CHECKED]);
	if (ours.count != walk->count || ours.lost != walk->lost ||
	    memcmp(ours.locs, walk->locs, ours.count * sizeof(u32)))
		local64_inc(&cpu->stats[KPROF_STAT_UNWIND_DIFFERENCES]);
}

/* @loc is KPROF_LOC_NONE if there is a stack to walk. Returns the flags of the chain. */
static __always_inline u32 gather_frames(struct kprof_session *session,
					 struct kprof_scratch *scratch,
					 struct kprof_profile_cpu *cpu,
					 const struct kprof_sample *sample, u32 loc)
{
	struct kprof_walk *walk = &scratch->walk;
	u32 flags = sample->context;

	if (loc) {
		walk->locs[0] = loc;
		walk->count = 1;
		return flags;
	}
	walk->context = sample->context;
	walk->lost = false;
	walk->link_register = false;
	if (likely(session->unwinder == KPROF_UNWINDER_CACHED))
		kprof_walk_cached(walk, sample->regs);
	else if (session->unwinder == KPROF_UNWINDER_CHECK)
		walk_both_ways(scratch, cpu, sample->regs);
	else
		kprof_walk_kernel(walk, sample->regs);
	if (unlikely(walk->count == walk->most || walk->lost)) {
		walk->count = min(walk->count, session->depth);
		flags |= KPROF_CHAIN_TRUNCATED;
	}
	return flags | (walk->link_register ? KPROF_CHAIN_LINK_REGISTER : 0);
}

/* Returns the location that was charged, and in @stored whether its stack took the weight. */
static __always_inline u32 store_stack(struct kprof_session *session, struct kprof_profile *profile,
				       struct kprof_profile_cpu *cpu,
				       const struct kprof_sample *sample, u32 loc, u64 samples,
				       bool *stored)
{
	struct kprof_scratch *scratch = this_cpu_ptr(session->scratch);
	struct kprof_walk *walk = &scratch->walk;
	struct kprof_stack stack = { .chain = walk->locs };
	struct kprof_stacks *stacks = &profile->stacks;
	struct kprof_site *site;
	u64 labels;
	u32 flags;

	walk->generated = &profile->generated;
	flags = gather_frames(session, scratch, cpu, sample, loc);
	stack.leaf = walk->locs[0];
	stack.callers = walk->count - 1;
	if (unlikely(sample->blind)) {
		memmove(walk->locs + 1, walk->locs, ++stack.callers * sizeof(u32));
		stack.leaf = KPROF_LOC_BLIND;
		/* The PC takes the first caller's place, so the stale one could not be told. */
		if (flags & KPROF_CHAIN_LINK_REGISTER && stack.callers > 1)
			memmove(walk->locs + 2, walk->locs + 3, (--stack.callers - 1) * sizeof(u32));
		flags &= ~KPROF_CHAIN_LINK_REGISTER;
	}
	stack.chain[0] = flags;
	labels = kprof_stacks_labels(stacks, sample->context == KPROF_CONTEXT_TASK ? current : NULL,
				     &session->viewpoint);
	site = kprof_stacks_site(stacks, &stack, labels);
	if (site && unlikely(!kprof_stacks_add(stacks, site, labels, sample->weight, sample->count,
					       sample->count == 1 ?
						       sample->weight :
						       div_u64(sample->weight, sample->count))))
		local64_add(samples, &cpu->stats[KPROF_STAT_UNLABELLED]);
	if (unlikely(flags & KPROF_CHAIN_TRUNCATED))
		local64_add(samples, &cpu->stats[KPROF_STAT_TRUNCATED]);
	*stored = site;
	return stack.leaf;
}

static void leave_out(struct kprof_profile_cpu *cpu, enum kprof_stat why, u64 samples, u32 count)
{
	local64_add(samples, &cpu->stats[why]);
	local64_add(count, &cpu->stats[KPROF_STAT_LEFT_OUT]);
}

/* Returns whether the sample is counted. */
static __always_inline bool admit(struct kprof_session *session, struct kprof_profile_cpu *cpu,
				  const struct kprof_sample *sample, u32 marker, u64 samples)
{
	bool selective = READ_ONCE(session->selective);

	if (selective && READ_ONCE(session->expired))
		return false;
	if (unlikely(samples != sample->count))
		local64_add(samples - sample->count, &cpu->stats[KPROF_STAT_THROTTLED]);
	if (marker == KPROF_LOC_IDLE && !session->idle && !sample->blind) {
		leave_out(cpu, KPROF_STAT_IDLE_HIDDEN, samples, sample->count);
		return false;
	}
	if (selective && !kprof_filter_passes(&session->filter, current)) {
		leave_out(cpu, KPROF_STAT_FILTERED, samples, sample->count);
		if (!marker && !sample->blind)
			local64_add(samples, &cpu->stats[KPROF_STAT_FILTERED_KERNEL]);
		return false;
	}
	return true;
}

static __always_inline void take(struct kprof_session *session, const struct kprof_sample *sample)
{
	struct kprof_profile *profile = rcu_dereference_sched(session->profile);
	struct kprof_profile_cpu *cpu = this_cpu_ptr(profile->cpu);
	u64 samples = session->counts_samples ? sample->weight : sample->count;
	u32 loc = sample->handler ? 0 : kprof_sample_marker(sample->regs, sample->context);
	bool stored = false;

	if (!admit(session, cpu, sample, loc, samples))
		return;
	if (unlikely(sample->late) && !loc)
		local64_add(samples, &cpu->stats[KPROF_STAT_LATE]);
	if (unlikely(sample->handler))
		loc = kprof_locate(&profile->generated, sample->handler);

	if (session->unwinder) {
		if (unlikely(raw_cpu_read(session->scratch->busy))) {
			leave_out(cpu, KPROF_STAT_MISSED, samples, sample->count);
			return;
		}
		raw_cpu_write(session->scratch->busy, true);
		barrier();
		loc = store_stack(session, profile, cpu, sample, loc, samples, &stored);
		barrier();
		raw_cpu_write(session->scratch->busy, false);
	} else if (sample->blind) {
		loc = KPROF_LOC_BLIND;
	} else if (!loc) {
		loc = kprof_locate(&profile->generated, instruction_pointer(sample->regs));
	}
	if (!stored && (!kprof_profile_add(profile, cpu, loc, sample->weight) || session->unwinder))
		local64_add(samples, &cpu->stats[KPROF_STAT_DROPPED]);

	local64_add(samples, &cpu->stats[kprof_stat_of(loc)]);
	local64_add(sample->count, &cpu->stats[KPROF_STAT_TAKEN]);
	local64_add(sample->weight, &cpu->stats[KPROF_STAT_WEIGHT]);
}

void kprof_sample_any(struct kprof_session *session, const struct kprof_sample *sample)
{
	take(session, sample);
}

void kprof_sample_one_slowly(struct kprof_session *session, struct pt_regs *regs)
{
	const struct kprof_sample sample = {
		.regs = regs,
		.context = kprof_interrupted_context(HARDIRQ_OFFSET),
		.count = 1,
		.weight = 1,
	};

	take(session, &sample);
}
