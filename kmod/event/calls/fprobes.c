// SPDX-License-Identifier: GPL-2.0-only
#include <linux/random.h>
#include <linux/sched/mm.h>

#include "probe_group.h"

#ifdef KPROF_HAVE_FPROBE
/* Since 6.14, a return that is pending goes to whichever fprobe is now at its probe's address. */
struct stamped_ticket {
	struct kprof_ticket ticket;
	u64 stamp;
};

/* Calls that the graph tracer had no room for are counted only in the task. */
static __always_inline void count_overruns(struct kprof_timing *timing, struct kprof_ticket *ticket,
					   bool entering)
{
#ifndef KPROF_HAVE_FPROBE_POOL
	struct kprof_shadow *shadow = ticket->shadow;
	int overruns = atomic_read(&current->trace_overrun);

	if (unlikely(overruns != shadow->overruns) && !(entering && ticket->call->depth == 1))
		local64_add(overruns - shadow->overruns,
			    &kprof_session_cpu(timing->session)->stats[KPROF_STAT_MISSED]);
	shadow->overruns = overruns;
#endif
}

static int fprobe_entered(struct fprobe *fprobe, unsigned long address, unsigned long site,
			  struct kprof_fprobe_regs *regs, void *ticket)
{
	struct kprof_probe_group *group = container_of(fprobe, struct kprof_probe_group, fprobe);
	int result;

	if (!__is_defined(KPROF_HAVE_FPROBE_POOL))
		((struct stamped_ticket *)ticket)->stamp = group->stamp;
	preempt_disable_notrace();
	result = kprof_probe_enter(
		group->timing, ticket,
		(struct kprof_entry_point){
			.key = address, .sp = kprof_fprobe_stack_pointer(regs), .site = site });
	if (!result)
		count_overruns(group->timing, ticket, true);
	preempt_enable_notrace();
	return result;
}

static void fprobe_returned(struct fprobe *fprobe, unsigned long address, unsigned long site,
			    struct kprof_fprobe_regs *regs, void *ticket)
{
	struct kprof_probe_group *group = container_of(fprobe, struct kprof_probe_group, fprobe);

	if (!__is_defined(KPROF_HAVE_FPROBE_POOL) &&
	    unlikely(((struct stamped_ticket *)ticket)->stamp != group->stamp))
		return;
	preempt_disable_notrace();
	count_overruns(group->timing, ticket, false);
	kprof_probe_leave(group->timing, ticket);
	preempt_enable_notrace();
}

int kprof_fprobe_arm(struct kprof_probe_group *group, unsigned long *addresses, unsigned int count,
		     unsigned int pool)
{
	int error;

	group->fprobe.entry_handler = fprobe_entered;
	group->fprobe.exit_handler = fprobe_returned;
	group->fprobe.entry_data_size = __is_defined(KPROF_HAVE_FPROBE_POOL) ?
						sizeof(struct kprof_ticket) :
						sizeof(struct stamped_ticket);
	group->stamp = get_random_u64();
	kprof_fprobe_set_pool(&group->fprobe, pool);
	error = register_fprobe_ips(&group->fprobe, addresses, count);
	group->count = error ? 0 : count;
	return error;
}

/* Some kernels allocate to unregister, and do not wait for handlers that are running. */
void kprof_fprobe_disarm(struct kprof_probe_group *group)
{
	while (unregister_fprobe(&group->fprobe) == -ENOMEM)
		memalloc_retry_wait(GFP_KERNEL);
	if (!__is_defined(KPROF_HAVE_FPROBE_POOL))
		synchronize_rcu();
}
#endif
