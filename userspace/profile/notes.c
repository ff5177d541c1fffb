// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "profile/event.h"

/* These follow the notes of the module's own reports. */
static const struct {
	const char *fact;
	const char *text; /* follows the fact's number */
	double least_share; /* of all samples; a few of these are normal */
} losses[] = {
	{ "cut_off", "recording(s) cut off; only the whole chunks are counted", 0 },
	{ "unreadable", "file(s) could not be read, and are left out", 0 },
	{ "unsaved", "interval(s) before or among these are missing; watch could not save them",
	  0 },
	{ "dropped", "samples found no room and stand under [dropped]; raise memory=", 0 },
	{ "unlabelled", "samples lost labels such as task or CPU; raise memory=", 0 },
	{ "truncated",
	  "samples have a [truncated] stack; raise depth=, unless the unwinder lost its way", 0 },
	{ "missed", "were missed and are in no row; raise memory=, or maxactive= if it is given",
	  0 },
	{ "short", "waits were shorter than min= and are left out", 0 },
	{ "blind", "samples are [blind]: interrupts were off, or the hypervisor had the CPU",
	  0.01 },
	{ "late", "samples came late and may blame the code that enabled interrupts", 0.01 },
	{ "open", "calls had not returned, and are not counted", 0 },
	{ "unbalanced", "scopes were unbalanced, or began before the start", 0 },
	{ "timeline_lost", "timeline events were lost; raise memory= or min=", 0 },
	{ "untimed_functions", "functions that match cannot be timed safely", 0 },
	{ "unwind_differences", "stacks differed from the kernel's walk; use unwind=kernel", 0 },
};

static void note_throttling(const struct profile *profile, struct strings *notes)
{
	uint64_t number = profile_number(profile, "throttled");
	const char *text =
		"samples were throttled, and the rest weighted to match; lower hz= or depth=";

	if (!strcmp(profile_unit(profile), "events"))
		text = "times throttled, and perf did not count meanwhile; lower the rate or raise kernel.perf_event_max_sample_rate";
	if (number)
		strings_take(notes, xasprintf("%" PRIu64 " %s", number, text));
}

/* The share of all kernel samples, and their number, from which a filter is worth a note. */
#define ELSEWHERE_LEAST_SHARE 0.25
#define ELSEWHERE_LEAST 20

/* That other tasks sleep, wait for a CPU or free their memory says nothing about these. */
static void note_elsewhere(const struct profile *profile, struct strings *notes)
{
	const struct event *event = event_of(profile);
	double here = profile_number(profile, "kernel") + profile_number(profile, "blind");
	double elsewhere = profile_number(profile, "filtered_kernel");

	if (event->max_title) {
		here = profile->count;
		elsewhere = event->counts_filtered && !*profile_text(profile, "selection") ?
				    profile_number(profile, "filtered") :
				    0;
	}
	if (elsewhere < ELSEWHERE_LEAST || elsewhere < ELSEWHERE_LEAST_SHARE * (here + elsewhere))
		return;
	strings_take(notes, xasprintf("%.0f%% of %s fell in other tasks; record -a takes those too",
				      100 * elsewhere / (here + elsewhere),
				      event->max_title ? event->counted : "kernel samples"));
}

void profile_notes(const struct profile *profile, struct strings *notes)
{
	char *selection = escape(profile_text(profile, "selection"), "");
	uint64_t samples = profile_number(profile, "samples");

	if (*selection)
		strings_take(notes, xasprintf("only %s; that leaves out %" PRIu64 " %s", selection,
					      profile_number(profile, "unselected"),
					      profile_unit(profile)));
	free(selection);
	if (*profile_text(profile, "bias"))
		strings_take(notes, escape(profile_text(profile, "bias"), ""));
	for (size_t i = 0; i < ARRAY_SIZE(losses); i++) {
		uint64_t number = profile_number(profile, losses[i].fact);

		if (number > losses[i].least_share * samples)
			strings_take(notes, xasprintf("%" PRIu64 " %s", number, losses[i].text));
	}
	note_throttling(profile, notes);
	note_elsewhere(profile, notes);
}
