/* SPDX-License-Identifier: GPL-2.0-only */
/* An open report: worked out whole at open, and printed line by line as it is read. */
#ifndef KPROF_REPORT_REPORT_H
#define KPROF_REPORT_REPORT_H

#include <linux/seq_file.h>

#include "code/pattern.h"
#include "snapshot.h"

/* Shares are in these parts of the whole. */
#define KPROF_WHOLE 1000000

/* What the view command has set. */
struct kprof_view {
	bool has_root;
	struct kprof_pattern root;
	u64 threshold;
};

struct kprof_report {
	const struct kprof_report_type *type;
	struct kprof_arena arena;
	struct kprof_snapshot snapshot;
	struct kprof_view view;
	size_t lines;
	void *data; /* the type's own */
};

struct kprof_report_type {
	bool facts_only;
	/* For a stream: takes the place of the snapshot and of build(). */
	int (*open)(struct kprof_report *report, struct kprof_profile *profile);
	void (*release)(struct kprof_report *report);
	void (*build)(struct kprof_report *report); /* failure shows in the arena */
	void (*show_head)(struct seq_file *seq, struct kprof_report *report);
	void (*show_line)(struct seq_file *seq, struct kprof_report *report, size_t line);
};

extern const struct kprof_report_type kprof_status_report, kprof_procs_report, kprof_modules_report,
	kprof_detail_report, kprof_stacks_report, kprof_tree_report, kprof_times_report,
	kprof_recording_report, kprof_timeline_report;

struct kprof_report *kprof_report_new(const struct kprof_report_type *type,
				      const struct kprof_view *view, struct kprof_profile *profile);
int kprof_report_open(struct kprof_report *report, struct file *file,
		      struct kprof_profile *profile);
ssize_t kprof_timeline_read(struct file *file, char __user *buffer, size_t size, loff_t *position);
int kprof_report_release(struct inode *inode, struct file *file);

#endif
