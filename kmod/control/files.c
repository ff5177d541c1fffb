// SPDX-License-Identifier: GPL-2.0-only
/*
 * An instance's files, in debugfs and /proc from one table. Removing them waits for calls in
 * progress and fails later ones, so only release can run after the instance is gone.
 */
#include <linux/capability.h>
#include <linux/debugfs.h>
#include <linux/proc_fs.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "command.h"
#include "ctl.h"
#include "files.h"

struct operations {
	umode_t mode;
	const struct file_operations debugfs;
	const struct proc_ops proc;
};

struct file_type {
	const char *name;
	const struct operations *operations;
	int (*open)(struct kprof_instance *instance, const struct file_type *type,
		    struct file *file);
	const struct kprof_report_type *report;
};

struct file_node {
	struct kprof_instance *instance;
	const struct file_type *type;
};

struct kprof_directory {
	struct dentry *debugfs, *debugfs_instances;
	struct proc_dir_entry *proc, *proc_instances;
	struct file_node nodes[];
};

/* The mode is not enough: a container's root has uid 0, but neither capability. */
static int open_node(const struct file_node *node, struct file *file)
{
	/* Access mode 3 sets neither flag, and yet would have a report made. */
	if (!(file->f_mode & (FMODE_READ | FMODE_WRITE)))
		return -EACCES;
	if (file->f_mode & FMODE_WRITE && !(node->type->operations->mode & 0200))
		return -EACCES;
	if (file->f_mode & FMODE_READ && !capable(CAP_PERFMON))
		return -EPERM;
	if (file->f_mode & FMODE_WRITE && !capable(CAP_SYS_ADMIN))
		return -EPERM;
	return node->type->open(node->instance, node->type, file);
}

static int open_in_debugfs(struct inode *inode, struct file *file)
{
	return open_node(inode->i_private, file);
}

static int open_in_proc(struct inode *inode, struct file *file)
{
	return open_node(pde_data(inode), file);
}

#define OPERATIONS(mode_, read_, write_, llseek_, release_) \
	{                                                   \
		.mode = mode_,                              \
		.debugfs = { .owner = THIS_MODULE,          \
			     .open = open_in_debugfs,       \
			     .read = read_,                 \
			     .write = write_,               \
			     .llseek = llseek_,             \
			     .release = release_ },         \
		.proc = { .proc_open = open_in_proc,        \
			  .proc_read = read_,               \
			  .proc_write = write_,             \
			  .proc_lseek = llseek_,            \
			  .proc_release = release_ },       \
	}

static const struct operations ctl_operations = OPERATIONS(0600, kprof_ctl_read, kprof_ctl_write,
							   default_llseek, kprof_ctl_release);
static const struct operations help_operations = OPERATIONS(0400, seq_read, NULL, seq_lseek,
							    single_release);
static const struct operations report_operations = OPERATIONS(0400, seq_read, NULL, seq_lseek,
							      kprof_report_release);
static const struct operations timeline_operations = OPERATIONS(0400, kprof_timeline_read, NULL,
								noop_llseek, kprof_report_release);

static int open_ctl(struct kprof_instance *instance, const struct file_type *type,
		    struct file *file)
{
	return kprof_ctl_open(instance, file);
}

static int show_help(struct seq_file *seq, void *unused)
{
	kprof_commands_help(seq);
	return 0;
}

static int open_help(struct kprof_instance *instance, const struct file_type *type,
		     struct file *file)
{
	return single_open(file, show_help, NULL);
}

/* Under the instance's lock. */
static struct kprof_report *copy_profile(const struct kprof_report_type *type,
					 struct kprof_instance *instance,
					 struct kprof_profile *profile)
{
	struct kprof_session *session = instance->session;
	bool is_fed = session && profile == kprof_session_profile(session);
	struct kprof_report *report;

	if (!profile && type == &kprof_recording_report)
		return ERR_PTR(-ENODATA);
	if (is_fed)
		kprof_session_before_copy(session);
	report = kprof_report_new(type, &instance->view, profile);
	if (is_fed)
		kprof_session_after_copy(session);
	return report;
}

/* The lock is held only to copy the counters, so that a long report does not delay a stop. */
static int open_profile(struct kprof_instance *instance, const struct file_type *type,
			struct file *file, bool previous)
{
	struct kprof_profile *profile = NULL;
	struct kprof_report *report;
	int error;

	if (!type->report->facts_only && security_locked_down(LOCKDOWN_PERF))
		return -EPERM;
	error = kprof_instance_lock(instance);
	if (error)
		return error;
	if (previous)
		profile = instance->previous;
	else if (instance->session)
		profile = kprof_session_profile(instance->session);
	report = copy_profile(type->report, instance, kprof_profile_get(profile));
	kprof_instance_unlock(instance);

	error = PTR_ERR_OR_ZERO(report) ?: kprof_report_open(report, file, profile);
	kprof_profile_put(profile);
	return error;
}

static int open_report(struct kprof_instance *instance, const struct file_type *type,
		       struct file *file)
{
	return open_profile(instance, type, file, false);
}

static int open_previous(struct kprof_instance *instance, const struct file_type *type,
			 struct file *file)
{
	return open_profile(instance, type, file, true);
}

static const struct file_type file_types[] = {
	{ "help", &help_operations, open_help },
	{ "status", &report_operations, open_report, &kprof_status_report },
	{ "showprocs", &report_operations, open_report, &kprof_procs_report },
	{ "showmodules", &report_operations, open_report, &kprof_modules_report },
	{ "showdetail", &report_operations, open_report, &kprof_detail_report },
	{ "showstacks", &report_operations, open_report, &kprof_stacks_report },
	{ "showtree", &report_operations, open_report, &kprof_tree_report },
	{ "showtimes", &report_operations, open_report, &kprof_times_report },
	{ "timeline", &timeline_operations, open_report, &kprof_timeline_report },
	{ "snapshot", &report_operations, open_report, &kprof_recording_report },
	{ "previous", &report_operations, open_previous, &kprof_recording_report },
	/* Last, so that no command can run in a directory that is still being made. */
	{ "ctl", &ctl_operations, open_ctl },
};

static bool create_in_proc(struct kprof_directory *directory, const char *name,
			   const struct kprof_directory *top)
{
	struct file_node *node;

	directory->proc = proc_mkdir(top ? name : "kprof", top ? top->proc_instances : NULL);
	if (directory->proc && !top)
		directory->proc_instances = proc_mkdir_mode("instances", 0500, directory->proc);
	if (!(top ? directory->proc : directory->proc_instances))
		return false;
	for (node = directory->nodes; node < directory->nodes + ARRAY_SIZE(file_types); node++)
		if (!proc_create_data(node->type->name, node->type->operations->mode,
				      directory->proc, &node->type->operations->proc, node))
			return false;
	return true;
}

/* Makes the files in /proc. @top is NULL for the top instance itself. */
int kprof_files_create(struct kprof_instance *instance, struct kprof_instance *top)
{
	struct kprof_directory *directory;
	unsigned int i;

	directory = kzalloc(struct_size(directory, nodes, ARRAY_SIZE(file_types)), GFP_KERNEL);
	if (!directory)
		return -ENOMEM;
	instance->directory = directory;
	for (i = 0; i < ARRAY_SIZE(file_types); i++)
		directory->nodes[i] = (struct file_node){ instance, &file_types[i] };
	if (IS_ENABLED(CONFIG_PROC_FS) &&
	    !create_in_proc(directory, instance->name, top ? top->directory : NULL)) {
		kprof_files_remove(instance);
		return -ENOMEM;
	}
	return 0;
}

/* Adds them to debugfs, which may be absent or switched off: its calls pass such errors along. */
void kprof_files_publish(struct kprof_instance *instance, struct kprof_instance *top)
{
	struct kprof_directory *directory = instance->directory;
	struct file_node *node;

	directory->debugfs = debugfs_create_dir(top ? instance->name : "kprof",
						top ? top->directory->debugfs_instances : NULL);
	if (!top)
		directory->debugfs_instances = debugfs_create_dir("instances", directory->debugfs);
	for (node = directory->nodes; node < directory->nodes + ARRAY_SIZE(file_types); node++)
		debugfs_create_file(node->type->name, node->type->operations->mode,
				    directory->debugfs, node, &node->type->operations->debugfs);
}

void kprof_files_remove(struct kprof_instance *instance)
{
	debugfs_remove(instance->directory->debugfs);
	proc_remove(instance->directory->proc);
	kfree(instance->directory);
}
