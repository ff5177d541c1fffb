// SPDX-License-Identifier: GPL-2.0-only
/* Spreads its time evenly over 2,000 functions of 128 bytes when its parameter is written. */
#include <linux/ktime.h>
#include <linux/module.h>

void wide_all(void);

static int run(const char *text, const struct kernel_param *parameter)
{
	unsigned int milliseconds;
	ktime_t end;

	if (kstrtouint(text, 10, &milliseconds))
		return -EINVAL;
	preempt_disable();
	for (end = ktime_get() + milliseconds * NSEC_PER_MSEC; ktime_get() < end;)
		wide_all();
	preempt_enable();
	return 0;
}

module_param_call(milliseconds, run, NULL, NULL, 0200);
MODULE_DESCRIPTION("Work that hits many PC buckets");
MODULE_LICENSE("GPL");
