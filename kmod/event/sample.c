// SPDX-License-Identifier: GPL-2.0-only
#include "sample.h"

/* Hangs [blind] under the stack. */
static void make_blind(struct kprof_stack *stack)
{
	u32 *callers = stack->chain + 1;

	/* It could no longer be compared with the leaf. */
	if (stack->chain[0] & KPROF_CHAIN_LINK_REGISTER && stack->callers)
		memmove(callers, callers + 1, --stack->callers * sizeof(*callers));
	stack->chain[0] &= ~KPROF_CHAIN_LINK_REGISTER;
	memmove(callers + 1, callers, stack->callers++ * sizeof(*callers));
	callers[0] = stack->leaf;
	stack->leaf = KPROF_LOC_BLIND;
}

/* @loc is KPROF_LOC_NONE if there is a stack to walk, and becomes the leaf. */
static __always_inline struct kprof_site *find_site(struct kprof_session *session,
						    struct kprof_profile *profile,
						    struct kprof_scratch *scratch,
						    const struct kprof_sample *sample, u32 *loc,
						    u64 samples, u64 labels)
{
	struct kprof_stack stack __kprof_unset;

	if (*loc)
		kprof_walk_just(&scratch->walk, *loc);
	else
		kprof_scratch_walk(session, scratch, sample->regs);
	kprof_scratch_stack(session, &scratch->walk, 0, &stack);
	if (unlikely(sample->blind))
		make_blind(&stack);
	if (unlikely(stack.chain[0] & KPROF_CHAIN_TRUNCATED))
		local64_add(samples, &this_cpu_ptr(profile->cpu)->stats[KPROF_STAT_TRUNCATED]);
	*loc = stack.leaf;
	return kprof_stacks_site(&profile->stacks, &stack, labels);
}

static __always_inline bool store_stack(struct kprof_session *session,
					struct kprof_profile *profile,
					struct kprof_scratch *scratch,
					const struct kprof_sample *sample, u32 *loc, u64 samples)
{
	struct kprof_profile_cpu *cpu = this_cpu_ptr(profile->cpu);
	struct kprof_stacks *stacks = &profile->stacks;
	struct kprof_site *site = cpu->user_site;
	struct kprof_tally *tally;
	u64 labels;

	labels = kprof_stacks_labels(stacks, kprof_task_to_label(session, sample->context, current),
				     &session->viewpoint, &cpu->last_task);
	if (*loc != KPROF_LOC_USER || sample->blind || unlikely(!site)) {
		site = find_site(session, profile, scratch, sample, loc, samples, labels);
		if (unlikely(!site))
			return false;
		if (unlikely(*loc == KPROF_LOC_USER))
			cpu->user_site = site;
	}
	tally = kprof_stacks_tally(stacks, site, labels);
	kprof_tally_add(tally, sample->weight, sample->count,
			sample->count == 1 ? sample->weight :
					     div_u64(sample->weight, sample->count));
	if (unlikely(!kprof_tally_has_all_labels(tally, site, labels)))
		local64_add(samples, &cpu->stats[KPROF_STAT_UNLABELLED]);
	return true;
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
	if (marker == KPROF_LOC_IDLE && !session->idle) {
		leave_out(cpu, KPROF_STAT_IDLE_HIDDEN, samples, sample->count);
		return false;
	}
	if (selective && !kprof_session_selects(session, current)) {
		leave_out(cpu, KPROF_STAT_FILTERED, samples, sample->count);
		if (!marker && !sample->blind)
			local64_add(samples, &cpu->stats[KPROF_STAT_FILTERED_KERNEL]);
		return false;
	}
	return true;
}

static __always_inline u32 locate_pc(struct kprof_profile *profile, struct pt_regs *regs)
{
	unsigned long pc = instruction_pointer(regs);

	if (unlikely(!kprof_regs_are_real(regs)) &&
	    kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, pc))
		return KPROF_LOC_UNKNOWN;
	return kprof_locate(&profile->generated, pc);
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
	if (unlikely(sample->lateness >= KPROF_LATE_NS) && loc != KPROF_LOC_IDLE &&
	    !sample->handler)
		local64_add(samples, &cpu->stats[KPROF_STAT_LATE]);
	if (unlikely(sample->handler))
		loc = kprof_locate(&profile->generated, sample->handler);

	if (session->unwinder) {
		struct kprof_scratch *scratch = this_cpu_ptr(session->scratch);

		if (!kprof_scratch_take(scratch, profile, sample->context)) {
			leave_out(cpu, KPROF_STAT_MISSED, samples, sample->count);
			return;
		}
		stored = store_stack(session, profile, scratch, sample, &loc, samples);
		kprof_scratch_put(scratch);
	} else if (sample->blind) {
		loc = KPROF_LOC_BLIND;
	} else if (!loc) {
		loc = locate_pc(profile, sample->regs);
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
