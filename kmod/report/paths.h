/* SPDX-License-Identifier: GPL-2.0-only */
/* A snapshot's stacks as a tree of function names, without the offsets within functions. */
#ifndef KPROF_REPORT_PATHS_H
#define KPROF_REPORT_PATHS_H

#include "report.h"

/* Path 0 is the root of all. Parents come before their children. */
struct kprof_path {
	u32 parent, name;
	u32 first_child, next_sibling; /* left to the user */
	u64 total, self; /* once it has been weighed */
	struct kprof_path_calls *calls; /* the same, for event=calls */
};

struct kprof_path_calls {
	u64 count, max;
	struct kprof_call_row sums;
};

struct kprof_paths {
	const struct kprof_snapshot *snapshot;
	struct kprof_set set;
	u32 *by_node;
	u32 *trail; /* scratch for one path */
};

int kprof_paths_init(struct kprof_paths *paths, struct kprof_report *report);
int kprof_paths_weigh(struct kprof_paths *paths);
u32 kprof_path_of_row(struct kprof_paths *paths, const struct kprof_row *row);
void kprof_show_path(struct seq_file *seq, const struct kprof_paths *paths, u32 path,
		     void (*show_name)(struct seq_file *, const struct kprof_names *, u32));

static inline struct kprof_path *kprof_path_at(const struct kprof_paths *paths, u32 path)
{
	return kprof_set_at(&paths->set, path);
}

#endif
