// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module parameter ctl. A shell takes the quotes off ctl="start stacks hz=99", and insmod does
 * not put them back, so the options arrive as parameters of their own. The kernel would ignore
 * those, and the profile would not be the one that was asked for. So they are appended.
 */
#include <linux/moduleparam.h>
#include <linux/string.h>

#include "parameters.h"

/* The kernel's own limit for a parameter that is a string. */
static char commands[1024];

static int append(const char *separator, const char *name, const char *value)
{
	size_t used = strlen(commands), room = sizeof(commands) - used;

	return snprintf(commands + used, room, "%s%s%s%s", separator, name,
			name[0] && value ? "=" : "", value ?: "") < room ?
		       0 :
		       -ENOSPC;
}

static int add_commands(const char *value, const struct kernel_param *parameter)
{
	return append(";", "", value);
}

static int add_option(const char *value, const struct kernel_param *parameter)
{
	return append(" ", parameter->name, value);
}

static const struct kernel_param_ops commands_ops = { .set = add_commands };
static const struct kernel_param_ops option_ops = { KERNEL_PARAM_OPS_FL_NOARG, add_option };

module_param_cb(ctl, &commands_ops, NULL, 0);
MODULE_PARM_DESC(ctl, "commands to run at load, as for the ctl file");

module_param_cb(allocs, &option_ops, NULL, 0);
module_param_cb(cgroup, &option_ops, NULL, 0);
module_param_cb(comm, &option_ops, NULL, 0);
module_param_cb(cpus, &option_ops, NULL, 0);
module_param_cb(depth, &option_ops, NULL, 0);
module_param_cb(divisor, &option_ops, NULL, 0);
module_param_cb(duration, &option_ops, NULL, 0);
module_param_cb(event, &option_ops, NULL, 0);
module_param_cb(functions, &option_ops, NULL, 0);
module_param_cb(gated, &option_ops, NULL, 0);
module_param_cb(hz, &option_ops, NULL, 0);
module_param_cb(idle, &option_ops, NULL, 0);
module_param_cb(irqtask, &option_ops, NULL, 0);
module_param_cb(maxactive, &option_ops, NULL, 0);
module_param_cb(memory, &option_ops, NULL, 0);
module_param_cb(min, &option_ops, NULL, 0);
module_param_cb(period, &option_ops, NULL, 0);
module_param_cb(pid, &option_ops, NULL, 0);
module_param_cb(stacks, &option_ops, NULL, 0);
module_param_cb(tid, &option_ops, NULL, 0);
module_param_cb(timeline, &option_ops, NULL, 0);
module_param_cb(unwind, &option_ops, NULL, 0);

char *kprof_parameters_commands(void)
{
	return commands;
}
