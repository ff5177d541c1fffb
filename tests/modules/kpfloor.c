// SPDX-License-Identifier: GPL-2.0-only
/* The least that timer sampling can cost: a timer on one CPU that only counts. */
#include <linux/module.h>

#include "compat.h"

static unsigned int hz = 10000;
static unsigned long fired;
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

static int __init floor_init(void)
{
	period_ns = NSEC_PER_SEC / hz;
	hrtimer_setup(&timer, count, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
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
