// SPDX-License-Identifier: GPL-2.0-only
/*
 * event=cpu, and the timer under irqoff: a timer on each CPU. Time is cut into slots of one period,
 * and each slot gets one sample, at a uniformly random moment. So every instant is equally likely
 * whatever the work's own rhythm, and the count is exact even in a short run.
 */
#include <linux/random.h>
#include <linux/smp.h>
#include <asm/irq_regs.h>

#include "cycles.h"
#include "irq_log.h"
#include "sample.h"
#include "throttle.h"
#include "timer.h"

/* Of a long stretch of overdue slots, this many are looked at, and stand for the rest. */
#define OVERDUE_LOOKS 64

/* Knuth's, for a linear congruential generator of 64 bits. */
#define RANDOM_MULTIPLIER 6364136223846793005ULL

struct sampler {
	struct hrtimer timer;
	struct kprof_session *session;
	kprof_take_fn *take;
	ktime_t slot_end;
	u64 random;
	u64 due_cycles; /* the expiry on the cycle counter, as reckoned from the last clock read */
	u32 cycles_rate;
	u32 late_cycles; /* 0 if every sample is to go by the clock */
	struct kprof_throttle throttle;
};

static_assert(sizeof(struct sampler) <= KPROF_TIMER_CPU_SIZE);

static bool is_coarse(void)
{
	return hrtimer_resolution > 1;
}

/* Moves on to the next slot, and returns the moment of its sample. */
static __always_inline ktime_t next_due(struct sampler *sampler)
{
	u32 slot = sampler->throttle.period;

	sampler->random = sampler->random * RANDOM_MULTIPLIER;
	sampler->slot_end += slot;
	return sampler->slot_end - 1 - ((sampler->random >> 32) * slot >> 32);
}

static void sample_slots(struct sampler *sampler, struct kprof_sample sample, u32 slots)
{
	u32 marker;

	sample.regs = get_irq_regs();
	sample.context = sample.handler ? KPROF_CONTEXT_HARDIRQ :
					  kprof_interrupted_context(HARDIRQ_OFFSET);
	sample.count = slots;
	sample.weight = (u64)slots * sampler->throttle.stride;
	/* Timers can also run outside an interrupt, as when the system resumes. */
	if (!sample.regs) {
		local64_add(sample.weight,
			    &kprof_session_cpu(sampler->session)->stats[KPROF_STAT_MISSED]);
		return;
	}
	marker = sample.handler ? 0 : kprof_sample_marker(sample.regs, sample.context);
	/* Neither user code nor the idle loop holds a timer off, but unlogged interrupt work does. */
	if (marker && sample.lateness >= KPROF_LATE_NS)
		kprof_irq_log_widen();
	/* With that logged, what is left on an idle CPU is the time that it takes to wake. */
	if (marker == KPROF_LOC_IDLE)
		sample.blind = false;
	sampler->take(sampler->session, &sample);
}

/* @cycles is the cycle counter at @now. */
static __always_inline unsigned long handler_at(struct sampler *sampler, ktime_t due, ktime_t now,
						u64 cycles)
{
	return kprof_irq_handler_at(cycles - kprof_ns_to_cycles(now - due, sampler->cycles_rate));
}

/* Accounts for the samples that fell due while this one was held off. Returns the next one's time. */
static noinline ktime_t catch_up(struct sampler *sampler, ktime_t due, ktime_t now, u64 cycles)
{
	u32 period = sampler->throttle.period;
	u32 step = div_u64(now - due, period) / OVERDUE_LOOKS + 1, pending = 0;
	struct kprof_sample sample = {};

	for (; due <= now; due = next_due(sampler)) {
		unsigned long handler = handler_at(sampler, due, now, cycles);

		while (step > 1 && sampler->slot_end + (u64)step * period > now)
			step /= 2;
		sampler->slot_end += (u64)(step - 1) * period;
		if (pending && handler != sample.handler) {
			sample_slots(sampler, sample, pending);
			pending = 0;
		}
		sample = (struct kprof_sample){ .handler = handler, .blind = !handler };
		pending += step;
	}
	sample_slots(sampler, sample, pending);
	return due;
}

static __always_inline void set_due(struct sampler *sampler, ktime_t due, ktime_t since, u64 cycles)
{
	sampler->due_cycles = cycles + kprof_ns_to_cycles(due - since, sampler->cycles_rate);
	hrtimer_set_expires(&sampler->timer, due);
}

static noinline void fire_by_clock(struct sampler *sampler)
{
	ktime_t now = ktime_get(), due = hrtimer_get_expires(&sampler->timer);
	u64 cycles = kprof_cycles(), lateness = is_coarse() ? 0 : now - due;
	struct kprof_sample sample = { .handler = handler_at(sampler, due, now, cycles) };

	sample.lateness = lateness;
	sample_slots(sampler, sample, 1);
	if (sampler->throttle.until_look <= 0)
		kprof_throttle_look(&sampler->throttle, lateness, ktime_get() - now);
	due = next_due(sampler);
	if (due <= now) {
		due = catch_up(sampler, due, now, cycles);
		/* If sampling itself is the cause, that must not go on until the next look. */
		sampler->throttle.until_look = 0;
	}
	set_due(sampler, due, now, cycles);
}

/*
 * Reading the clock would be a third of a sample's cost. The cycle counter is enough to tell that
 * nothing is unusual; if it has drifted or stopped, the sample only looks unusual.
 */
enum hrtimer_restart kprof_timer_fire(struct hrtimer *timer)
{
	struct sampler *sampler = container_of(timer, struct sampler, timer);
	struct pt_regs *regs = get_irq_regs();

	if (unlikely(--sampler->throttle.until_look <= 0 || !regs ||
		     kprof_cycles() - sampler->due_cycles >= sampler->late_cycles ||
		     kprof_irq_ended_after(sampler->due_cycles) || sampler->throttle.stride != 1)) {
		fire_by_clock(sampler);
		return HRTIMER_RESTART;
	}
	set_due(sampler, next_due(sampler), hrtimer_get_expires(timer), sampler->due_cycles);
	kprof_sample_one(sampler->session, regs);
	return HRTIMER_RESTART;
}

static struct sampler *sampler_of(struct kprof_session *session, unsigned int cpu)
{
	return per_cpu_ptr((struct sampler __percpu *)session->source_cpu, cpu);
}

static void start_here(void *data)
{
	struct sampler *sampler = data;

	kprof_throttle_start(&sampler->throttle, NSEC_PER_SEC / sampler->session->hz);
	/* The cycle counter may have been reset while the CPU was down. */
	raw_cpu_write(kprof_irq_log.last_end, 0);
	sampler->slot_end = ktime_get();
	hrtimer_start(&sampler->timer, next_due(sampler), HRTIMER_MODE_ABS_PINNED_HARD);
}

/* With no @take, samples go to the sample path. */
void kprof_timer_start(struct kprof_session *session, unsigned int cpu, kprof_take_fn *take)
{
	struct sampler *sampler = sampler_of(session, cpu);

	sampler->session = session;
	/* Timers that wait for the tick cannot be spread. A seed of 0 stays 0. */
	sampler->random = is_coarse() ? 0 : get_random_u64() | 1;
	sampler->cycles_rate = is_coarse() ? 0 : kprof_cycles_rate();
	sampler->take = take ?: kprof_sample_any;
	sampler->late_cycles = take ? 0 : kprof_ns_to_cycles(KPROF_LATE_NS, sampler->cycles_rate);
	hrtimer_setup(&sampler->timer, kprof_timer_fire, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_PINNED_HARD);
	smp_call_function_single(cpu, start_here, sampler, true);
}

static void timer_cpu_start(struct kprof_session *session, unsigned int cpu)
{
	kprof_timer_start(session, cpu, NULL);
}

void kprof_timer_stop(struct kprof_session *session, unsigned int cpu)
{
	struct sampler *sampler = sampler_of(session, cpu);

	hrtimer_cancel(&sampler->timer);
	kprof_throttle_stop(&sampler->throttle);
}

static int timer_check(struct kprof_session *session, const struct kprof_options *options,
		       struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	if (is_coarse())
		spec->bias =
			"without high-resolution timers, samples come on the tick and miss work that is in step with it";
	session->hz = min_t(unsigned int, session->hz, NSEC_PER_SEC / hrtimer_resolution);
	return 0;
}

int kprof_timer_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	return kprof_irq_log_get(reply);
}

void kprof_timer_detach(struct kprof_session *session)
{
	kprof_irq_log_put();
}

const struct kprof_source kprof_timer_source = {
	.unit = "samples",
	.takes = KPROF_TAKES_HZ | KPROF_TAKES_WALKS,
	.cpu_size = KPROF_TIMER_CPU_SIZE,
	.check = timer_check,
	.attach = kprof_timer_attach,
	.detach = kprof_timer_detach,
	.cpu_start = timer_cpu_start,
	.cpu_stop = kprof_timer_stop,
};
