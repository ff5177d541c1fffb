/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The cheapest clock. Unless kprof_cycles_are_global(), only short differences on one CPU that is
 * not asleep mean anything.
 */
#ifndef KPROF_EVENT_CYCLES_H
#define KPROF_EVENT_CYCLES_H

#include <linux/math64.h>
#include <linux/sched/clock.h>
#include <linux/timex.h>

#if defined(CONFIG_X86_64)
#include <asm/tsc.h>
#define kprof_cycles() rdtsc()
#define kprof_cycles_khz() tsc_khz
#define kprof_cycles_are_global() (tsc_khz && !check_tsc_unstable())
#elif defined(CONFIG_ARM64)
#include <asm/arch_timer.h>
#define kprof_cycles() get_cycles()
#define kprof_cycles_khz() (arch_timer_get_cntfrq() / 1000)
#define kprof_cycles_are_global() true
#else
#define kprof_cycles() sched_clock()
#define kprof_cycles_khz() 1000000
#define kprof_cycles_are_global() false
#endif

#define KPROF_CYCLES_SHIFT 20

/* Cycles per nanosecond, for kprof_ns_to_cycles(). 0 if it is not known. */
static inline u32 kprof_cycles_rate(void)
{
	return div_u64((u64)kprof_cycles_khz() << KPROF_CYCLES_SHIFT, 1000000);
}

static __always_inline u64 kprof_ns_to_cycles(u64 ns, u32 rate)
{
	return ns * rate >> KPROF_CYCLES_SHIFT;
}

#endif
