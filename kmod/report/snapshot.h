/* SPDX-License-Identifier: GPL-2.0-only */
/* A named copy of a profile, from which every report is made. */
#ifndef KPROF_REPORT_SNAPSHOT_H
#define KPROF_REPORT_SNAPSHOT_H

#include "facts.h"
#include "names.h"

struct kprof_node {
	u32 parent, frame;
};

struct kprof_row {
	u64 weight, count, max;
	u32 callers; /* a node */
	u32 frame;
	u32 task;
	u16 context;
	u16 cpu; /* plus 1 */
};

struct kprof_snapshot {
	struct kprof_facts facts;
	struct kprof_names names;
	struct kprof_set nodes; /* parents come before their children */
	struct kprof_set tasks; /* of u32[KPROF_TASK_FIELDS] */
	struct kprof_set rows;
};

int kprof_snapshot_take(struct kprof_snapshot *snapshot, struct kprof_arena *arena,
			struct kprof_profile *profile);

static inline struct kprof_row *kprof_row_at(const struct kprof_snapshot *snapshot, u32 row)
{
	if (need_resched())
		cond_resched();
	return kprof_set_at(&snapshot->rows, row);
}

#endif
