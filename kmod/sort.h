/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_SORT_H
#define KPROF_SORT_H

#include <linux/sched.h>
#include <linux/sort.h>

/* Orders two numbers for sort(), and lets others run: a long sort must not hold the CPU. */
static inline int kprof_compare(u64 left, u64 right)
{
	if (need_resched())
		cond_resched();
	return (left > right) - (left < right);
}

#endif
