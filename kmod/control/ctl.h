/* SPDX-License-Identifier: GPL-2.0-only */
/* The ctl file. */
#ifndef KPROF_CONTROL_CTL_H
#define KPROF_CONTROL_CTL_H

#include <linux/fs.h>

#include "instance.h"

int kprof_ctl_open(struct kprof_instance *instance, struct file *file);
int kprof_ctl_release(struct inode *inode, struct file *file);
ssize_t kprof_ctl_read(struct file *file, char __user *buffer, size_t size, loff_t *position);
ssize_t kprof_ctl_write(struct file *file, const char __user *buffer, size_t size,
			loff_t *position);

#endif
