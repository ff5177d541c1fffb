// SPDX-License-Identifier: GPL-2.0-only
/* The part of a merge that is about timed calls. The tables only shrink, so it works in place. */
#include <inttypes.h>
#include <stdlib.h>

#include "profile/merge.h"

static uint32_t span_size(const struct record_span *span)
{
	return span->end - span->first;
}

/*
 * Reading takes events out of the kernel, so two timelines of one profile hold different ones,
 * unless they begin alike: then one is a copy of the other, or of its start.
 */
static void drop_copies(const struct profile *profile, struct recording *recordings, uint32_t end)
{
	uint32_t *longest = xcalloc(end, sizeof(*longest));
	struct strings beginnings;

	strings_init(&beginnings);
	for (uint32_t i = 1; i < end; i++) {
		const char *id = profile_text(recordings[i].facts, "profile");
		struct record_span *events = &recordings[i].events;
		uint32_t *best;

		if (!*id || !span_size(events))
			continue;
		best = &longest[strings_take(&beginnings,
					     xasprintf("%s %" PRIu64, id,
						       profile->events.at[events->first].ns))];
		if (*best && span_size(&recordings[*best].events) >= span_size(events)) {
			*events = (struct record_span){};
			continue;
		}
		if (*best)
			recordings[*best].events = (struct record_span){};
		*best = i;
	}
	strings_free(&beginnings);
	free(longest);
}

void merge_events(struct profile *profile, struct recording *recordings, uint32_t end)
{
	struct timeline_event *events = profile->events.at;
	uint32_t kept = 1;

	for (const struct recording *from = recordings + 1; from < recordings + end; from++) {
		uint64_t begin = profile_number(from->facts, "begin_ns");

		/* A time before 1970 would wrap, and end a call centuries after it began. */
		for (uint32_t i = from->events.first; i < from->events.end; i++)
			if (__builtin_add_overflow(begin, (int64_t)events[i].ns, &events[i].ns))
				events[i].ns = 0;
	}
	drop_copies(profile, recordings, end);
	for (const struct recording *from = recordings + 1; from < recordings + end; from++)
		for (uint32_t i = from->events.first; i < from->events.end; i++)
			events[kept++] = events[i];
	profile->events.end = kept;
}

static void join_extremes(struct profile *profile, struct extremes extremes)
{
	uint32_t place = table_intern(&profile->extremes.table, &extremes);

	extremes_add(&profile->extremes.at[place], &extremes);
}

static void join_step(struct profile *profile, struct step step)
{
	uint32_t known = profile->steps.end, place = table_intern(&profile->steps.table, &step);

	if (place < known)
		profile->steps.at[place].count = add_capped(profile->steps.at[place].count,
							    step.count);
}

void merge_spreads(struct profile *profile, const struct recording *recordings, uint32_t end)
{
	profile->extremes.end = 1;
	profile->steps.end = 1;
	for (const struct recording *from = recordings + 1; from < recordings + end; from++) {
		if (!from->facts)
			continue;
		for (uint32_t i = from->extremes.first; i < from->extremes.end; i++)
			join_extremes(profile, profile->extremes.at[i]);
		for (uint32_t i = from->steps.first; i < from->steps.end; i++)
			join_step(profile, profile->steps.at[i]);
	}
	table_drop_index(&profile->extremes.table);
	table_drop_index(&profile->steps.table);
}
