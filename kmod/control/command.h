/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_CONTROL_COMMAND_H
#define KPROF_CONTROL_COMMAND_H

#include <linux/sizes.h>

#include "instance.h"

#define KPROF_WRITE_MAX SZ_16K

int kprof_commands_run(struct kprof_instance *instance, char *text, size_t length,
		       const void *owner, struct kprof_reply *reply);
void kprof_commands_help(struct seq_file *seq);

#endif
