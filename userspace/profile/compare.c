// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/compare.h"
#include "profile/event.h"
#include "profile/merge.h"
#include "util/moment.h"

/* With three runs a side, their spread is known well enough to be the only measure of noise. */
#define DEGREES_TO_STAND_ALONE 4

const char *const side_names[SIDES] = { "old", "new" };

const char *const verdict_names[] = {
	[VERDICT_NOISE] = "noise",
	[VERDICT_MORE] = "more",
	[VERDICT_LESS] = "less",
};

struct run {
	enum side side;
	double grain; /* the weight of one hit, that is of one independent observation */
	double exposure; /* hits are expected in proportion to this */
	double squares; /* of all its observations */
};

/* What one run saw of one entry. */
struct observation {
	uint32_t entry, run;
	double amount, squares;
};

/* What all runs saw of one entry. */
struct evidence {
	double hits[SIDES], squares[SIDES]; /* the latter: hits * hits / exposure, over the runs */
	double lumpiness; /* its own observations' weight, in hits; times all its hits */
	double grain; /* the hits that vary as one observation does; 1 unless those are uneven */
};

struct comparison *comparison_new(const struct comparison_rules *rules)
{
	struct comparison *comparison = xcalloc(1, sizeof(*comparison));

	comparison->rules = *rules;
	comparison->all.name = "[all]";
	strings_init(&comparison->notes);
	strings_init(&comparison->names);
	strings_init(&comparison->intervals);
	TABLE_INIT(&comparison->changes, 0);
	TABLE_INIT(&comparison->runs, 0);
	TABLE_INIT(&comparison->observations, 0);
	return comparison;
}

void comparison_free(struct comparison *comparison)
{
	profile_free(comparison->kind);
	strings_free(&comparison->notes);
	strings_free(&comparison->names);
	strings_free(&comparison->intervals);
	table_free(&comparison->changes.table);
	table_free(&comparison->runs.table);
	table_free(&comparison->observations.table);
	free(comparison);
}

static int check_run(struct comparison *comparison, enum side side, const struct profile *profile,
		     const char *file)
{
	struct profile *kind = comparison->kind;

	if (!kind) {
		kind = profile_new();
		profile_set_text(kind, "event", profile_event(profile));
		profile_set_text(kind, "unit", profile_unit(profile));
		profile_set_number(kind, "hz", profile_number(profile, "hz"));
		comparison->kind = kind;
		comparison->unit = profile_ns_per_weight(kind) ? "ns" : profile_unit(kind);
	}
	if (!profiles_are_alike(kind, profile))
		return fail("cannot compare %s (%s in %s) with %s in %s; record the same event",
			    file, profile_event(profile), profile_unit(profile),
			    profile_event(kind), profile_unit(kind));
	if (!profile->weight && !comparison->rules.by_amount)
		return fail("%s: has no samples, and so no shares; try --judge time", file);
	for (uint32_t i = 1; i < profile->intervals.end; i++) {
		const struct interval *interval = &profile->intervals.at[i];
		uint32_t known = comparison->intervals.end;

		if (strings_take(&comparison->intervals,
				 xasprintf("%d %s %" PRIu64, side,
					   profile_string(profile, interval->profile),
					   interval->number)) < known)
			return fail("%s: holds the same run as another %s recording; leave one out",
				    file, side_names[side]);
	}
	return 0;
}

static void add_notes(struct comparison *comparison, const struct profile *profile,
		      const char *file)
{
	char *name = escape(file, ""), *bias = escape(profile_text(profile, "bias"), "");
	struct strings notes;

	strings_init(&notes);
	profile_notes(profile, &notes);
	for (uint32_t i = 1; i < notes.end; i++)
		if (strcmp(notes.at[i], bias))
			strings_take(&comparison->notes, xasprintf("%s: %s", name, notes.at[i]));
	/* That is the event's, and so the same in every file. */
	strings_add(&comparison->notes, bias);
	free(bias);
	strings_free(&notes);
	free(name);
}

static void note_period(struct comparison *comparison, enum side side,
			const struct profile *profile)
{
	struct period period = profile_period(profile);
	char *span = moment_format_span(period.begin, period.end);

	strings_take(&comparison->notes, xasprintf("%s: %s", side_names[side], span));
	free(span);
}

static void observe(struct comparison *comparison, const char *name, const struct tally *tally,
		    double scale)
{
	struct observation observation = {
		.run = comparison->runs.end - 1,
		.amount = tally->weight * scale,
		.squares = comparison->is_exact ? tally->weight : tally->squares * scale * scale,
	};

	if (!tally->weight)
		return;
	observation.entry = strings_add(&comparison->names, name);
	table_append(&comparison->observations.table, &observation);
}

int comparison_add_run(struct comparison *comparison, enum side side, const struct profile *profile,
		       const char *file)
{
	const struct comparison_rules *rules = &comparison->rules;
	double scale = profile_ns_per_weight(profile) ?: 1;
	struct run run = { .side = side };
	struct listing *listing;

	if (check_run(comparison, side, profile, file))
		return -1;
	if (profile_number(profile, "watched"))
		note_period(comparison, side, profile);
	add_notes(comparison, profile, file);
	listing = list_groups(profile, rules->by);
	/* Exact times have no sampling noise, beyond the nanosecond that they are counted in. */
	comparison->is_exact = listing->is_exact;
	run.grain = listing->is_exact ? 1 : tally_grain(&listing->all) * scale;
	/* One long wait would set the grain for all entries; find_grains() gives each its own. */
	if (event_of(profile)->is_uneven) {
		run.grain = 1;
		comparison->resolution = fmax(comparison->resolution, event_resolution(profile));
	}
	run.exposure = (rules->by_amount ? 1 : profile->weight * scale) / run.grain;
	run.squares = listing->all.squares;
	table_append(&comparison->runs.table, &run);
	comparison->run_counts[side]++;
	comparison->counts[side] += profile->count;
	comparison->all.amount[side] += profile->weight * scale;

	/* Growth that is spread thinly shows in no one entry. */
	if (rules->by_amount)
		observe(comparison, comparison->all.name, &listing->all, scale);
	for (const struct entry *entry = listing->at + 1; entry < listing->at + listing->end;
	     entry++)
		observe(comparison, entry->name, rules->by_total ? &entry->total : &entry->self,
			scale);
	listing_free(listing);
	return 0;
}

struct trial {
	const struct comparison *comparison;
	double exposure[SIDES];
	double degrees; /* of freedom, in the spread between runs */
	double typical_spread, typical_degrees;
	double hits; /* of all entries */
};

static double hits_of(const struct evidence *evidence)
{
	return evidence->hits[SIDE_OLD] + evidence->hits[SIDE_NEW];
}

static double pooled_rate(const struct trial *trial, const struct evidence *evidence)
{
	return hits_of(evidence) / (trial->exposure[SIDE_OLD] + trial->exposure[SIDE_NEW]);
}

/* A share also varies with the other entries' observations, the more the larger it is. */
static void find_grains(const struct trial *trial, struct evidence *evidence, uint32_t end)
{
	double hits = 0, lumpiness = 0;

	for (uint32_t i = 1; i < trial->comparison->runs.end; i++) {
		hits += trial->comparison->runs.at[i].exposure;
		lumpiness += trial->comparison->runs.at[i].squares;
	}
	for (struct evidence *each = evidence + 1; each < evidence + end; each++) {
		double share = trial->comparison->rules.by_amount ? 0 : pooled_rate(trial, each);
		double others = fmax(lumpiness - each->lumpiness, 0) /
				fmax(hits - hits_of(each), 1);

		each->grain = (1 - share) * each->lumpiness / hits_of(each) + share * others;
		each->grain = trial->comparison->resolution ? fmax(each->grain, 1) : 1;
	}
}

/*
 * The least noise, in hits, that an entry is credited with. A wait that takes the same time in every
 * run is no matter of chance, however seldom it occurs.
 */
static double least_noise(const struct trial *trial, const struct evidence *evidence)
{
	double resolution = trial->comparison->resolution;

	if (!resolution)
		return fmax(evidence->lumpiness / hits_of(evidence), 1);
	if (trial->degrees < DEGREES_TO_STAND_ALONE)
		return evidence->grain;
	return fmin(resolution, evidence->grain);
}

/* The variance between runs, as a multiple of what sampling alone would cause. */
static double spread_of(const struct trial *trial, const struct evidence *evidence)
{
	double pearson = 0;

	for (int side = 0; side < SIDES; side++) {
		double rate = evidence->hits[side] / trial->exposure[side];
		double variance = trial->comparison->rules.by_amount ? rate : rate * (1 - rate);

		if (variance > 1e-12 * rate)
			pearson += (evidence->squares[side] - evidence->hits[side] * rate) /
				   variance;
	}
	return trial->degrees ? pearson / trial->degrees / evidence->grain : 0;
}

static double deviance(double seen, double expected)
{
	if (expected <= 0)
		return 0;
	return 2 * ((seen > 0 ? seen * log(seen / expected) : 0) - (seen - expected));
}

/* The likelihood ratio statistic: binomial for shares, Poisson for amounts. */
static double g_statistic(const struct trial *trial, const struct evidence *evidence)
{
	double step = trial->comparison->resolution ? least_noise(trial, evidence) : 1, g = 0;

	for (int side = 0; side < SIDES; side++) {
		double expected = pooled_rate(trial, evidence) * trial->exposure[side];
		double excess = evidence->hits[side] - expected;
		/* Half an observation is forgiven, since they come in whole numbers. */
		double seen = expected + copysign(fmax(fabs(excess) - step / 2, 0), excess);

		g += deviance(seen, expected);
		if (!trial->comparison->rules.by_amount)
			g += deviance(trial->exposure[side] - seen,
				      trial->exposure[side] - expected);
	}
	return fmax(g, 0) / evidence->grain;
}

static double p_value(const struct trial *trial, const struct evidence *evidence)
{
	double least = fmax(least_noise(trial, evidence) / evidence->grain, trial->typical_spread);
	double excess = fmax(spread_of(trial, evidence) - least, 0), spread = least + excess;
	double degrees = INFINITY;

	/* Satterthwaite: what this entry has beyond the typical spread is known only roughly. */
	if (trial->degrees)
		degrees =
			spread * spread /
			(least * least / trial->typical_degrees + excess * excess / trial->degrees);
	return student_tails(sqrt(g_statistic(trial, evidence) / spread), degrees);
}

/* A few runs say little about one entry's spread, but all entries together say more. */
static void find_typical_spread(struct trial *trial, const struct evidence *evidence, uint32_t end)
{
	double concentration = 0;

	for (uint32_t i = 1; i < end; i++)
		trial->hits += hits_of(&evidence[i]);
	for (uint32_t i = 1; i < end; i++) {
		double part = hits_of(&evidence[i]) / trial->hits;

		trial->typical_spread += part * spread_of(trial, &evidence[i]);
		concentration += part * part;
	}
	trial->typical_degrees = trial->degrees;
	/* Totals are no independent witnesses: a caller repeats what its callees say. */
	if (concentration && !trial->comparison->rules.by_total)
		trial->typical_degrees *= fmax(1 / concentration - 1, 1);
}

static struct evidence *gather_evidence(struct comparison *comparison)
{
	struct evidence *all = xcalloc(comparison->names.end, sizeof(*all));

	for (uint32_t i = 1; i < comparison->names.end; i++)
		table_append(&comparison->changes.table,
			     &(struct change){ .name = comparison->names.at[i] });
	for (uint32_t i = 1; i < comparison->observations.end; i++) {
		const struct observation *seen = &comparison->observations.at[i];
		const struct run *run = &comparison->runs.at[seen->run];
		struct evidence *evidence = &all[seen->entry];
		double hits = seen->amount / run->grain;

		evidence->hits[run->side] += hits;
		evidence->squares[run->side] += hits * hits / run->exposure;
		evidence->lumpiness += seen->squares / (run->grain * run->grain);
		comparison->changes.at[seen->entry].amount[run->side] += seen->amount;
	}
	return all;
}

/* Turns sums over the runs into means and shares. The comparison's own total comes first. */
static void measure(const struct comparison *comparison, struct change *change)
{
	const double *all = comparison->all.amount;

	for (int side = 0; side < SIDES; side++) {
		change->amount[side] /= comparison->run_counts[side];
		change->share[side] = all[side] ? 100 * change->amount[side] / all[side] : 0;
	}
	change->points = change->share[SIDE_NEW] - change->share[SIDE_OLD];
	if (comparison->rules.by_amount)
		change->points = 100 * (change->amount[SIDE_NEW] - change->amount[SIDE_OLD]) /
				 (all[SIDE_OLD]		?:
					  all[SIDE_NEW] ?:
							  1);
}

static int most_notable_first(const void *first, const void *second)
{
	const struct change *a = first, *b = second;

	return COMPARE(b->verdict != VERDICT_NOISE, a->verdict != VERDICT_NOISE) ?:
		       COMPARE(fabs(b->points), fabs(a->points))		 ?:
		       strcmp(a->name, b->name);
}

void comparison_judge(struct comparison *comparison)
{
	struct trial trial = { .comparison = comparison,
			       .degrees = comparison->runs.end - 1 - SIDES };
	struct evidence *evidence = gather_evidence(comparison);
	uint32_t count = comparison->changes.end - 1;

	for (uint32_t i = 1; i < comparison->runs.end; i++)
		trial.exposure[comparison->runs.at[i].side] += comparison->runs.at[i].exposure;
	find_grains(&trial, evidence, count + 1);
	find_typical_spread(&trial, evidence, count + 1);
	measure(comparison, &comparison->all);
	for (uint32_t i = 1; i <= count; i++) {
		struct change *change = &comparison->changes.at[i];
		/* Bonferroni's correction, with half of the allowance going by weight. */
		double allowance = (1.0 / count + hits_of(&evidence[i]) / trial.hits) / 2;

		measure(comparison, change);
		change->p = fmin(p_value(&trial, &evidence[i]) / allowance, 1);
		if (change->p < comparison->rules.alpha) {
			change->verdict = change->points > 0 ? VERDICT_MORE : VERDICT_LESS;
			comparison->real++;
		}
	}
	qsort(comparison->changes.at + 1, count, sizeof(struct change), most_notable_first);
	free(evidence);
}
