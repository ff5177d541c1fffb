/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The path of every sample: filter, walk, store. It runs in any context, NMI included, with
 * preemption off. It takes no lock, allocates nothing and wakes nobody.
 */
#ifndef KPROF_EVENT_SAMPLE_H
#define KPROF_EVENT_SAMPLE_H

#include "scratch.h"

#define KPROF_LATE_NS (20 * NSEC_PER_USEC)

struct kprof_sample {
	struct pt_regs *regs;
	enum kprof_context context;
	unsigned long handler; /* if set: charge this interrupt handler in place of regs */
	bool blind; /* charge [blind], under what regs shows */
	u64 lateness; /* of a timer, in ns */
	u32 count; /* the observations behind the weight */
	u64 weight;
};

void kprof_sample_one_slowly(struct kprof_session *session, struct pt_regs *regs);
void kprof_sample_any(struct kprof_session *session, const struct kprof_sample *sample);

/* What the source interrupted. @own is its own share of hardirq_count(). */
static __always_inline enum kprof_context kprof_interrupted_context(unsigned int own)
{
	if (unlikely(hardirq_count() > own))
		return KPROF_CONTEXT_HARDIRQ;
	return in_serving_softirq() ? KPROF_CONTEXT_SOFTIRQ : KPROF_CONTEXT_TASK;
}

static __always_inline struct kprof_profile_cpu *kprof_session_cpu(struct kprof_session *session)
{
	return this_cpu_ptr(rcu_dereference_sched(session->profile)->cpu);
}

static __always_inline void kprof_count(struct kprof_session *session, enum kprof_stat stat)
{
	local64_inc(&kprof_session_cpu(session)->stats[stat]);
}

/* For a selective session. */
static __always_inline bool kprof_session_selects(struct kprof_session *session,
						  struct task_struct *task)
{
	return kprof_filter_passes(&session->filter, task) && !READ_ONCE(session->expired) &&
	       kprof_gate_passes(&session->gate, task);
}

static __always_inline struct task_struct *kprof_task_to_label(struct kprof_session *session,
							       enum kprof_context context,
							       struct task_struct *task)
{
	return context == KPROF_CONTEXT_TASK || session->irqtask ? task : NULL;
}

/* The marker for a sample that has no kernel code to charge, or KPROF_LOC_NONE. */
static __always_inline u32 kprof_sample_marker(struct pt_regs *regs, enum kprof_context context)
{
	if (user_mode(regs))
		return KPROF_LOC_USER;
	return is_idle_task(current) && context == KPROF_CONTEXT_TASK ? KPROF_LOC_IDLE :
									KPROF_LOC_NONE;
}

/* One sample of weight 1 from a timer interrupt. The common case is inline. */
static __always_inline void kprof_sample_one(struct kprof_session *session, struct pt_regs *regs)
{
	struct kprof_profile *profile = rcu_dereference_sched(session->profile);
	struct kprof_profile_cpu *cpu = this_cpu_ptr(profile->cpu);
	u32 loc;

	if (likely(!READ_ONCE(session->selective) && !session->unwinder &&
		   !is_idle_task(current))) {
		loc = user_mode(regs) ? KPROF_LOC_USER :
					kprof_map_locate(instruction_pointer(regs));
		if (likely(loc)) {
			if (unlikely(!kprof_profile_add(profile, cpu, loc, 1)))
				local64_inc(&cpu->stats[KPROF_STAT_DROPPED]);
			local64_inc(&cpu->stats[kprof_stat_of(loc)]);
			local64_inc(&cpu->stats[KPROF_STAT_TAKEN]);
			local64_inc(&cpu->stats[KPROF_STAT_WEIGHT]);
			return;
		}
	}
	kprof_sample_one_slowly(session, regs);
}

#endif
