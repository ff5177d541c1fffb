/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the sampling timers of a CPU, all profiles together, to a quarter of its time. */
#ifndef KPROF_EVENT_THROTTLE_H
#define KPROF_EVENT_THROTTLE_H

#include <linux/types.h>

#define KPROF_THROTTLE_LOOK_EVERY 32

/* Used by one CPU's timer, with interrupts off. */
struct kprof_throttle {
	u32 period; /* in ns, with the stride applied */
	u32 stride; /* the samples that each one stands for */
	int until_look; /* samples; the timer counts it down */

	u32 looks;
	u64 least_lateness, spent, most_spent;
	int load;
	struct kprof_cpu_load *shared;
};

void kprof_throttle_start(struct kprof_throttle *throttle, u32 period);
void kprof_throttle_stop(struct kprof_throttle *throttle);
void kprof_throttle_look(struct kprof_throttle *throttle, u64 lateness, u64 spent);

#endif
