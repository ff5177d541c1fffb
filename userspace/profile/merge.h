/* SPDX-License-Identifier: GPL-2.0-only */
/* What the reader hands to the merger. */
#ifndef KPROF_MERGE_H
#define KPROF_MERGE_H

#include "profile/profile.h"

struct record_span {
	uint32_t first, end;
};

/*
 * One recording. Its names and stacks are already in the shared profile, but its facts and rows
 * stay apart until all are read, since a later recording may replace it or change the unit.
 */
struct recording {
	const char *file;
	struct profile *facts; /* holds nothing else */
	uint32_t first_row, end_row;
	struct record_span extremes, steps, events, intervals;
	uint16_t slot;
};

/* Leaves it out of the merge. */
void recording_discard(struct recording *recording);

/* Makes one profile of recordings 1 to @end - 1. Returns 0, or -1 after a message. */
int merge_recordings(struct profile *profile, struct recording *recordings, uint32_t end,
		     bool keeps_time);

/* merge_intervals.c: discards what others hold too. Returns 0, or -1 after a message. */
int merge_intervals(struct profile *profile, struct recording *recordings, uint32_t end);

/* merge_calls.c: the first needs all recordings' facts, the second skips those without any. */
void merge_events(struct profile *profile, struct recording *recordings, uint32_t end);
void merge_spreads(struct profile *profile, const struct recording *recordings, uint32_t end);

/* Whether the two weigh the same thing, so that they can be added up or compared. */
bool profiles_are_alike(const struct profile *a, const struct profile *b);

#endif
