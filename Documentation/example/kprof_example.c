// SPDX-License-Identifier: GPL-2.0-only
/* A driver that is slow to load. Time it with event=calls to see why. */
#include <linux/delay.h>
#include <linux/module.h>
#include <kprof/scope.h>

static void reset_device(void)
{
	msleep(20);
}

static void train_lane(int lane)
{
	kprof_beginf("lane %d", lane);
	mdelay(lane == 2 ? 8 : 1);
	kprof_end_last();
}

static int __init example_init(void)
{
	int lane;

	reset_device();
	kprof_begin("training");
	for (lane = 0; lane < 4; lane++)
		train_lane(lane);
	kprof_end("training");
	return 0;
}

static void __exit example_exit(void)
{
}

module_init(example_init);
module_exit(example_exit);
MODULE_DESCRIPTION("An example of scopes and instrumented functions");
MODULE_LICENSE("GPL");
