// SPDX-License-Identifier: GPL-2.0-only
/* The call tree, top down and bottom up. */
#include <stdlib.h>
#include <string.h>

#include "profile/listing.h"
#include "profile/paths.h"

struct weights {
	uint64_t self, total;
	float self_squares,
		total_squares; /* as in a tally; short, since paths come by the million */
};

static void add_to_self(struct weights *sum, const struct weights *part)
{
	sum->self += part->self;
	sum->self_squares += part->self_squares;
}

static void add_to_total(struct weights *sum, const struct weights *part)
{
	sum->total += part->total;
	sum->total_squares += part->total_squares;
}

/* One way to a function, or a bundle of them with the same function at the current depth. */
struct branch {
	uint32_t path, symbol;
	struct weights weights;
	size_t first, count; /* of a bundle */
};

struct tree {
	const struct profile *profile;
	struct listing *listing;
	struct paths paths;
	struct weights *weights; /* for each path */
	struct call_tally *calls; /* likewise; NULL unless the entries show them */
	uint32_t *names; /* for each symbol, in the listing */
	double least; /* total weight worth showing */
};

static void tree_init(struct tree *tree, const struct profile *profile)
{
	*tree = (struct tree){ .profile = profile };
	tree->listing = listing_new(profile, GROUP_FUNCTION);
	tree->listing->is_tree = true;
	tree->listing->has_total = true;
	tree->names = xcalloc(profile->symbols.end, sizeof(*tree->names));
	for (uint32_t i = 1; i < profile->symbols.end; i++)
		tree->names[i] = strings_take(&tree->listing->names,
					      profile_symbol_name(profile, i));

	paths_init(&tree->paths, profile, NULL);
	tree->weights = xcalloc(tree->paths.end, sizeof(*tree->weights));
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		float squares = row_tally(row, &tree->listing->weighing).squares;
		struct weights own = { row->weight, row->weight, squares, squares };

		add_to_self(&tree->weights[tree->paths.of_stack[row->stack]], &own);
		add_to_total(&tree->weights[tree->paths.of_stack[row->stack]], &own);
	}
	for (uint32_t i = tree->paths.end - 1; i; i--)
		add_to_total(&tree->weights[tree->paths.at[i].parent], &tree->weights[i]);
}

static struct listing *tree_finish(struct tree *tree)
{
	paths_free(&tree->paths);
	free(tree->weights);
	free(tree->calls);
	free(tree->names);
	return tree->listing;
}

static const char *branch_name(const struct tree *tree, const struct branch *branch)
{
	return tree->listing->names.at[tree->names[branch->symbol]];
}

static bool is_worth_showing(struct tree *tree, const struct weights *weights)
{
	/* Calls count even if they took no time. */
	if (!weights->total && !tree->calls)
		return false;
	tree->listing->hidden += weights->total < tree->least;
	return weights->total >= tree->least;
}

/* To save memory, paths keep no counts. */
static void add_entry(struct tree *tree, const struct branch *branch, uint32_t depth)
{
	struct entry entry = {
		.name = branch_name(tree, branch),
		.symbol = branch->symbol,
		.depth = depth,
		.self = { .weight = branch->weights.self, .squares = branch->weights.self_squares },
		.total = { .weight = branch->weights.total,
			   .squares = branch->weights.total_squares },
	};

	if (tree->calls) {
		struct times times = times_of_tally(&tree->calls[branch->path]);

		entry.times = table_append(&tree->listing->times.table, &times);
	}
	table_append(&tree->listing->table, &entry);
}

static int heaviest_first(const void *first, const void *second, void *tree)
{
	const struct branch *a = first, *b = second;

	return COMPARE(b->weights.total, a->weights.total) ?:
		       strcmp(branch_name(tree, a), branch_name(tree, b));
}

static void add_callees(struct tree *tree, const uint32_t *child, const uint32_t *sibling,
			uint32_t parent, uint32_t depth)
{
	TABLE(struct branch) callees;

	if (!child[parent])
		return;
	TABLE_INIT(&callees, 0);
	for (uint32_t path = child[parent]; path; path = sibling[path]) {
		struct branch callee = { path, tree->paths.at[path].key, tree->weights[path], 0,
					 0 };

		if (is_worth_showing(tree, &callee.weights))
			table_append(&callees.table, &callee);
	}
	qsort_r(callees.at + 1, callees.end - 1, sizeof(*callees.at), heaviest_first, tree);
	for (uint32_t i = 1; i < callees.end; i++) {
		add_entry(tree, &callees.at[i], depth);
		add_callees(tree, child, sibling, callees.at[i].path, depth + 1);
	}
	table_free(&callees.table);
}

struct listing *list_tree(const struct profile *profile, double percent)
{
	uint32_t *child, *sibling;
	struct tree tree;

	tree_init(&tree, profile);
	tree.least = profile->weight * percent / 100;
	if (profile_is_timed(profile)) {
		tree.calls = tally_calls(profile, &tree.paths);
		tree.listing->figures = BIT(FIGURE_CALLS) | BIT(FIGURE_MEAN) | BIT(FIGURE_MAX);
	}
	child = xcalloc(tree.paths.end, sizeof(*child));
	sibling = xcalloc(tree.paths.end, sizeof(*sibling));
	for (uint32_t i = 1; i < tree.paths.end; i++) {
		sibling[i] = child[tree.paths.at[i].parent];
		child[tree.paths.at[i].parent] = i;
	}
	add_callees(&tree, child, sibling, 0, 0);
	free(child);
	free(sibling);
	return tree_finish(&tree);
}

static int by_symbol(const void *first, const void *second)
{
	const struct branch *a = first, *b = second;

	return COMPARE(a->symbol, b->symbol);
}

/* Bundles @ways by the function that each has reached, and follows each bundle to its callers. */
static void add_callers(struct tree *tree, struct branch *ways, size_t count, uint32_t depth)
{
	TABLE(struct branch) bundles;

	TABLE_INIT(&bundles, 0);
	for (size_t i = 0; i < count; i++) {
		ways[i].symbol = tree->paths.at[ways[i].path].key;
		ways[i].path = tree->paths.at[ways[i].path].parent;
	}
	qsort(ways, count, sizeof(*ways), by_symbol);
	for (size_t i = 0; i < count;) {
		struct branch bundle = { .symbol = ways[i].symbol, .first = i };

		for (; i < count && ways[i].symbol == bundle.symbol; i++, bundle.count++) {
			add_to_self(&bundle.weights, &ways[i].weights);
			add_to_total(&bundle.weights, &ways[i].weights);
		}
		if (bundle.symbol && is_worth_showing(tree, &bundle.weights))
			table_append(&bundles.table, &bundle);
	}
	qsort_r(bundles.at + 1, bundles.end - 1, sizeof(*bundles.at), heaviest_first, tree);
	for (uint32_t i = 1; i < bundles.end; i++) {
		add_entry(tree, &bundles.at[i], depth);
		add_callers(tree, ways + bundles.at[i].first, bundles.at[i].count, depth + 1);
	}
	table_free(&bundles.table);
}

struct listing *list_callers(const struct profile *profile, const bool *wanted, double percent)
{
	TABLE(struct branch) ways;
	uint32_t *way_of_path;
	uint64_t total = 0;
	struct tree tree;

	tree_init(&tree, profile);
	TABLE_INIT(&ways, 0);
	way_of_path = xcalloc(tree.paths.end, sizeof(*way_of_path));
	/* Recursive calls belong to the outermost one, so that each weight counts once. */
	for (uint32_t i = 1; i < tree.paths.end; i++) {
		way_of_path[i] = way_of_path[tree.paths.at[i].parent];
		if (!wanted[tree.paths.at[i].key])
			continue;
		if (!way_of_path[i]) {
			struct branch way = { .path = i };

			add_to_total(&way.weights, &tree.weights[i]);
			way_of_path[i] = table_append(&ways.table, &way);
			total += way.weights.total;
		}
		add_to_self(&ways.at[way_of_path[i]].weights, &tree.weights[i]);
	}
	free(way_of_path);
	tree.least = total * percent / 100;
	add_callers(&tree, ways.at + 1, ways.end - 1, 0);
	table_free(&ways.table);
	return tree_finish(&tree);
}
