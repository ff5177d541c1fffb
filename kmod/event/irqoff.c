// SPDX-License-Identifier: GPL-2.0-only
/*
 * event=irqoff: a sample that comes later than is normal for this machine found interrupts off. It
 * stands for its whole period, however late it is: weighting by lateness would hide short sections.
 */
#include <linux/slab.h>

#include "capture.h"
#include "irq_log.h"
#include "sort.h"
#include "timer.h"

#define TRIALS 64
#define TRIAL_NS (50 * NSEC_PER_USEC)

struct irqoff {
	u64 normal_ns;
};

static void take_if_late(struct kprof_session *session, const struct kprof_sample *sample)
{
	const struct irqoff *irqoff = session->source_state;
	u64 period = NSEC_PER_SEC / session->hz;
	struct kprof_origin origin = {
		.task = current,
		.context = sample->context,
		.trim = KPROF_TRIM_UNLOCKING,
		.regs = sample->regs,
		.leaf = kprof_sample_marker(sample->regs, sample->context),
	};
	struct kprof_capture capture;
	bool late = sample->lateness > irqoff->normal_ns;

	local64_add(sample->weight - sample->count,
		    &kprof_session_cpu(session)->stats[KPROF_STAT_THROTTLED]);
	/* An idle CPU is late because it was asleep. */
	if (!sample->handler && !sample->blind && (!late || origin.leaf == KPROF_LOC_IDLE)) {
		kprof_count(session, KPROF_STAT_LEFT_OUT);
		return;
	}
	if (!kprof_hook_admits(session, current))
		return;
	if (sample->handler)
		origin.leaf = kprof_locate(&rcu_dereference_sched(session->profile)->generated,
					   sample->handler);
	if (kprof_capture(session, &origin, &capture))
		kprof_charge(&capture, sample->weight * period, sample->count, sample->lateness);
}

struct trial {
	struct hrtimer timer;
	ktime_t fired;
};

static enum hrtimer_restart end_trial(struct hrtimer *timer)
{
	WRITE_ONCE(container_of(timer, struct trial, timer)->fired, ktime_get());
	return HRTIMER_NORESTART;
}

static int by_value(const void *left, const void *right)
{
	return kprof_compare(*(const u32 *)left, *(const u32 *)right);
}

/* How late a timer comes on a busy CPU with interrupts on, with a margin for its jitter. */
static int measure_normal(struct kprof_session *session, const struct kprof_options *options,
			  struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	struct irqoff *irqoff = session->source_state;
	u32 lateness[TRIALS];
	struct trial *trial;
	unsigned int i;

	if (hrtimer_resolution > 1)
		return kprof_refuse(reply, -EOPNOTSUPP,
				    "irqoff needs high-resolution timers; boot with highres=on");
	trial = kzalloc(sizeof(*trial), GFP_KERNEL);
	if (!trial)
		return kprof_refuse_memory(reply);
	hrtimer_setup(&trial->timer, end_trial, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	for (i = 0; i < TRIALS; i++) {
		ktime_t due = ktime_get() + TRIAL_NS;

		WRITE_ONCE(trial->fired, 0);
		hrtimer_start(&trial->timer, due, HRTIMER_MODE_ABS_PINNED_HARD);
		while (!READ_ONCE(trial->fired))
			barrier();
		hrtimer_cancel(&trial->timer);
		lateness[i] = min_t(u64, trial->fired - due, U32_MAX);
		cond_resched();
	}
	kfree(trial);
	sort(lateness, TRIALS, sizeof(lateness[0]), by_value, NULL);
	irqoff->normal_ns = lateness[TRIALS * 3 / 4] * 3ULL / 2 + NSEC_PER_USEC / 2;
	return 0;
}

static void irqoff_cpu_start(struct kprof_session *session, unsigned int cpu)
{
	kprof_irq_log_widen();
	kprof_timer_start(session, cpu, take_if_late);
}

const struct kprof_source kprof_irqoff_source = {
	.unit = "ns",
	.bias = "estimated from late timers: misses sections of a few microseconds, and counts time that a hypervisor took",
	.takes = KPROF_TAKES_HZ | KPROF_TAKES_WALKS,
	.hooked = true,
	.size = sizeof(struct irqoff),
	.cpu_size = KPROF_TIMER_CPU_SIZE,
	.check = measure_normal,
	.attach = kprof_timer_attach,
	.detach = kprof_timer_detach,
	.cpu_start = irqoff_cpu_start,
	.cpu_stop = kprof_timer_stop,
};
