// SPDX-License-Identifier: GPL-2.0-only
/* A listing for spreadsheets, after RFC 4180. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "profile/listing.h"
#include "profile/timeline.h"

static void print_name(FILE *out, const char *name)
{
	char first = name[strspn(name, " ")];

	fputc('"', out);
	/* A spreadsheet would run these as formulas, quoted or not. */
	if (first && strchr("=+-@", first))
		fputc('\'', out);
	for (; *name; name++) {
		if (*name == '"')
			fputc('"', out);
		fputc(*name, out);
	}
	fputc('"', out);
}

static void print_weight(FILE *out, const struct tally *tally, const struct listing *listing)
{
	struct share share = tally_share(tally, &listing->all);

	fprintf(out, ",%" PRIu64 ",%.4f", tally->weight, share.value);
	if (listing->is_exact)
		fputs(",,", out);
	else
		fprintf(out, ",%.4f,%.4f", share.low, share.high);
}

/* Without @entry, the titles. */
static void end_with_figures(FILE *out, const struct listing *listing, const struct entry *entry)
{
	for (int i = 0; listing->figures >> i; i++) {
		if (!(listing->figures & BIT(i)))
			continue;
		fputc(',', out);
		if (!entry)
			fputs(figure_names[i], out);
		else if (entry_figure(listing, entry, i) != FIGURE_UNKNOWN)
			fprintf(out, "%" PRIu64, entry_figure(listing, entry, i));
	}
	fputs("\r\n", out);
}

void print_slowest_csv(FILE *out, const struct profile *profile, const struct slowest *slowest)
{
	fputs("function,length_ns,began_ns,cpu,task,site\r\n", out);
	for (const struct call *call = slowest->at + 1; call < slowest->at + slowest->end; call++) {
		struct call_names names;

		call_names_init(&names, profile, call);
		print_name(out, names.function);
		fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%u,", call->end - call->begin,
			call->begin - slowest->origin, call->enter->cpu);
		print_name(out, names.task);
		fputc(',', out);
		print_name(out, names.site);
		fputs("\r\n", out);
		call_names_free(&names);
	}
}

void print_csv(FILE *out, const struct profile *profile, const struct listing *listing)
{
	fprintf(out, "%s,unit,self,self_percent,self_low,self_high,", listing->kind);
	fprintf(out, "total,total_percent,total_low,total_high,%s",
		listing->is_tree ? "depth" : "count,max");
	end_with_figures(out, listing, NULL);
	for (const struct entry *entry = listing->at + 1; entry < listing->at + listing->end;
	     entry++) {
		print_name(out, entry->name);
		fputc(',', out);
		print_name(out, profile_unit(profile));
		print_weight(out, &entry->self, listing);
		print_weight(out, &entry->total, listing);
		if (listing->is_tree)
			fprintf(out, ",%" PRIu32, entry->depth);
		else
			fprintf(out, ",%" PRIu64 ",%" PRIu64, entry->self.count, entry->max);
		end_with_figures(out, listing, entry);
	}
}
