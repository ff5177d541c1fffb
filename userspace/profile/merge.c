// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/merge.h"

/* A list of differing texts, such as a fleet's host names, ends in "..." after this many bytes. */
#define TEXT_LIST_MAX 200

/* Leaves room for rounding, and for readers whose integers are signed. */
#define TOTAL_MAX 0x1p62

/* A day in steps of five minutes fits, and each step is still a few pixels wide. */
#define SLOTS_MAX 360

enum rule {
	SUM,
	LEAST,
	MOST,
	COMMON, /* 0 unless all agree */
};

static const struct {
	const char *key;
	enum rule rule;
} rules[] = {
	{ "begin_ns", LEAST }, /* the span of all */
	{ "end_ns", MOST },	     { "stacks", MOST }, /* whether any has them */
	{ "memory_bytes", MOST },    { "memory_limit", MOST },
	{ "shared_bytes", MOST },    { "hz", COMMON },
	{ "achieved_hz", COMMON },   { "divisor", MOST },
	{ "period", MOST },	     { "timeline", MOST },
	{ "timed_functions", MOST }, { "untimed_functions", MOST },
	{ "hook_inner_ns", MOST },   { "hook_outer_ns", MOST },
	{ "probe_inner_ns", MOST },  { "probe_outer_ns", MOST },
	{ "watched", MOST },
};

static uint64_t merge_numbers(const char *key, uint64_t a, uint64_t b)
{
	enum rule rule = SUM;

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (!strcmp(key, rules[i].key))
			rule = rules[i].rule;
	switch (rule) {
	case LEAST:
		return a < b ? a : b;
	case MOST:
		return a > b ? a : b;
	case COMMON:
		return a == b ? a : 0;
	default:
		return add_capped(a, b);
	}
}

static uint32_t merge_texts(struct profile *profile, const char *list, const char *text)
{
	char *padded = xasprintf(", %s, ", list), *item = xasprintf(", %s, ", text);
	bool complete = !*text || strstr(padded, item) || has_suffix(list, ", ...");

	free(padded);
	free(item);
	if (complete || !*list)
		return strings_add(&profile->strings, *list ? list : text);
	if (strlen(list) + strlen(text) > TEXT_LIST_MAX)
		text = "...";
	return strings_take(&profile->strings, xasprintf("%.*s, %s", TEXT_LIST_MAX, list, text));
}

static void merge_facts(struct profile *profile, const struct profile *from)
{
	for (uint32_t i = 1; i < from->facts.end; i++) {
		const char *key = profile_string(from, from->facts.at[i].key);
		const char *text = profile_string(from, from->facts.at[i].text);
		struct fact fact = { .key = strings_add(&profile->strings, key) }, *merged;
		uint32_t known = profile->facts.end;
		uint32_t place = table_intern(&profile->facts.table, &fact);
		uint64_t number = from->facts.at[i].number;

		merged = &profile->facts.at[place];
		merged->text = merge_texts(profile, profile_string(profile, merged->text), text);
		merged->number = place < known ? merge_numbers(key, merged->number, number) :
						 number;
	}
}

/* The timer and the tick both sample time on a CPU. */
static const char *quantity(const struct profile *profile)
{
	return strcmp(profile_event(profile), "tick") ? profile_event(profile) : "cpu";
}

bool profiles_are_alike(const struct profile *a, const struct profile *b)
{
	if (strcmp(quantity(a), quantity(b)))
		return false;
	if (profile_ns_per_weight(a) || profile_ns_per_weight(b))
		return profile_ns_per_weight(a) && profile_ns_per_weight(b);
	return !strcmp(profile_unit(a), profile_unit(b));
}

void recording_discard(struct recording *recording)
{
	profile_free(recording->facts);
	recording->facts = NULL;
}

/* One that was never started, or was cut off before its facts, has no say in the event. */
static void discard_blanks(struct profile *profile, struct recording *recordings, uint32_t end)
{
	uint32_t left = 0;

	for (uint32_t i = 1; i < end; i++)
		left += !!recordings[i].facts;
	for (struct recording *each = recordings + 1; each < recordings + end && left > 1; each++) {
		if (each->facts && each->first_row == each->end_row &&
		    (!*profile_text(each->facts, "event") ||
		     !strcmp(profile_text(each->facts, "state"), "empty"))) {
			if (profile_number(each->facts, "cut_off"))
				profile_set_number(profile, "cut_off",
						   profile_number(profile, "cut_off") + 1);
			recording_discard(each);
			left--;
		}
	}
}

/*
 * Shares out the observations that no row accounts for. Rounding the running sum, not each row,
 * keeps the total right.
 */
static void estimate_counts(struct row *rows, const struct recording *recording)
{
	double weight = profile_number(recording->facts, "weight");
	double taken = profile_number(recording->facts, "taken");
	double uncounted = 0, sum = 0, per_weight = 1;

	for (uint32_t i = recording->first_row; i < recording->end_row; i++) {
		if (rows[i].count) {
			weight -= rows[i].weight;
			taken -= rows[i].count;
		} else {
			uncounted += rows[i].weight;
		}
	}
	if (profile_number(recording->facts, "taken") && uncounted)
		per_weight = fmin(fmax(taken, 0) / fmax(weight, uncounted), 1);
	for (uint32_t i = recording->first_row; i < recording->end_row; i++) {
		double before = round(sum);

		if (rows[i].count)
			continue;
		sum += rows[i].weight * per_weight;
		rows[i].count = fmin(round(sum) - before, TOTAL_MAX);
	}
}

/* Multiplies a recording's weights by @factor and adds them to @total, unless that overflows. */
static int scale_rows(struct row *rows, struct recording *recording, double factor, double *total)
{
	uint64_t unselected = profile_number(recording->facts, "unselected");

	for (uint32_t i = recording->first_row; i < recording->end_row; i++) {
		*total += fmax(rows[i].weight * factor, rows[i].count);
		if (*total > TOTAL_MAX)
			return fail("%s: damaged: its weights add up to more than 2^62",
				    recording->file);
		if (factor == 1)
			continue;
		rows[i].weight = round(rows[i].weight * factor);
		rows[i].max = fmin(round(rows[i].max * factor), rows[i].weight);
	}
	if (unselected)
		profile_set_number(recording->facts, "unselected",
				   fmin(unselected * factor, TOTAL_MAX));
	return 0;
}

/* There are none unless every recording has a time, and they do not all have the same. */
static void assign_slots(struct profile *profile, struct recording *recordings, uint32_t end)
{
	uint32_t *numbers = NULL, part = 1;
	bool are_dated = true;
	struct slots parts;

	TABLE_INIT(&parts, 0);
	for (const struct recording *each = recordings + 1; each < recordings + end; each++) {
		struct slot slot;

		if (!each->facts)
			continue;
		slot.period = profile_period(each->facts);
		slot.elapsed_ns = profile_number(each->facts, "elapsed_ns");
		are_dated &= slot.period.begin && slot.period.end;
		table_append(&parts.table, &slot);
	}
	if (are_dated)
		numbers = slots_gather(&profile->slots, &parts, SLOTS_MAX);
	if (profile->slots.end <= 2)
		profile->slots.end = 1;
	for (uint32_t i = 1; i < end && profile->slots.end > 1; i++)
		if (recordings[i].facts)
			recordings[i].slot = numbers[part++];
	free(numbers);
	table_free(&parts.table);
}

/* Adds up equal rows, and leaves out those of discarded recordings. */
static void join_rows(struct profile *profile, const struct recording *recordings, uint32_t end)
{
	typeof(profile->rows) apart = profile->rows;

	TABLE_INIT(&profile->rows, apart.table.key_size);
	for (const struct recording *from = recordings + 1; from < recordings + end; from++) {
		for (uint32_t i = from->first_row; from->slot && i < from->end_row; i++)
			apart.at[i].slot = from->slot;
		for (uint32_t i = from->first_row; from->facts && i < from->end_row; i++) {
			uint32_t known = profile->rows.end, place;
			struct row *row;

			if (from->end_row - i > TABLE_LOOK_AHEAD)
				table_prefetch(&profile->rows.table,
					       &apart.at[i + TABLE_LOOK_AHEAD]);
			place = table_intern(&profile->rows.table, &apart.at[i]);
			row = &profile->rows.at[place];
			if (place == known)
				continue;
			row->weight += apart.at[i].weight;
			row->count += apart.at[i].count;
			if (row->max < apart.at[i].max)
				row->max = apart.at[i].max;
			if (row->sums)
				call_sums_add(&profile->sums.at[row->sums],
					      &profile->sums.at[apart.at[i].sums]);
			else
				row->sums = apart.at[i].sums;
		}
	}
	table_drop_index(&profile->rows.table);
	table_free(&apart.table);
}

int merge_recordings(struct profile *profile, struct recording *recordings, uint32_t end,
		     bool keeps_time)
{
	struct recording *first = NULL, *each;
	bool rates_differ = false;
	uint64_t merged = 0;
	double total = 0;

	merge_events(profile, recordings, end);
	if (merge_intervals(profile, recordings, end))
		return -1;
	discard_blanks(profile, recordings, end);
	for (each = recordings + 1; each < recordings + end; each++) {
		if (!each->facts)
			continue;
		first = first ?: each;
		if (!profiles_are_alike(first->facts, each->facts))
			return fail(
				"cannot add %s (%s in %s) to %s (%s in %s); take one event at a time",
				each->file, profile_event(each->facts), profile_unit(each->facts),
				first->file, profile_event(first->facts),
				profile_unit(first->facts));
		if (profile_ns_per_weight(first->facts) != profile_ns_per_weight(each->facts))
			rates_differ = true;
	}
	for (each = first; each < recordings + end; each++) {
		if (!each->facts)
			continue;
		if (!profile_is_timed(each->facts))
			estimate_counts(profile->rows.at, each);
		if (scale_rows(profile->rows.at, each,
			       rates_differ ? profile_ns_per_weight(each->facts) : 1, &total))
			return -1;
		merge_facts(profile, each->facts);
		merged += profile_number(each->facts, "recordings") ?: 1;
	}
	if (keeps_time)
		assign_slots(profile, recordings, end);
	if (end > 2)
		join_rows(profile, recordings, end);
	merge_spreads(profile, recordings, end);
	profile_sum_rows(profile);

	if (merged > 1) {
		profile_remove_fact(profile, "profile");
		profile_remove_fact(profile, "interval");
		profile_set_number(profile, "recordings", merged);
		profile_set_number(profile, "weight", profile->weight);
		profile_set_text(profile, "unit", rates_differ ? "ns" : profile_unit(first->facts));
		if (strchr(profile_event(profile), ','))
			profile_set_text(profile, "event", quantity(first->facts));
	}
	return 0;
}
