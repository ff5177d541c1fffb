/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the includer's works[] for "NAME MILLISECONDS [ARGUMENT]" in the writer's context. */
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/uaccess.h>

static unsigned long elapsed_ns;
module_param(elapsed_ns, ulong, 0444);

static untimed ssize_t run_work(struct file *file, const char __user *buffer, size_t size,
				loff_t *position)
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
