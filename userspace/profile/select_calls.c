// SPDX-License-Identifier: GPL-2.0-only
/* Narrows what a profile knows of timed calls beyond its rows. */
#include <stdlib.h>

#include "profile/select.h"
#include "profile/timeline.h"

void select_spreads(struct profile *profile, const uint8_t *fates)
{
	uint32_t kept = 1;

	for (uint32_t i = 1; i < profile->extremes.end; i++)
		if (fates[profile_frame_symbol(profile, profile->extremes.at[i].frame)] == ROW_KEPT)
			profile->extremes.at[kept++] = profile->extremes.at[i];
	profile->extremes.end = kept;
	kept = 1;
	for (uint32_t i = 1; i < profile->steps.end; i++)
		if (fates[profile_frame_symbol(profile, profile->steps.at[i].frame)] == ROW_KEPT)
			profile->steps.at[kept++] = profile->steps.at[i];
	profile->steps.end = kept;
}

struct sieve {
	const struct timeline_event *events;
	bool (*meets)(const struct timeline_event *event, const void *context);
	const void *context;
	bool *wanted; /* for each event */
};

/* Both events of a call share a fate, or the halves of different calls would pair up. */
static void judge_call(const struct call *call, void *context)
{
	const struct timeline_event *event = call_event(call);
	struct sieve *sieve = context;

	if (event->kind != KPROF_EVENT_LOST && !sieve->meets(event, sieve->context))
		return;
	sieve->wanted[event - sieve->events] = true;
	if (call->leave)
		sieve->wanted[call->leave - sieve->events] = true;
}

void select_events(struct profile *profile,
		   bool (*meets)(const struct timeline_event *, const void *), const void *context)
{
	struct sieve sieve = { profile->events.at, meets, context,
			       xcalloc(profile->events.end, sizeof(bool)) };
	uint32_t kept = 1;

	timeline_walk(profile, judge_call, &sieve);
	for (uint32_t i = 1; i < profile->events.end; i++)
		if (sieve.wanted[i])
			profile->events.at[kept++] = profile->events.at[i];
	profile->events.end = kept;
	free(sieve.wanted);
}
