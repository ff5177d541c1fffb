// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "profile/listing.h"

struct listing *listing_new(const struct profile *profile, enum group_by by)
{
	struct listing *listing = xcalloc(1, sizeof(*listing));

	TABLE_INIT(listing, 0);
	TABLE_INIT(&listing->times, 0);
	TABLE_INIT(&listing->steps, 0);
	strings_init(&listing->names);
	listing->is_exact = profile_is_timed(profile);
	listing->kind = group_names[by];
	listing->weighing = weighing_of(profile);
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		struct tally tally = row_tally(&profile->rows.at[i], &listing->weighing);

		tally_add(&listing->all, &tally);
	}
	return listing;
}

void listing_free(struct listing *listing)
{
	if (!listing)
		return;
	table_free(&listing->table);
	table_free(&listing->times.table);
	table_free(&listing->steps.table);
	strings_free(&listing->names);
	free(listing);
}

static int compare_entries(const void *first, const void *second, void *by_total)
{
	const struct entry *a = first, *b = second;
	int self = COMPARE(b->self.weight, a->self.weight);
	int total = COMPARE(b->total.weight, a->total.weight);

	return (*(bool *)by_total ? total ?: self : self ?: total) ?: strcmp(a->name, b->name);
}

void listing_sort(struct listing *listing, bool by_total)
{
	qsort_r(listing->at + 1, listing->end - 1, sizeof(*listing->at), compare_entries,
		&by_total);
}

void listing_trim(struct listing *listing, bool by_total, double percent, size_t limit)
{
	for (; listing->end > 1; listing->end--) {
		const struct entry *last = &listing->at[listing->end - 1];
		uint64_t weight = by_total ? last->total.weight : last->self.weight;

		if ((!limit || listing->end - 1 <= limit) &&
		    100.0 * weight >= percent * listing->all.weight)
			break;
		listing->hidden++;
		listing->hidden_weight += last->self.weight;
	}
}
