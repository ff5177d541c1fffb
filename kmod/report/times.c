// SPDX-License-Identifier: GPL-2.0-only
/* showtimes: the calls of each function or scope, over all its paths. */
#include <linux/math64.h>

#include "paths.h"
#include "sort.h"
#include "text.h"

/* Time that a function spends inside itself is counted once, in its outermost call. */
struct line {
	u32 name;
	u64 calls, open, durations, total, self, sleep, allocated, freed;
	u64 min, max, stack_min, stack_max, p50, p99;
	u64 measured, passed; /* calls in the histogram, and in the steps so far */
};

struct times {
	struct kprof_paths paths;
	struct kprof_set lines;
	u32 *order;
};

static struct line *line_of(struct times *times, u32 name)
{
	u32 known = times->lines.count;
	struct line *line = kprof_set_at(&times->lines, kprof_set_key(&times->lines, name));

	if (times->lines.count > known) {
		line->min = U64_MAX;
		line->stack_min = U64_MAX;
	}
	return line;
}

static struct line *line_of_frame(struct times *times, u32 frame)
{
	return line_of(times, kprof_function_of(&times->paths.snapshot->names, frame)->name);
}

static bool is_outermost(const struct kprof_paths *paths, const struct kprof_path *path)
{
	u32 id;

	for (id = path->parent; id; id = kprof_path_at(paths, id)->parent)
		if (kprof_path_at(paths, id)->name == path->name && kprof_path_at(paths, id)->calls)
			return false;
	return true;
}

static void add_paths(struct times *times)
{
	u32 id;

	for (id = 1; id <= times->paths.set.count; id++) {
		const struct kprof_path *path = kprof_path_at(&times->paths, id);
		const struct kprof_path_calls *calls = path->calls;
		struct line *line;

		if (!calls)
			continue;
		line = line_of(times, path->name);
		line->calls += calls->count;
		line->open += calls->sums.open;
		line->durations += calls->sums.total;
		line->self += path->self;
		line->max = max(line->max, calls->max);
		if (!is_outermost(&times->paths, path))
			continue;
		/* The second is the larger while a call is open whose callees have returned. */
		line->total += max(calls->sums.total, path->total);
		line->sleep += calls->sums.sleep;
		line->allocated += calls->sums.allocated;
		line->freed += calls->sums.freed;
	}
}

static void add_extremes(struct times *times, const struct kprof_set *extremes)
{
	u32 id;

	for (id = 1; id <= extremes->count; id++) {
		const u64 *fields = kprof_set_at(extremes, id);
		struct line *line = line_of_frame(times, fields[KPROF_TIMES_FRAME]);

		line->min = min(line->min, fields[KPROF_TIMES_MIN]);
		line->stack_max = max(line->stack_max, fields[KPROF_TIMES_STACK_MAX]);
		if (fields[KPROF_TIMES_STACK_MAX])
			line->stack_min = min(line->stack_min, fields[KPROF_TIMES_STACK_MIN]);
	}
}

static int shortest_first(const void *left, const void *right)
{
	return kprof_compare(((const u64 *)left)[KPROF_HISTOGRAM_LOW],
			     ((const u64 *)right)[KPROF_HISTOGRAM_LOW]);
}

/* A percentile is the middle of the step that holds it, which is at most 1/16 off. */
static void add_percentiles(struct times *times, struct kprof_set *histogram)
{
	u32 *order = kprof_set_sort(histogram, shortest_first), i;

	for (i = 0; order && i < histogram->count; i++) {
		const u64 *step = kprof_set_at(histogram, order[i]);

		line_of_frame(times, step[KPROF_HISTOGRAM_FRAME])->measured +=
			step[KPROF_HISTOGRAM_COUNT];
	}
	for (i = 0; order && i < histogram->count; i++) {
		const u64 *step = kprof_set_at(histogram, order[i]);
		struct line *line = line_of_frame(times, step[KPROF_HISTOGRAM_FRAME]);
		u64 middle = (step[KPROF_HISTOGRAM_LOW] + step[KPROF_HISTOGRAM_HIGH]) / 2;

		middle = min(max(middle, line->min), line->max);
		if (line->passed * 2 < line->measured)
			line->p50 = middle;
		if (line->passed * 100 < line->measured * 99)
			line->p99 = middle;
		line->passed += step[KPROF_HISTOGRAM_COUNT];
	}
}

static int most_self_first(const void *left, const void *right)
{
	return kprof_compare(((const struct line *)right)->self, ((const struct line *)left)->self);
}

static void build_times(struct kprof_report *report)
{
	struct times *times = kprof_arena_alloc(&report->arena, 1, sizeof(*times));

	if (!times || kprof_paths_init(&times->paths, report) || kprof_paths_weigh(&times->paths) ||
	    kprof_set_init(&times->lines, &report->arena, sizeof(struct line), 1))
		return;
	add_paths(times);
	add_extremes(times, &report->snapshot.times);
	add_percentiles(times, &report->snapshot.histogram);
	times->order = kprof_set_sort(&times->lines, most_self_first);
	report->data = times;
	report->lines = times->lines.count;
}

static void show_times_head(struct seq_file *seq, struct kprof_report *report)
{
	const struct kprof_profile_spec *spec = &report->snapshot.facts.spec;
	const struct times *times = report->data;
	u32 id;

	kprof_show_totals(seq, report);
	if (!spec->calls)
		seq_puts(seq, "# calls are not timed; start with event=calls\n");
	for (id = 1; id <= times->lines.count; id++) {
		const struct line *line = kprof_set_at(&times->lines, id);

		if (!line->open)
			continue;
		seq_printf(seq, "# %llu open in ", line->open);
		kprof_show_name(seq, &report->snapshot.names, line->name);
		seq_putc(seq, '\n');
	}
	seq_printf(seq, "\n%9s %12s %12s %12s %10s %10s %10s %10s %10s stack_min stack_max",
		   "calls", "total_ns", "self_ns", "sleep_ns", "mean_ns", "min_ns", "max_ns",
		   "p50_ns", "p99_ns");
	if (spec->allocs)
		seq_printf(seq, " %12s %12s", "allocated", "freed");
	seq_puts(seq, " function\n");
}

static void show_times_line(struct seq_file *seq, struct kprof_report *report, size_t index)
{
	const struct times *times = report->data;
	const struct line *line = kprof_set_at(&times->lines, times->order[index]);

	seq_printf(seq,
		   "%9llu %12llu %12llu %12llu %10llu %10llu %10llu %10llu %10llu %9llu %9llu ",
		   line->calls, line->total, line->self, line->sleep,
		   div64_u64(line->durations, line->calls ?: 1), min(line->min, line->max),
		   line->max, line->p50, line->p99, min(line->stack_min, line->stack_max),
		   line->stack_max);
	if (report->snapshot.facts.spec.allocs)
		seq_printf(seq, "%12llu %12llu ", line->allocated, line->freed);
	kprof_show_name(seq, &report->snapshot.names, line->name);
	seq_putc(seq, '\n');
}

const struct kprof_report_type kprof_times_report = {
	.build = build_times,
	.show_head = show_times_head,
	.show_line = show_times_line,
};
