// SPDX-License-Identifier: GPL-2.0-only
/* showtree: the call tree from the top, merged over tasks and CPUs. */
#include <linux/math64.h>

#include "paths.h"
#include "sort.h"
#include "text.h"

struct line {
	u32 path;
	u32 base; /* the path that shares are of */
	u32 depth;
};

struct tree {
	struct kprof_paths paths;
	struct kprof_set lines;
	u32 *order; /* of the paths, heaviest first */
	u64 threshold;
	int width;
};

static int heaviest_first(const void *left, const void *right)
{
	return kprof_compare(((const struct kprof_path *)right)->total,
			     ((const struct kprof_path *)left)->total);
}

static int weigh_and_link(struct tree *tree)
{
	struct kprof_paths *paths = &tree->paths;
	struct kprof_path *path, *parent;
	u32 id;

	if (kprof_paths_weigh(paths))
		return -ENOMEM;
	tree->order = kprof_set_sort(&paths->set, heaviest_first);
	if (!tree->order)
		return -ENOMEM;
	for (id = paths->set.count; id--;) {
		path = kprof_path_at(paths, tree->order[id]);
		parent = kprof_path_at(paths, path->parent);
		path->next_sibling = parent->first_child;
		parent->first_child = tree->order[id];
		cond_resched();
	}
	return 0;
}

/* Lists @top and what is under it, depth first. Shares and the threshold are of @base. */
static void list_subtree(struct tree *tree, u32 top, u32 base)
{
	const struct kprof_paths *paths = &tree->paths;
	u64 least = mul_u64_u64_div_u64(kprof_path_at(paths, base)->total, tree->threshold,
					KPROF_WHOLE);
	u32 id = top, depth = 0;

	for (;;) {
		const struct kprof_path *path = kprof_path_at(paths, id);
		bool shown = (path->total || paths->snapshot->facts.spec.calls) &&
			     path->total >= least;

		cond_resched();
		if (shown)
			*(struct line *)kprof_set_at(&tree->lines, kprof_set_append(&tree->lines)) =
				(struct line){ id, base, depth };
		if (shown && path->first_child) {
			id = path->first_child;
			depth++;
			continue;
		}
		for (; id != top && !path->next_sibling; depth--) {
			id = path->parent;
			path = kprof_path_at(paths, id);
		}
		if (id == top)
			return;
		id = path->next_sibling;
	}
}

static bool is_root(const struct kprof_report *report, u32 id)
{
	const struct kprof_names *names = &report->snapshot.names;
	const struct kprof_name *name = kprof_set_at(&names->names, id);

	return kprof_pattern_matches(&report->view.root, kprof_text_of(names, name->module),
				     kprof_text_of(names, name->function), name->ordinal);
}

/* A recursive call is shown inside its outermost one. */
static void list_roots(struct tree *tree, struct kprof_report *report)
{
	const struct kprof_paths *paths = &tree->paths;
	bool *within = kprof_arena_alloc(&report->arena, paths->set.count + 1, sizeof(*within));
	u32 id, i;

	if (!within)
		return;
	for (id = 1; id <= paths->set.count; id++) {
		const struct kprof_path *path = kprof_path_at(paths, id);

		within[id] = within[path->parent] || is_root(report, path->name);
		cond_resched();
	}
	for (i = 0; i < paths->set.count; i++) {
		id = tree->order[i];
		if (within[id] && !within[kprof_path_at(paths, id)->parent])
			list_subtree(tree, id, id);
		cond_resched();
	}
}

static void build_tree(struct kprof_report *report)
{
	struct tree *tree = kprof_arena_alloc(&report->arena, 1, sizeof(*tree));
	const struct kprof_path *all;
	u32 id;

	if (!tree || kprof_paths_init(&tree->paths, report) ||
	    kprof_set_init(&tree->lines, &report->arena, sizeof(struct line), 0) ||
	    weigh_and_link(tree))
		return;
	all = kprof_path_at(&tree->paths, 0);
	tree->threshold = report->view.threshold;
	tree->width = max(snprintf(NULL, 0, "%llu", all->total), 7);
	if (report->view.has_root)
		list_roots(tree, report);
	else
		for (id = all->first_child; id; id = kprof_path_at(&tree->paths, id)->next_sibling)
			list_subtree(tree, id, 0);
	report->data = tree;
	report->lines = tree->lines.count;
}

static void show_tree_head(struct seq_file *seq, struct kprof_report *report)
{
	const struct tree *tree = report->data;

	kprof_show_summary(seq, report);
	seq_printf(seq, "%*s total%% %*s  self%%", tree->width, "total", tree->width, "self");
	if (report->snapshot.facts.spec.calls)
		seq_printf(seq, " %9s %11s %11s", "calls", "mean_ns", "max_ns");
	seq_puts(seq, " function\n");
	if (!report->snapshot.facts.spec.stacks)
		seq_puts(seq, "# there are no callers; start with the option 'stacks'\n");
	if (report->view.has_root && !report->lines)
		seq_puts(seq, "# no stack has that root; the command 'view' shows all again\n");
}

static void show_calls(struct seq_file *seq, const struct kprof_path_calls *calls)
{
	seq_printf(seq, " %9llu %11llu %11llu", calls->count,
		   div64_u64(calls->sums.total, calls->count ?: 1), calls->max);
}

static void show_tree_line(struct seq_file *seq, struct kprof_report *report, size_t index)
{
	const struct tree *tree = report->data;
	const struct line *line = kprof_set_at(&tree->lines, index + 1);
	const struct kprof_path *path = kprof_path_at(&tree->paths, line->path);
	u64 whole = kprof_path_at(&tree->paths, line->base)->total;

	if (line->path == line->base) {
		seq_puts(seq, "# ");
		kprof_show_path(seq, &tree->paths, line->path, kprof_show_name);
		seq_putc(seq, '\n');
	}
	seq_printf(seq, "%*llu", tree->width, path->total);
	kprof_show_share(seq, 3, path->total, whole);
	seq_printf(seq, " %*llu", tree->width, path->self);
	kprof_show_share(seq, 3, path->self, whole);
	if (report->snapshot.facts.spec.calls)
		show_calls(seq, path->calls ?: &(struct kprof_path_calls){});
	seq_printf(seq, " %*s", 2 * line->depth, "");
	kprof_show_name(seq, &report->snapshot.names, path->name);
	seq_putc(seq, '\n');
}

const struct kprof_report_type kprof_tree_report = {
	.build = build_tree,
	.show_head = show_tree_head,
	.show_line = show_tree_line,
};
