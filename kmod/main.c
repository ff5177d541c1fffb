// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>

#include "code/kernel.h"
#include "control/registry.h"
#include "event/calls/listeners.h"
#include "event/session.h"

#if !defined(CONFIG_KALLSYMS) || !IS_ENABLED(CONFIG_CRC32)
#error "kprofiler needs a kernel with CONFIG_KALLSYMS and CONFIG_CRC32"
#endif

static int __init kprof_init(void)
{
	int error;

	kprof_listeners_init();
	error = kprof_kernel_init();
	if (error)
		return error;
	error = kprof_sessions_init();
	if (error)
		goto kernel;
	error = kprof_registry_init();
	if (error)
		goto sessions;
	return 0;

sessions:
	kprof_sessions_exit();
kernel:
	kprof_kernel_exit();
	return error;
}

static void __exit kprof_exit(void)
{
	kprof_registry_exit();
	kprof_sessions_exit();
	kprof_kernel_exit();
}

module_init(kprof_init);
module_exit(kprof_exit);
MODULE_DESCRIPTION("Kernel profiler, driven through debugfs and /proc");
MODULE_VERSION(KPROF_VERSION);
MODULE_LICENSE("GPL");
