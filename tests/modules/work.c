// SPDX-License-Identifier: GPL-2.0-only
/*
 * Work whose profile is known by construction. "echo NAME MILLISECONDS [ARGUMENT] >/proc/kpwork" does it in
 * the writer's context, without ever giving up the CPU of its own accord.
 */
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/uaccess.h>

#include "work.h"

static unsigned long elapsed_ns;
module_param(elapsed_ns, ulong, 0444);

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

static const struct {
	const char *name;
	void (*run)(ktime_t end, unsigned int argument);
} works[] = {
	{ "split", work_split }, /* 60/30/10 in each period of so many us */
	{ "hog", work_hog }, /* the same with preemption off */
	{ "irqoff", work_irqoff }, /* interrupts off and on in turn, for so many us each */
	{ "softirq", work_softirq }, /* sleeps while a soft timer takes that percentage */
	{ "device", work_device }, /* sleeps while a handler takes so many us in each 10 ms */
	{ "interrupts", work_interrupts }, /* so many empty device interrupts */
	{ "sections", work_sections }, /* 70/30 in two text sections */
	{ "twins", work_twins }, /* 75/25 in two functions of one name */
	{ "straddle", work_straddle }, /* a loop that shares a bucket with code that never runs */
	{ "deep", work_deep }, /* spins so many calls down */
	{ "paths", work_paths }, /* spins at the end of each of 2^n call paths in turn */
	{ "leaf", work_leaf }, /* spins in a function without a frame */
	{ "fixed", work_fixed }, /* so many rounds of 64 instructions, 16 calls down */
};

static ssize_t run_work(struct file *file, const char __user *buffer, size_t size, loff_t *position)
{
	unsigned int milliseconds, argument = 0, i;
	char text[64] = "", name[16];
	ktime_t begin;

	if (size >= sizeof(text) || copy_from_user(text, buffer, size) ||
	    sscanf(text, "%15s %u %u", name, &milliseconds, &argument) < 2)
		return -EINVAL;
	for (i = 0; i < ARRAY_SIZE(works); i++) {
		if (strcmp(name, works[i].name))
			continue;
		begin = ktime_get();
		works[i].run(begin + milliseconds * NSEC_PER_MSEC, argument);
		elapsed_ns = ktime_get() - begin;
		return size;
	}
	return -EINVAL;
}

static const struct proc_ops operations = { .proc_write = run_work };

static int __init work_init(void)
{
	return proc_create("kpwork", 0222, NULL, &operations) ? 0 : -ENOMEM;
}

static void __exit work_exit(void)
{
	remove_proc_entry("kpwork", NULL);
}

module_init(work_init);
module_exit(work_exit);
MODULE_DESCRIPTION("Work with a known profile");
MODULE_LICENSE("GPL");
