// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/string.h>

#include "command.h"
#include "ctl.h"
#include "registry.h"

struct opener {
	struct kprof_instance *instance; /* only the top one outlives its open files */
	bool is_top;

	struct mutex lock; /* for the rest */
	bool has_written, rewind;
	struct kprof_reply reply;
};

int kprof_ctl_open(struct kprof_instance *instance, struct file *file)
{
	struct opener *opener = kzalloc(sizeof(*opener), GFP_KERNEL);

	if (!opener)
		return -ENOMEM;
	opener->instance = instance;
	opener->is_top = !instance->name[0];
	mutex_init(&opener->lock);
	file->private_data = opener;
	return 0;
}

int kprof_ctl_release(struct inode *inode, struct file *file)
{
	struct opener *opener = file->private_data;

	if (opener->is_top && opener->has_written) {
		mutex_lock(&opener->instance->lock);
		kprof_registry_remove_owned(opener);
		mutex_unlock(&opener->instance->lock);
	}
	kfree(opener);
	return 0;
}

static int fetch_last_reply(struct opener *opener)
{
	int error = kprof_instance_lock(opener->instance);

	if (error)
		return error;
	opener->reply = opener->instance->last_reply;
	kprof_instance_unlock(opener->instance);
	return 0;
}

ssize_t kprof_ctl_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct opener *opener = file->private_data;
	ssize_t result = 0;

	if (mutex_lock_killable(&opener->lock))
		return -EINTR;
	/* A refused write does not get to move the file's position. */
	if (opener->rewind)
		*position = 0;
	opener->rewind = false;
	if (!opener->has_written && !*position)
		result = fetch_last_reply(opener);
	if (!result)
		result = simple_read_from_buffer(buffer, size, position, opener->reply.text,
						 strlen(opener->reply.text));
	mutex_unlock(&opener->lock);
	return result;
}

ssize_t kprof_ctl_write(struct file *file, const char __user *buffer, size_t size, loff_t *position)
{
	struct opener *opener = file->private_data;
	/* One byte too many is enough for the refusal. */
	size_t length = min_t(size_t, size, KPROF_WRITE_MAX + 1);
	char *text = memdup_user_nul(buffer, length);
	int error;

	if (IS_ERR(text))
		return PTR_ERR(text);
	error = mutex_lock_killable(&opener->lock);
	if (!error) {
		opener->has_written = true;
		opener->rewind = true;
		error = kprof_commands_run(opener->instance, text, length, opener, &opener->reply);
		mutex_unlock(&opener->lock);
	}
	kfree(text);
	return error ? (ssize_t)error : size;
}
