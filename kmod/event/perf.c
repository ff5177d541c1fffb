// SPDX-License-Identifier: GPL-2.0-only
/* Perf events, through the overflow interrupt: an NMI where the hardware has one. */
#include <linux/perf_event.h>

#include "sample.h"

/* Below this, the handler's own cycles would bring the next overflow. */
#define LEAST_CYCLES_PERIOD 10000

enum {
	CPU_SAME,
	CPU_CAME,
	CPU_WENT
};

struct counter {
	struct kprof_session *session;
	struct perf_event *event;
	u64 counted;
	atomic_t change; /* what has last happened to its CPU, if that is not settled yet */
};

static DEFINE_MUTEX(counters_lock);

static void overflow(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct counter *counter = event->overflow_handler_context;
	struct kprof_session *session = counter->session;
	bool software = event->attr.type == PERF_TYPE_SOFTWARE;
	u64 total = local64_read(&event->count);
	/* The count itself, not the period, which perf keeps changing to hold a rate. */
	struct kprof_sample sample = {
		.regs = regs,
		.context = kprof_interrupted_context(software ? 0 : HARDIRQ_OFFSET),
		.count = 1,
		.weight = total - counter->counted,
	};

	counter->counted = total;
	preempt_disable();
	/* This is the last overflow before perf pauses the counter until the next tick. */
	if (unlikely(event->hw.interrupts == ~0ULL))
		kprof_count(session, KPROF_STAT_THROTTLED);
	if (likely(sample.weight))
		kprof_sample_any(session, &sample);
	preempt_enable();
}

static void ignore(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
}

/* With no @counter, it is only a trial. */
static struct perf_event *create(struct kprof_session *session, unsigned int cpu,
				 struct counter *counter, struct kprof_reply *reply)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = session->event.type,
		.config = session->event.config,
		.sample_period = session->period ?: session->hz,
		.freq = !session->period,
		.pinned = true,
		.disabled = true,
	};
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, cpu, NULL, counter ? overflow : ignore,
						 counter);
	if (!IS_ERR(event))
		return event;
	if (PTR_ERR(event) == -ENOMEM)
		return ERR_PTR(kprof_refuse_memory(reply));
	return ERR_PTR(kprof_refuse(
		reply, -EOPNOTSUPP,
		"CPU %u has no PMU that can sample '%s' (error %ld), as is usual in a virtual machine; use event=cpu",
		cpu, session->event.name, PTR_ERR(event)));
}

static int enable(struct perf_event *event, struct kprof_reply *reply)
{
	perf_event_enable(event);
	if (READ_ONCE(event->state) != PERF_EVENT_STATE_ERROR)
		return 0;
	return kprof_refuse(
		reply, -EBUSY,
		"all counters of CPU %d are in use; first stop this or another profile, or perf",
		event->cpu);
}

static struct counter *counter_of(struct kprof_session *session, unsigned int cpu)
{
	return per_cpu_ptr((struct counter __percpu *)session->source_cpu, cpu);
}

static void perf_cpu_start(struct kprof_session *session, unsigned int cpu)
{
	atomic_set(&counter_of(session, cpu)->change, CPU_CAME);
}

static void perf_cpu_stop(struct kprof_session *session, unsigned int cpu)
{
	atomic_set(&counter_of(session, cpu)->change, CPU_WENT);
}

static int settle_cpu(struct kprof_session *session, unsigned int cpu, struct kprof_reply *reply)
{
	struct counter *counter = counter_of(session, cpu);
	int change = atomic_xchg(&counter->change, CPU_SAME);
	struct perf_event *event;

	if (change != CPU_SAME && counter->event) {
		perf_event_release_kernel(counter->event);
		counter->event = NULL;
	}
	if (change != CPU_CAME)
		return 0;
	counter->session = session;
	counter->counted = 0;
	event = create(session, cpu, counter, reply);
	if (IS_ERR(event))
		return atomic_read(&counter->change) == CPU_SAME ? PTR_ERR(event) : 0;
	counter->event = event;
	return enable(event, reply);
}

/* Software events take the CPU hotplug lock as they are made and released. */
static int perf_settle(struct kprof_session *session, struct kprof_reply *reply)
{
	int cpu, error = 0;

	mutex_lock(&counters_lock);
	for_each_possible_cpu(cpu)
		error = settle_cpu(session, cpu, error ? NULL : reply) ?: error;
	mutex_unlock(&counters_lock);
	return error;
}

static void perf_detach(struct kprof_session *session)
{
	perf_settle(session, NULL);
	/* The call that removes a software event can interrupt its handler. */
	if (session->event.type == PERF_TYPE_SOFTWARE)
		synchronize_rcu();
}

static bool counts_cycles(const struct kprof_event *event)
{
	return event->type == PERF_TYPE_HARDWARE && (event->config == PERF_COUNT_HW_CPU_CYCLES ||
						     event->config == PERF_COUNT_HW_INSTRUCTIONS ||
						     event->config == PERF_COUNT_HW_REF_CPU_CYCLES);
}

static int perf_check(struct kprof_session *session, const struct kprof_options *options,
		      struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	struct perf_event *event;
	unsigned int cpu;
	int error;

	if (options->period && options->hz_given)
		return kprof_refuse(reply, -EINVAL, "hz= and period= both set the rate; give one");
	if (options->period && options->period < LEAST_CYCLES_PERIOD &&
	    counts_cycles(&session->event))
		return kprof_refuse(reply, -ERANGE,
				    "that period would starve the CPU; give at least %d for '%s'",
				    LEAST_CYCLES_PERIOD, session->event.name);
	cpu = cpumask_first_and(&session->cpus, cpu_online_mask);
	event = create(session, cpu < nr_cpu_ids ? cpu : cpumask_first(cpu_online_mask), NULL,
		       reply);
	if (IS_ERR(event))
		return PTR_ERR(event);
	error = enable(event, reply);
	perf_event_release_kernel(event);
	return error;
}

const struct kprof_source kprof_perf_source = {
	.unit = "events",
	.takes = KPROF_TAKES_HZ | KPROF_TAKES_PERIOD | KPROF_TAKES_WALKS,
	.cpu_size = sizeof(struct counter),
	.check = perf_check,
	.detach = perf_detach,
	.cpu_start = perf_cpu_start,
	.cpu_stop = perf_cpu_stop,
	.settle = perf_settle,
};
