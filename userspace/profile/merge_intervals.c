// SPDX-License-Identifier: GPL-2.0-only
/*
 * The part of a merge that counts each interval once. The module's recordings hold one interval,
 * and a merged one lists those that it was made of. It cannot be taken apart again, so a recording
 * is kept whole or discarded whole.
 */
#include <stdlib.h>

#include "profile/merge.h"

/* The best picture of an interval among the recordings that are kept so far. */
struct claim {
	struct interval interval;
	const struct recording *by;
};

struct claims {
	TABLE(struct claim);
};

static uint32_t intervals_in(const struct recording *recording)
{
	return recording->intervals.end - recording->intervals.first;
}

static bool is_single(const struct recording *recording)
{
	return profile_number(recording->facts, "recordings") <= 1;
}

static int compare_pictures(const struct interval *a, const struct interval *b)
{
	return COMPARE(a->elapsed_ns, b->elapsed_ns) ?: COMPARE(b->is_cut_off, a->is_cut_off);
}

static struct claim *find_claim(struct claims *claims, const struct interval *interval)
{
	uint32_t place = table_intern(&claims->table, &(struct claim){ .interval = *interval });

	return &claims->at[place];
}

/* Whether all that @recording holds is claimed. @rival is one that claims any of it, or NULL. */
static bool is_covered(const struct profile *profile, const struct recording *recording,
		       struct claims *claims, const struct recording **rival)
{
	/* Some of its sources may have had no name. */
	bool covered = intervals_in(recording) >= profile_number(recording->facts, "recordings");

	*rival = NULL;
	for (uint32_t i = recording->intervals.first; i < recording->intervals.end; i++) {
		const struct claim *claim = find_claim(claims, &profile->intervals.at[i]);

		covered &= claim->by &&
			   compare_pictures(&claim->interval, &profile->intervals.at[i]) >= 0;
		*rival = *rival ?: claim->by;
	}
	return covered;
}

static void claim_all(const struct profile *profile, const struct recording *recording,
		      struct claims *claims)
{
	for (uint32_t i = recording->intervals.first; i < recording->intervals.end; i++)
		*find_claim(claims, &profile->intervals.at[i]) =
			(struct claim){ profile->intervals.at[i], recording };
}

/* Sources are worth more than their sum: they may be later pictures, and each has its own time. */
static void prefer_sources(const struct profile *profile, struct recording **order, uint32_t count)
{
	const struct recording *rival;
	struct claims claims;

	TABLE_INIT(&claims, INTERVAL_KEY_SIZE);
	for (uint32_t i = 0; i < count; i++)
		if (is_single(order[i]) && !is_covered(profile, order[i], &claims, &rival))
			claim_all(profile, order[i], &claims);
	for (uint32_t i = 0; i < count; i++)
		if (!is_single(order[i]) && is_covered(profile, order[i], &claims, &rival))
			recording_discard(order[i]);
	table_free(&claims.table);
}

static int compare_extents(const void *left, const void *right)
{
	const struct recording *a = *(struct recording **)left, *b = *(struct recording **)right;
	int order = COMPARE(profile_number(b->facts, "recordings"),
			    profile_number(a->facts, "recordings"));

	if (!order)
		order = COMPARE(profile_number(b->facts, "elapsed_ns"),
				profile_number(a->facts, "elapsed_ns"));
	if (!order)
		order = COMPARE(profile_number(a->facts, "cut_off"),
				profile_number(b->facts, "cut_off"));
	return order ?: COMPARE(b, a);
}

/* With the largest and latest first, each of the others adds all that it holds or nothing. */
static int keep_disjoint(struct profile *profile, struct recording **order, uint32_t count)
{
	const struct recording *rival;
	struct claims claims;
	int error = 0;

	TABLE_INIT(&claims, INTERVAL_KEY_SIZE);
	for (uint32_t i = 0; i < count && !error; i++) {
		if (!order[i]->facts)
			continue;
		if (is_covered(profile, order[i], &claims, &rival))
			recording_discard(order[i]);
		else if (rival)
			error = fail(
				"%s and %s overlap in part, which would count twice; leave one out, or merge their sources",
				rival->file, order[i]->file);
		else
			claim_all(profile, order[i], &claims);
	}
	profile->intervals.end = 1;
	for (uint32_t i = 1; i < claims.end; i++)
		table_append(&profile->intervals.table, &claims.at[i].interval);
	table_free(&claims.table);
	return error;
}

int merge_intervals(struct profile *profile, struct recording *recordings, uint32_t end)
{
	struct recording **order = xcalloc(end, sizeof(*order));
	uint32_t count = 0;
	int error;

	for (uint32_t i = 1; i < end; i++)
		if (intervals_in(&recordings[i]))
			order[count++] = &recordings[i];
	qsort(order, count, sizeof(*order), compare_extents);
	prefer_sources(profile, order, count);
	error = keep_disjoint(profile, order, count);
	free(order);
	return error;
}
