// SPDX-License-Identifier: GPL-2.0-only
/* event=tick: rides on the scheduler's tick, which is one of the timers that a tracepoint shows. */
#include <asm/irq_regs.h>
#include <trace/events/timer.h>

#include "sample.h"
#include "tracepoint.h"

static void timer_expires(void *data, struct hrtimer *timer, kprof_expire_time now)
{
	struct kprof_session *session = data;
	struct pt_regs *regs;

	if (!kprof_is_landmark(KPROF_LANDMARK_TICK, (unsigned long)kprof_hrtimer_function(timer)))
		return;
	regs = get_irq_regs();
	if (likely(regs && cpumask_test_cpu(smp_processor_id(), &session->started_cpus)))
		kprof_sample_one(session, regs);
}

static const struct kprof_hook hooks[] = {
	KPROF_HOOK(hrtimer_expire_entry, timer_expires),
	{},
};

static int tick_check(struct kprof_session *session, const struct kprof_options *options,
		      struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	if (options->hz_given && options->hz != HZ)
		return kprof_refuse(
			reply, -EINVAL,
			"the tick's rate is fixed at %d Hz; use event=cpu to choose one", HZ);
	if (hrtimer_resolution > 1 || !kprof_landmarks[KPROF_LANDMARK_TICK].spans)
		return kprof_refuse(reply, -EOPNOTSUPP,
				    "the tick is not a high-resolution timer here; use event=cpu");
	session->hz = HZ;
	return 0;
}

static int tick_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	return kprof_hooks_attach(hooks, session, reply);
}

static void tick_detach(struct kprof_session *session)
{
	kprof_hooks_detach(hooks, session);
}

const struct kprof_source kprof_tick_source = {
	.unit = "samples",
	.bias = "the tick misses work that is in step with it, interrupt handlers, and CPUs whose tick is stopped",
	.takes = KPROF_TAKES_HZ | KPROF_TAKES_WALKS,
	.check = tick_check,
	.attach = tick_attach,
	.detach = tick_detach,
};
