// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sample costs the time in its handler, and that of the interrupt around it. The second cannot
 * be timed, so the least lateness stands for it. Every few looks, a timer publishes its load; if the
 * CPU's total is too high, those with more than an even share halve their rate.
 */
#include <linux/atomic.h>
#include <linux/math64.h>
#include <linux/percpu.h>
#include <linux/time64.h>

#include "throttle.h"

#define LOOKS 4
#define WHOLE_CPU 1024
#define LOAD_MOST (WHOLE_CPU / 4)
/* Longer delays are not ours: a deep sleep state, or interrupts that were off. */
#define INTERRUPT_MOST_NS (20 * NSEC_PER_USEC)

struct kprof_cpu_load {
	atomic_t total, timers;
};

static DEFINE_PER_CPU(struct kprof_cpu_load, cpu_load);

static void begin_looking(struct kprof_throttle *throttle)
{
	throttle->looks = 0;
	throttle->least_lateness = INTERRUPT_MOST_NS;
	throttle->spent = 0;
	throttle->most_spent = 0;
}

/* On the timer's CPU. */
void kprof_throttle_start(struct kprof_throttle *throttle, u32 period)
{
	*throttle = (struct kprof_throttle){
		.period = period,
		.stride = 1,
		.until_look = KPROF_THROTTLE_LOOK_EVERY,
		.shared = this_cpu_ptr(&cpu_load),
	};
	begin_looking(throttle);
	atomic_inc(&throttle->shared->timers);
}

/* On any CPU, once the timer has stopped. */
void kprof_throttle_stop(struct kprof_throttle *throttle)
{
	atomic_sub(throttle->load, &throttle->shared->total);
	atomic_dec(&throttle->shared->timers);
}

static int publish_load(struct kprof_throttle *throttle, int load)
{
	int total = atomic_add_return(load - throttle->load, &throttle->shared->total);

	throttle->load = load;
	return total;
}

static void decide(struct kprof_throttle *throttle)
{
	/* The longest is left out: the hypervisor may have had the CPU. */
	u64 cost = throttle->least_lateness +
		   div_u64(throttle->spent - throttle->most_spent, LOOKS - 1);
	int load = min_t(u64, div_u64(cost * WHOLE_CPU, throttle->period), 16 * WHOLE_CPU);
	int total = publish_load(throttle, load);

	while (total > LOAD_MOST && load * atomic_read(&throttle->shared->timers) > LOAD_MOST &&
	       throttle->period <= NSEC_PER_SEC / 2) {
		throttle->period *= 2;
		throttle->stride *= 2;
		load /= 2;
		total = publish_load(throttle, load);
	}
	if (throttle->stride > 1 && total + load < LOAD_MOST * 3 / 4) {
		throttle->period /= 2;
		throttle->stride /= 2;
		publish_load(throttle, load * 2);
	}
}

/* Times are in ns. A new rate applies from the next sample. */
void kprof_throttle_look(struct kprof_throttle *throttle, u64 lateness, u64 spent)
{
	throttle->until_look = KPROF_THROTTLE_LOOK_EVERY;
	throttle->least_lateness = min(throttle->least_lateness, lateness);
	throttle->most_spent = max(throttle->most_spent, spent);
	throttle->spent += spent;
	if (++throttle->looks < LOOKS)
		return;
	decide(throttle);
	begin_looking(throttle);
}
