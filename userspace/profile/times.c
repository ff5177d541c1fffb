// SPDX-License-Identifier: GPL-2.0-only
/* The calls of each function or scope over all its paths, by the rules of showtimes. */
#include <stdlib.h>

#include "profile/listing.h"
#include "profile/paths.h"

const char *const figure_names[FIGURES] = {
	[FIGURE_CALLS] = "calls",	  [FIGURE_TOTAL] = "total_ns",
	[FIGURE_SELF] = "self_ns",	  [FIGURE_SLEEP] = "sleep_ns",
	[FIGURE_MEAN] = "mean_ns",	  [FIGURE_MIN] = "min_ns",
	[FIGURE_MAX] = "max_ns",	  [FIGURE_P50] = "p50_ns",
	[FIGURE_P99] = "p99_ns",	  [FIGURE_STACK_MIN] = "stack_min",
	[FIGURE_STACK_MAX] = "stack_max", [FIGURE_ALLOCATED] = "allocated",
	[FIGURE_FREED] = "freed",	  [FIGURE_OPEN] = "open",
};

static void call_tally_add(struct call_tally *tally, const struct call_tally *more)
{
	tally->count += more->count;
	tally->max = MAX(tally->max, more->max);
	call_sums_add(&tally->sums, &more->sums);
}

struct call_tally *tally_calls(const struct profile *profile, const struct paths *paths)
{
	struct call_tally *tallies = xcalloc(paths->end, sizeof(*tallies));

	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		struct call_tally tally = { row->count, row->max, profile->sums.at[row->sums] };

		call_tally_add(&tallies[paths->of_stack[row->stack]], &tally);
	}
	return tallies;
}

struct times times_of_tally(const struct call_tally *tally)
{
	struct times times = {};

	times.figures[FIGURE_CALLS] = tally->count;
	times.figures[FIGURE_MEAN] = tally->sums.total / (tally->count ?: 1);
	times.figures[FIGURE_MAX] = tally->max;
	times.figures[FIGURE_OPEN] = tally->sums.open;
	return times;
}

struct node {
	uint32_t child, sibling;
	bool has_rows;
	uint64_t self;
};

struct timed {
	bool has_rows, is_on_path;
	uint64_t self;
	struct call_tally all;
	struct call_sums outermost; /* so that recursion counts once */
	struct extremes extremes;
	uint32_t first_step, end_step;
};

struct survey {
	struct paths paths;
	struct node *nodes; /* for each path */
	struct call_tally *tallies; /* likewise */
	struct timed *functions; /* for each symbol */
};

/* Returns the self time at and below @path. Recursion is bounded by PROFILE_DEPTH_MAX. */
static uint64_t survey_path(const struct survey *survey, uint32_t path)
{
	struct timed *function = &survey->functions[survey->paths.at[path].key];
	const struct node *node = &survey->nodes[path];
	bool outermost = node->has_rows && !function->is_on_path;
	struct call_sums sums = survey->tallies[path].sums;
	uint64_t below = node->self;

	function->has_rows |= node->has_rows;
	function->is_on_path |= node->has_rows;
	function->self += node->self;
	call_tally_add(&function->all, &survey->tallies[path]);
	for (uint32_t child = node->child; child; child = survey->nodes[child].sibling)
		below += survey_path(survey, child);
	if (outermost) {
		/* The second is the larger while a call is open whose callees have returned. */
		sums.total = MAX(sums.total, below);
		call_sums_add(&function->outermost, &sums);
		function->is_on_path = false;
	}
	return below;
}

/* For each symbol, what the rows say of it. */
static struct timed *survey_rows(const struct profile *profile)
{
	struct survey survey = { .functions = xcalloc(profile->symbols.end, sizeof(struct timed)) };

	paths_init(&survey.paths, profile, NULL);
	survey.tallies = tally_calls(profile, &survey.paths);
	survey.nodes = xcalloc(survey.paths.end, sizeof(*survey.nodes));
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		struct node *node = &survey.nodes[survey.paths.of_stack[row->stack]];

		node->has_rows = true;
		node->self += row->weight;
	}
	for (uint32_t i = 1; i < survey.paths.end; i++) {
		struct node *parent = &survey.nodes[survey.paths.at[i].parent];

		survey.nodes[i].sibling = parent->child;
		parent->child = i;
	}
	survey_path(&survey, 0);
	paths_free(&survey.paths);
	free(survey.tallies);
	free(survey.nodes);
	return survey.functions;
}

static int by_function_and_length(const void *first, const void *second, void *profile)
{
	const struct step *a = first, *b = second;

	return COMPARE(profile_frame_symbol(profile, a->frame), profile_frame_symbol(profile, b->frame)) ?:
		       COMPARE(a->low, b->low);
}

static void gather_spreads(struct listing *listing, const struct profile *profile,
			   struct timed *functions)
{
	for (uint32_t i = 1; i < profile->extremes.end; i++) {
		const struct extremes *more = &profile->extremes.at[i];
		struct timed *function = &functions[profile_frame_symbol(profile, more->frame)];

		if (!function->extremes.frame)
			function->extremes = *more;
		extremes_add(&function->extremes, more);
	}
	for (uint32_t i = 1; i < profile->steps.end; i++)
		table_append(&listing->steps.table, &profile->steps.at[i]);
	qsort_r(listing->steps.at + 1, listing->steps.end - 1, sizeof(struct step),
		by_function_and_length, (void *)profile);
	for (uint32_t i = 1; i < listing->steps.end; i++) {
		struct timed *function =
			&functions[profile_frame_symbol(profile, listing->steps.at[i].frame)];

		function->first_step = function->first_step ?: i;
		function->end_step = i + 1;
	}
}

/* The middle of the step that holds it, which is at most 1/16 off. */
static uint64_t percentile(const struct step *steps, const struct timed *function, int percent)
{
	long double measured = 0, passed = 0;
	uint64_t middle = 0;

	if (!function->first_step)
		return function->all.count ? FIGURE_UNKNOWN : 0;
	for (uint32_t i = function->first_step; i < function->end_step; i++)
		measured += steps[i].count;
	for (uint32_t i = function->first_step;
	     i < function->end_step && passed * 100 < measured * percent; i++) {
		middle = steps[i].low + (steps[i].high - steps[i].low) / 2;
		passed += steps[i].count;
	}
	return MIN(MAX(middle, function->extremes.min), function->all.max);
}

static struct times times_of_function(const struct step *steps, const struct timed *function)
{
	const struct extremes *extremes = &function->extremes;
	bool known = extremes->frame || !function->all.count;
	struct times times = times_of_tally(&function->all);

	times.figures[FIGURE_TOTAL] = function->outermost.total;
	times.figures[FIGURE_SELF] = function->self;
	times.figures[FIGURE_SLEEP] = function->outermost.sleep;
	times.figures[FIGURE_ALLOCATED] = function->outermost.allocated;
	times.figures[FIGURE_FREED] = function->outermost.freed;
	times.figures[FIGURE_MIN] = known ? MIN(extremes->min, function->all.max) : FIGURE_UNKNOWN;
	times.figures[FIGURE_STACK_MIN] = known ? extremes->stack_min : FIGURE_UNKNOWN;
	times.figures[FIGURE_STACK_MAX] = known ? extremes->stack_max : FIGURE_UNKNOWN;
	times.figures[FIGURE_P50] = percentile(steps, function, 50);
	times.figures[FIGURE_P99] = percentile(steps, function, 99);
	times.first_step = function->first_step;
	times.end_step = function->end_step;
	return times;
}

static void add_function(struct listing *listing, const struct profile *profile, uint32_t symbol,
			 const struct timed *function)
{
	struct times times = times_of_function(listing->steps.at, function);
	uint32_t name = strings_take(&listing->names, profile_symbol_name(profile, symbol));
	struct entry entry = {
		.name = listing->names.at[name],
		.symbol = symbol,
		.times = table_append(&listing->times.table, &times),
		.self = { .weight = function->self, .count = function->all.count },
		.total = { .weight = function->outermost.total, .count = function->all.count },
		.max = function->all.max,
	};

	table_append(&listing->table, &entry);
}

struct listing *list_times(const struct profile *profile)
{
	struct listing *listing = listing_new(profile, GROUP_FUNCTION);
	struct timed *functions = survey_rows(profile);

	listing->has_total = true;
	listing->figures = BIT(FIGURES) - 1;
	if (!profile_has_flag(profile, "allocs"))
		listing->figures &= ~(BIT(FIGURE_ALLOCATED) | BIT(FIGURE_FREED));
	gather_spreads(listing, profile, functions);
	for (uint32_t symbol = 1; symbol < profile->symbols.end; symbol++)
		if (functions[symbol].has_rows)
			add_function(listing, profile, symbol, &functions[symbol]);
	free(functions);
	listing_sort(listing, false);
	return listing;
}

struct listing *list_functions(const struct profile *profile)
{
	return profile_is_timed(profile) ? list_times(profile) :
					   list_groups(profile, GROUP_FUNCTION);
}
