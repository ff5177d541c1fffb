// SPDX-License-Identifier: GPL-2.0-only
/* Timed calls for people: the table of showtimes, shares without intervals, and the slowest single calls. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/output.h"
#include "profile/listing.h"
#include "profile/timeline.h"

/* Those of showtimes. Open calls have lines of their own. */
static const int widths[FIGURE_OPEN] = { 9, 12, 12, 12, 10, 10, 10, 10, 10, 9, 9, 12, 12 };

static void print_figures(FILE *out, const struct listing *listing, const struct entry *entry)
{
	for (int i = 0; i < FIGURE_OPEN; i++) {
		uint64_t value = entry_figure(listing, entry, i);

		if (!(listing->figures & BIT(i)))
			continue;
		if (value == FIGURE_UNKNOWN)
			fprintf(out, "%*s ", widths[i], "-");
		else
			fprintf(out, "%*" PRIu64 " ", widths[i], value);
	}
	print_entry_name(out, entry);
}

static void print_times(FILE *out, const struct listing *listing)
{
	const struct entry *entry, *end = listing->at + listing->end;

	for (int i = 0; i < FIGURE_OPEN; i++)
		if (listing->figures & BIT(i))
			fprintf(out, "%*s ", widths[i], figure_names[i]);
	fprintf(out, "%s\n", listing->kind);
	for (entry = listing->at + 1; entry < end; entry++)
		print_figures(out, listing, entry);
	for (entry = listing->at + 1; entry < end; entry++)
		if (entry_figure(listing, entry, FIGURE_OPEN))
			fprintf(out, "# %" PRIu64 " open in %s\n",
				entry_figure(listing, entry, FIGURE_OPEN), entry->name);
}

static void print_share(FILE *out, const struct tally *tally, const struct listing *listing)
{
	fprintf(out, "%10s %5.1f%%  ", format_amount(tally->weight, "ns").text,
		tally_share(tally, &listing->all).value);
}

static void print_shares(FILE *out, const struct listing *listing)
{
	fprintf(out, "%10s %6s  ", "self", "share");
	if (listing->has_total)
		fprintf(out, "%10s %6s  ", "total", "share");
	if (listing->figures)
		fprintf(out, "%9s %10s %10s  ", "calls", "mean", "max");
	fprintf(out, "%s\n", listing->kind);
	for (const struct entry *entry = listing->at + 1; entry < listing->at + listing->end;
	     entry++) {
		print_share(out, &entry->self, listing);
		if (listing->has_total)
			print_share(out, &entry->total, listing);
		if (listing->figures)
			fprintf(out, "%9" PRIu64 " %10s %10s  ",
				entry_figure(listing, entry, FIGURE_CALLS),
				format_amount(entry_figure(listing, entry, FIGURE_MEAN), "ns").text,
				format_amount(entry_figure(listing, entry, FIGURE_MAX), "ns").text);
		print_entry_name(out, entry);
	}
}

void print_exact_rows(FILE *out, const struct listing *listing)
{
	if (listing->figures && !listing->is_tree)
		print_times(out, listing);
	else
		print_shares(out, listing);
}

void print_slowest_text(FILE *out, const struct profile *profile, const struct slowest *slowest)
{
	print_heading(out, profile);
	fprintf(out, "%10s %12s %4s  %-22s %-32s %s\n", "length", "began", "cpu", "task",
		"function", "called from");
	for (const struct call *call = slowest->at + 1; call < slowest->at + slowest->end; call++) {
		struct call_names names;

		call_names_init(&names, profile, call);
		fprintf(out, "%10s %10.6f s %4u  %-22s %-32s %s\n",
			format_amount(call->end - call->begin, "ns").text,
			(double)(call->begin - slowest->origin) / NSEC_PER_SEC, call->enter->cpu,
			names.task, names.function, names.site);
		call_names_free(&names);
	}
	if (slowest->whole >= slowest->end)
		fprintf(out, "# %" PRIu64 " more calls were no slower; see --limit\n",
			slowest->whole - (slowest->end - 1));
	if (slowest->partial)
		fprintf(out, "# %" PRIu64 " calls lack their enter or leave, and are left out\n",
			slowest->partial);
}
