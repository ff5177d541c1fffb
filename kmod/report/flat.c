// SPDX-License-Identifier: GPL-2.0-only
/* showprocs, showmodules and showdetail. Samples in code without a name have no row. */
#include "sort.h"
#include "text.h"

typedef void add_row_fn(struct kprof_sums *sums, const struct kprof_snapshot *snapshot,
			const struct kprof_row *row);

static struct kprof_sums *sum_rows(struct kprof_report *report, add_row_fn *add)
{
	const struct kprof_snapshot *snapshot = &report->snapshot;
	struct kprof_sums *sums = kprof_sums_new(report);
	u32 id;

	for (id = 1; sums && id <= snapshot->rows.count; id++) {
		const struct kprof_row *row = kprof_row_at(snapshot, id);

		if (row->weight && row->frame != snapshot->names.markers[KPROF_LOC_UNKNOWN])
			add(sums, snapshot, row);
	}
	report->data = sums;
	return sums;
}

static void show_share_of_total(struct seq_file *seq, struct kprof_report *report, u64 weight)
{
	kprof_show_share(seq, 1, weight, report->snapshot.facts.stats[KPROF_STAT_WEIGHT]);
	seq_putc(seq, '\n');
}

static void add_to_function(struct kprof_sums *sums, const struct kprof_snapshot *snapshot,
			    const struct kprof_row *row)
{
	kprof_sums_add(sums, kprof_function_of(&snapshot->names, row->frame)->name, 0, row->weight);
}

static void build_procs(struct kprof_report *report)
{
	if (sum_rows(report, add_to_function))
		kprof_sums_rank(report->data, report);
}

static void show_function(struct seq_file *seq, struct kprof_report *report, size_t line)
{
	const struct kprof_sum *sum = kprof_sum_at(report->data, line);

	seq_printf(seq, "%7llu ", sum->weight);
	kprof_show_name(seq, &report->snapshot.names, sum->key[0]);
	show_share_of_total(seq, report, sum->weight);
}

const struct kprof_report_type kprof_procs_report = {
	.build = build_procs,
	.show_head = kprof_show_summary,
	.show_line = show_function,
};

/* A marker stands for itself. */
static void add_to_module(struct kprof_sums *sums, const struct kprof_snapshot *snapshot,
			  const struct kprof_row *row)
{
	const struct kprof_names *names = &snapshot->names;
	const struct kprof_name *name = kprof_set_at(&names->names,
						     kprof_function_of(names, row->frame)->name);

	kprof_sums_add(sums, name->module ?: name->function, 0, row->weight);
}

static void build_modules(struct kprof_report *report)
{
	if (sum_rows(report, add_to_module))
		kprof_sums_rank(report->data, report);
}

static void show_module(struct seq_file *seq, struct kprof_report *report, size_t line)
{
	const struct kprof_sum *sum = kprof_sum_at(report->data, line);

	seq_printf(seq, "%7llu %s", sum->weight,
		   kprof_text_of(&report->snapshot.names, sum->key[0]));
	show_share_of_total(seq, report, sum->weight);
}

const struct kprof_report_type kprof_modules_report = {
	.build = build_modules,
	.show_head = kprof_show_summary,
	.show_line = show_module,
};

/* The key is the bucket's location, or the function's if that is later, and then the function. */
static void add_to_bucket(struct kprof_sums *sums, const struct kprof_snapshot *snapshot,
			  const struct kprof_row *row)
{
	const struct kprof_frame *frame = kprof_frame_at(&snapshot->names, row->frame);
	u32 start = kprof_function_of(&snapshot->names, row->frame)->loc;
	u32 bucket = round_down(start + frame->offset, snapshot->facts.spec.divisor);

	kprof_sums_add(sums, max(bucket, start), frame->function, row->weight);
}

/* Markers, at location 0, come last. */
static int by_location(const void *left, const void *right)
{
	return kprof_compare((u32)(((const struct kprof_sum *)left)->key[0] - 1),
			     (u32)(((const struct kprof_sum *)right)->key[0] - 1));
}

static void build_detail(struct kprof_report *report)
{
	struct kprof_sums *sums = sum_rows(report, add_to_bucket);

	if (!sums)
		return;
	sums->order = kprof_set_sort(&sums->set, by_location);
	report->lines = sums->set.count;
}

static void show_bucket(struct seq_file *seq, struct kprof_report *report, size_t line)
{
	const struct kprof_sum *sum = kprof_sum_at(report->data, line);
	const struct kprof_names *names = &report->snapshot.names;
	const struct kprof_function *function = kprof_set_at(&names->functions, sum->key[1]);

	kprof_show_name(seq, names, function->name);
	seq_printf(seq, " PC=+0x%x %llu", sum->key[0] - function->loc, sum->weight);
	show_share_of_total(seq, report, sum->weight);
}

const struct kprof_report_type kprof_detail_report = {
	.build = build_detail,
	.show_head = kprof_show_summary,
	.show_line = show_bucket,
};
