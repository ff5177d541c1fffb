// SPDX-License-Identifier: GPL-2.0-only
/* A listing for spreadsheets, after RFC 4180. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "profile/listing.h"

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

	fprintf(out, ",%" PRIu64 ",%.4f,%.4f,%.4f", tally->weight, share.value, share.low,
		share.high);
}

void print_csv(FILE *out, const struct profile *profile, const struct listing *listing)
{
	fprintf(out, "%s,unit,self,self_percent,self_low,self_high,", listing->kind);
	fprintf(out, "total,total_percent,total_low,total_high,%s\r\n",
		listing->is_tree ? "depth" : "count,max");
	for (const struct entry *entry = listing->at + 1; entry < listing->at + listing->end;
	     entry++) {
		print_name(out, entry->name);
		fputc(',', out);
		print_name(out, profile_unit(profile));
		print_weight(out, &entry->self, listing);
		print_weight(out, &entry->total, listing);
		if (listing->is_tree)
			fprintf(out, ",%" PRIu32 "\r\n", entry->depth);
		else
			fprintf(out, ",%" PRIu64 ",%" PRIu64 "\r\n", entry->self.count, entry->max);
	}
}
