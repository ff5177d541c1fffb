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
	u32 task, waker;
	u16 context;
	u16 cpu; /* plus 1 */
};

/* With event=calls, each row has one of these, of the same number. */
struct kprof_call_row {
	u64 total, sleep, open, allocated, freed;
};

struct kprof_snapshot {
	struct kprof_arena *arena;
	struct kprof_facts facts;
	struct kprof_names names;
	struct kprof_set nodes; /* parents come before their children */
	struct kprof_set tasks; /* of u32[KPROF_TASK_FIELDS] */
	struct kprof_set rows;

	struct kprof_calls_copy *calls; /* from the facts until the rows have been made */
	struct kprof_set call_rows;
	struct kprof_set times, histogram; /* of arrays of u64, as in the recording */

	/* For resolving. */
	struct kprof_profile *store;
	struct kprof_set frames_by_loc, tasks_by_id; /* of pairs */
};

int kprof_snapshot_init(struct kprof_snapshot *snapshot, struct kprof_arena *arena,
			struct kprof_profile *profile);
int kprof_snapshot_read_facts(struct kprof_snapshot *snapshot, struct kprof_profile *profile);
void kprof_snapshot_copy_rows(struct kprof_snapshot *snapshot, struct kprof_profile *profile);
int kprof_snapshot_resolve(struct kprof_snapshot *snapshot, struct kprof_profile *profile);
void kprof_snapshot_release(struct kprof_snapshot *snapshot);

/* From the store's numbers to the snapshot's, while it is resolved, under kprof_code_lock(). */
u32 kprof_snapshot_frame(struct kprof_snapshot *snapshot, u32 loc);
u32 kprof_snapshot_task(struct kprof_snapshot *snapshot, u32 id);
u32 kprof_snapshot_add_marker(struct kprof_snapshot *snapshot, u32 node, enum kprof_marker marker);
u32 kprof_snapshot_root(struct kprof_snapshot *snapshot, enum kprof_context context);
void kprof_snapshot_add_calls(struct kprof_snapshot *snapshot, const struct kprof_calls_copy *copy);

static inline struct kprof_row *kprof_row_at(const struct kprof_snapshot *snapshot, u32 row)
{
	if (need_resched())
		cond_resched();
	return kprof_set_at(&snapshot->rows, row);
}

#endif
