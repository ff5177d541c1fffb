// SPDX-License-Identifier: GPL-2.0-only
/* showstacks: one line for each task name and call path. */
#include "paths.h"
#include "text.h"

/* In place of the string that is a task's name. */
#define NO_TASK U32_MAX
#define UNLABELLED_TASK (U32_MAX - 1)

struct folded {
	struct kprof_paths paths;
	struct kprof_sums *sums;
};

static u32 task_name_of(const struct kprof_snapshot *snapshot, const struct kprof_row *row)
{
	if (row->task)
		return ((u32 *)kprof_set_at(&snapshot->tasks, row->task))[KPROF_TASK_COMM];
	return row->context == KPROF_CONTEXT_TASK ? UNLABELLED_TASK : NO_TASK;
}

static void build_folded(struct kprof_report *report)
{
	struct folded *folded = kprof_arena_alloc(&report->arena, 1, sizeof(*folded));
	struct kprof_sums *sums = kprof_sums_new(report);
	const struct kprof_snapshot *snapshot = &report->snapshot;
	u32 id;

	if (!sums || kprof_paths_init(&folded->paths, report))
		return;
	for (id = 1; id <= snapshot->rows.count; id++) {
		const struct kprof_row *row = kprof_row_at(snapshot, id);

		if (row->weight)
			kprof_sums_add(sums, task_name_of(snapshot, row),
				       kprof_path_of_row(&folded->paths, row), row->weight);
	}
	kprof_sums_rank(sums, report);
	folded->sums = sums;
	report->data = folded;
}

static void show_task_name(struct seq_file *seq, const struct kprof_names *names, u32 name)
{
	if (name == NO_TASK)
		return;
	if (name == UNLABELLED_TASK)
		seq_puts(seq, "[other tasks]");
	else if (!name)
		seq_puts(seq, "[unnamed]");
	else
		kprof_show_untrusted(seq, kprof_text_of(names, name));
	seq_putc(seq, ';');
}

static void show_stack(struct seq_file *seq, struct kprof_report *report, size_t line)
{
	const struct folded *folded = report->data;
	const struct kprof_sum *sum = kprof_sum_at(folded->sums, line);

	show_task_name(seq, &report->snapshot.names, sum->key[0]);
	kprof_show_path(seq, &folded->paths, sum->key[1], kprof_show_frame_name);
	seq_put_decimal_ull(seq, " ", sum->weight);
	seq_putc(seq, '\n');
}

const struct kprof_report_type kprof_stacks_report = {
	.build = build_folded,
	.show_line = show_stack,
};
