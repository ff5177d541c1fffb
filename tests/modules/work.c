// SPDX-License-Identifier: GPL-2.0-only
/*
 * Work whose profile is known by construction. "echo NAME MILLISECONDS [ARGUMENT] >/proc/kpwork" does it in
 * the writer's context, without ever giving up the CPU of its own accord.
 */
#include "work.h"

static known void split_60(ktime_t end)
{
	spin_until(end);
}

static known void split_30(ktime_t end)
{
	spin_until(end);
}

static known void split_10(ktime_t end)
{
	spin_until(end);
}

/* Locked to the clock, so it keeps its phase against any timer of the same period. */
static known void work_split(ktime_t end, unsigned int period_us)
{
	u64 tenth = (period_us ?: 1000) * NSEC_PER_USEC / 10;
	ktime_t at;

	for (at = ktime_get(); at + 9 * tenth < end; at += 10 * tenth) {
		split_60(at + 6 * tenth);
		split_30(at + 9 * tenth);
		split_10(at + 10 * tenth);
	}
}

static known void work_hog(ktime_t end, unsigned int period_us)
{
	preempt_disable();
	work_split(end, period_us);
	preempt_enable();
}

static const struct work works[] = {
	{ "split", work_split }, /* 60/30/10 in each period of so many us */
	{ "hog", work_hog }, /* the same with preemption off */
	{ "irqoff", work_irqoff }, /* interrupts off and on in turn, for so many us each */
	{ "softirq", work_softirq }, /* sleeps while a soft timer takes that percentage */
	{ "hardtimer", work_hardtimer }, /* the same with a hard one */
	{ "device", work_device }, /* sleeps while a handler takes so many us in each 10 ms */
	{ "interrupts", work_interrupts }, /* so many empty device interrupts */
	{ "sections", work_sections }, /* 70/30 in two text sections */
	{ "twins", work_twins }, /* 75/25 in two functions of one name */
	{ "straddle", work_straddle }, /* a loop that shares a bucket with code that never runs */
	{ "deep", work_deep }, /* spins so many calls down */
	{ "paths", work_paths }, /* spins at the end of each of 2^n call paths in turn */
	{ "leaf", work_leaf }, /* spins in a function without a frame */
	{ "fixed", work_fixed }, /* so many rounds of 64 instructions, 16 calls down */
	{ "sleep", work_sleep }, /* 70% uninterruptibly, then 30% interruptibly */
	{ "naps", work_naps }, /* sleeps of so many us */
	{ "await", work_await }, /* sleeps until the next one */
	{ "wake", work_wake },
	{ "contend", work_contend }, /* waits for a mutex, rwsem, semaphore or spinlock: 0 to 3 */
	{ "handoffs", work_handoffs }, /* so many short waits for a mutex */
	{ "allocate", work_allocate }, /* so many rounds of the allocations in work_memory.c */
	{ "release", work_release }, /* frees what those have kept */
	{ "churn", work_churn }, /* so many objects allocated and freed */
};

#include "runner.h"

static int __init work_init(void)
{
	return proc_create("kpwork", 0200, NULL, &operations) ? 0 : -ENOMEM;
}

static void __exit work_exit(void)
{
	remove_proc_entry("kpwork", NULL);
	work_release(0, 0);
}

module_init(work_init);
module_exit(work_exit);
MODULE_DESCRIPTION("Work with a known profile");
MODULE_LICENSE("GPL");
