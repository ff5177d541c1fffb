// SPDX-License-Identifier: GPL-2.0-only
#include "paths.h"

static u32 extend(struct kprof_paths *paths, u32 path, u32 frame)
{
	return kprof_set_key(&paths->set, path,
			     kprof_function_of(&paths->snapshot->names, frame)->name);
}

int kprof_paths_init(struct kprof_paths *paths, struct kprof_report *report)
{
	const struct kprof_set *nodes = &report->snapshot.nodes;
	u32 id;

	paths->snapshot = &report->snapshot;
	paths->by_node = kprof_arena_alloc(&report->arena, nodes->count + 1, sizeof(u32));
	paths->trail = kprof_arena_alloc(&report->arena, KPROF_STACK_DEPTH_MAX, sizeof(u32));
	if (kprof_set_init(&paths->set, &report->arena, sizeof(struct kprof_path), 2))
		return report->arena.error;
	for (id = 1; id <= nodes->count; id++) {
		const struct kprof_node *node = kprof_set_at(nodes, id);

		paths->by_node[id] = extend(paths, paths->by_node[node->parent], node->frame);
	}
	return report->arena.error;
}

u32 kprof_path_of_row(struct kprof_paths *paths, const struct kprof_row *row)
{
	const struct kprof_snapshot *snapshot = paths->snapshot;
	const struct kprof_node *callers = kprof_set_at(&snapshot->nodes, row->callers);

	/* All that found no room is one line. Where it fell is in the flat reports. */
	if (row->callers && !row->context && !snapshot->facts.spec.calls &&
	    callers->frame == snapshot->names.markers[KPROF_LOC_DROPPED])
		return paths->by_node[row->callers];
	return extend(paths, paths->by_node[row->callers], row->frame);
}

static void add_calls(struct kprof_paths *paths, struct kprof_path *path, u32 id)
{
	const struct kprof_call_row *more = kprof_set_at(&paths->snapshot->call_rows, id);
	const struct kprof_row *row = kprof_row_at(paths->snapshot, id);

	path->calls = path->calls ?: kprof_arena_alloc(paths->set.arena, 1, sizeof(*path->calls));
	if (!path->calls)
		return;
	path->calls->count += row->count;
	path->calls->max = max(path->calls->max, row->max);
	path->calls->sums.total += more->total;
	path->calls->sums.sleep += more->sleep;
	path->calls->sums.open += more->open;
	path->calls->sums.allocated += more->allocated;
	path->calls->sums.freed += more->freed;
}

int kprof_paths_weigh(struct kprof_paths *paths)
{
	const struct kprof_snapshot *snapshot = paths->snapshot;
	struct kprof_path *path;
	u32 id;

	for (id = 1; id <= snapshot->rows.count; id++) {
		const struct kprof_row *row = kprof_row_at(snapshot, id);

		path = kprof_path_at(paths, kprof_path_of_row(paths, row));
		path->self += row->weight;
		if (snapshot->facts.spec.calls)
			add_calls(paths, path, id);
	}
	for (id = paths->set.count; id; id--) {
		path = kprof_path_at(paths, id);
		path->total += path->self;
		kprof_path_at(paths, path->parent)->total += path->total;
		cond_resched();
	}
	return paths->set.arena->error;
}

/* From the root, with semicolons between the names. */
void kprof_show_path(struct seq_file *seq, const struct kprof_paths *paths, u32 path,
		     void (*show_name)(struct seq_file *, const struct kprof_names *, u32))
{
	unsigned int depth = 0;

	for (; path; path = kprof_path_at(paths, path)->parent)
		paths->trail[depth++] = kprof_path_at(paths, path)->name;
	while (depth--) {
		show_name(seq, &paths->snapshot->names, paths->trail[depth]);
		if (depth)
			seq_putc(seq, ';');
	}
}
