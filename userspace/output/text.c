// SPDX-License-Identifier: GPL-2.0-only
/* Tables and trees for people. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "profile/compare.h"
#include "profile/event.h"
#include "util/moment.h"

/* Deeper levels of a tree are numbered, not indented further. */
#define INDENT_MAX 64

struct amount format_amount(double weight, const char *unit)
{
	static const struct scale {
		const char *unit, *name;
		double size;
	} scales[] = {
		{ "ns", "s", 1e9 },	    { "ns", "ms", 1e6 },	{ "ns", "us", 1e3 },
		{ "bytes", "GiB", 0x1p30 }, { "bytes", "MiB", 0x1p20 }, { "bytes", "KiB", 0x1p10 },
		{ "ns", "ns", 1 },	    { "bytes", "B", 1 },
	};
	struct amount amount;

	for (const struct scale *scale = scales; scale < scales + ARRAY_SIZE(scales); scale++) {
		double scaled = weight / scale->size;

		/* Just under 1 would be rounded to 1000.0 of the next unit. */
		if (!strcmp(unit, scale->unit) && scaled >= 0.99995) {
			snprintf(amount.text, sizeof(amount.text), "%.*f %s",
				 scale->size > 1 ? 1 + (scaled < 100) + (scaled < 10) : 0, scaled,
				 scale->name);
			return amount;
		}
	}
	snprintf(amount.text, sizeof(amount.text), "%.0f", weight);
	return amount;
}

static void print_notes(FILE *out, const struct strings *notes)
{
	for (uint32_t i = 1; i < notes->end; i++)
		fprintf(out, "# %s\n", notes->at[i]);
	fputc('\n', out);
}

static void print_fact(FILE *out, const struct profile *profile, const char *lead, const char *key)
{
	char *text = escape(profile_text(profile, key), "");

	if (*text)
		fprintf(out, "%s%s", lead, text);
	free(text);
}

static void print_period(FILE *out, struct period period)
{
	char *span = moment_format_span(period.begin, period.end);

	fprintf(out, "; %s", span);
	free(span);
}

void print_heading(FILE *out, const struct profile *profile)
{
	double ns = profile->weight * profile_ns_per_weight(profile);
	uint64_t elapsed = profile_number(profile, "elapsed_ns");
	uint64_t recordings = profile_number(profile, "recordings");
	uint64_t hz = profile_number(profile, "hz");
	uint64_t achieved = profile_number(profile, "achieved_hz");
	struct strings notes;

	fprintf(out, "%" PRIu64 " %s", profile->weight, profile_unit(profile));
	if (ns)
		fprintf(out, " (%s)", format_amount(ns, "ns").text);
	else if (profile->weight && !strcmp(profile_unit(profile), "bytes"))
		fprintf(out, " (%s)", format_amount(profile->weight, "bytes").text);
	if (!profile_is_timed(profile))
		fprintf(out, " of %s", profile_event(profile));
	if (profile->count != profile->weight || profile_is_timed(profile))
		fprintf(out, " from %" PRIu64 " %s", profile->count, event_of(profile)->counted);
	if (hz)
		fprintf(out, " at %" PRIu64 " Hz", hz);
	if (achieved && achieved < 0.95 * hz)
		fprintf(out, " (%" PRIu64 " achieved)", achieved);
	if (elapsed)
		fprintf(out, " over %s", format_amount(elapsed, "ns").text);
	if (recordings)
		fprintf(out, " in %" PRIu64 " recordings", recordings);
	if (profile_number(profile, "watched"))
		print_period(out, profile_period(profile));
	print_fact(out, profile, "; host ", "host");
	print_fact(out, profile, "; Linux ", "release");
	fputc('\n', out);

	strings_init(&notes);
	profile_notes(profile, &notes);
	print_notes(out, &notes);
	strings_free(&notes);
}

/* Most rows weigh the same as the one above, and formatting is most of a report's cost. */
struct column {
	struct tally tally;
	char text[96];
};

static void print_weight(FILE *out, struct column *last, const struct tally *tally,
			 const struct listing *listing, const char *unit)
{
	if (!*last->text || memcmp(&last->tally, tally, sizeof(*tally))) {
		struct share share = tally_share(tally, &listing->all);
		char interval[32];

		snprintf(interval, sizeof(interval), "%.1f-%.1f", share.low, share.high);
		snprintf(last->text, sizeof(last->text), "%10s %5.1f%% %11s  ",
			 format_amount(tally->weight, unit).text, share.value,
			 tally->weight ? interval : "-");
		last->tally = *tally;
	}
	fputs(last->text, out);
}

void print_entry_name(FILE *out, const struct entry *entry)
{
	if (entry->depth <= INDENT_MAX)
		fprintf(out, "%*s%s\n", 2 * entry->depth, "", entry->name);
	else
		fprintf(out, "%*s(%u) %s\n", 2 * INDENT_MAX, "", entry->depth, entry->name);
}

static void print_sampled_rows(FILE *out, const struct profile *profile,
			       const struct listing *listing)
{
	const char *unit = profile_unit(profile);
	const char *max_title = listing->is_tree ? NULL : event_of(profile)->max_title;
	struct column self = {}, total = {};

	fprintf(out, "%10s %6s %11s  ", "self", "share", "95% range");
	if (max_title)
		fprintf(out, "%8s %9s  ", "count", max_title);
	if (listing->has_total)
		fprintf(out, "%10s %6s %11s  ", "total", "share", "95% range");
	fprintf(out, "%s\n", listing->kind);

	for (const struct entry *entry = listing->at + 1; entry < listing->at + listing->end;
	     entry++) {
		print_weight(out, &self, &entry->self, listing, unit);
		if (max_title)
			fprintf(out, "%8" PRIu64 " %9s  ", entry->self.count,
				entry->max ? format_amount(entry->max, unit).text : "-");
		if (listing->has_total)
			print_weight(out, &total, &entry->total, listing, unit);
		print_entry_name(out, entry);
	}
}

void print_text(FILE *out, const struct profile *profile, const struct listing *listing)
{
	const char *unit = profile_unit(profile);

	print_heading(out, profile);
	if (listing->is_exact)
		print_exact_rows(out, listing);
	else
		print_sampled_rows(out, profile, listing);
	if (listing->hidden && listing->is_tree)
		fprintf(out, "# %zu lighter branches are left out; see --threshold\n",
			listing->hidden);
	else if (listing->hidden)
		fprintf(out,
			"# %zu more rows hold %s of self; see kprof report's --limit and --threshold\n",
			listing->hidden, format_amount(listing->hidden_weight, unit).text);
}

static void print_growth(FILE *out, const struct change *change, int width)
{
	double old = change->amount[SIDE_OLD], new = change->amount[SIDE_NEW];

	if (old)
		fprintf(out, "%+*.1f%%", width - 1, 100 * (new - old) / old);
	else
		fprintf(out, "%*s", width, new ? "new" : "-");
}

static void print_change(FILE *out, const struct change *change, const char *unit)
{
	fprintf(out, "%5.1f%% %5.1f%% %+6.1f  %10s %10s ", change->share[SIDE_OLD],
		change->share[SIDE_NEW], change->share[SIDE_NEW] - change->share[SIDE_OLD],
		format_amount(change->amount[SIDE_OLD], unit).text,
		format_amount(change->amount[SIDE_NEW], unit).text);
	print_growth(out, change, 8);
	fprintf(out, "  %-7s  %s\n", verdict_names[change->verdict], change->name);
}

void print_comparison_text(FILE *out, const struct comparison *comparison, size_t limit)
{
	const char *amount = strcmp(comparison->unit, "ns") ? comparison->unit : "time";
	const struct comparison_rules *rules = &comparison->rules;
	size_t count = comparison->changes.end - 1;

	for (int side = 0; side < SIDES; side++) {
		fprintf(out, "%s: %u run(s), %" PRIu64 " observations; %s a run: %s",
			side_names[side], comparison->run_counts[side], comparison->counts[side],
			amount, format_amount(comparison->all.amount[side], comparison->unit).text);
		if (side == SIDE_NEW) {
			fputs(", ", out);
			print_growth(out, &comparison->all, 1);
		}
		fputc('\n', out);
	}
	print_notes(out, &comparison->notes);

	fprintf(out, "%6s %6s %6s  %10s %10s %8s  %-7s  %s\n", "old", "new", "points", "old", "new",
		amount, "verdict", group_names[rules->by]);
	for (size_t i = 1; i <= count && (!limit || i <= limit || i <= comparison->real); i++)
		print_change(out, &comparison->changes.at[i], comparison->unit);

	fprintf(out, "\n%zu of %zu changed in %s %s by more than noise (%g%% confidence).\n",
		comparison->real, count, rules->by_total ? "total" : "self",
		rules->by_amount ? amount : "share", 100 * (1 - rules->alpha));
	if (comparison->run_counts[SIDE_OLD] + comparison->run_counts[SIDE_NEW] > SIDES)
		return;
	if (comparison->is_exact)
		fputs("These times are exact, but runs differ by chance; give three a side to measure their spread.\n",
		      out);
	else
		fputs(comparison->resolution ?
			      "That takes each wait or allocation as chance; give three runs a side to measure their spread.\n" :
			      "That is sampling noise only; give several runs a side to count their spread.\n",
		      out);
}
