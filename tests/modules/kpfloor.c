// SPDX-License-Identifier: GPL-2.0-only
/*
 * The least that timer sampling can cost: a timer on one CPU that only counts. With "watch" it
 * notes how late it has been at most, which is how long interrupts were off.
 */
#include <linux/module.h>

#include "compat.h"

static unsigned int hz = 10000;
static unsigned long fired, latest_ns;
static bool watch;
module_param(watch, bool, 0);
module_param(latest_ns, ulong, 0644);
module_param(hz, uint, 0);
module_param(fired, ulong, 0444);

static struct hrtimer timer;
static u64 period_ns;

static enum hrtimer_restart count(struct hrtimer *expired)
{
	fired++;
	hrtimer_add_expires_ns(expired, period_ns);
	return HRTIMER_RESTART;
}

static enum hrtimer_restart note_lateness(struct hrtimer *expired)
{
	latest_ns = max_t(s64, latest_ns, ktime_get() - hrtimer_get_expires(expired));
	hrtimer_forward_now(expired, period_ns);
	return HRTIMER_RESTART;
}

static int __init floor_init(void)
{
	period_ns = NSEC_PER_SEC / hz;
	hrtimer_setup(&timer, watch ? note_lateness : count, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, period_ns, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}

static void __exit floor_exit(void)
{
	hrtimer_cancel(&timer);
}

module_init(floor_init);
module_exit(floor_exit);
MODULE_DESCRIPTION("A timer that does nothing");
MODULE_LICENSE("GPL");
