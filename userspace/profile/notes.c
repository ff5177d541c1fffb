// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "profile/profile.h"

static const struct {
	const char *fact;
	const char *text; /* follows the fact's number */
	double least_share; /* of all samples; a few of these are normal */
} losses[] = {
	{ "cut_off", "recording(s) cut off; only the whole chunks are counted", 0 },
	{ "dropped", "samples found no room and stand under [dropped]; raise memory=", 0 },
	{ "unlabelled", "samples lost labels such as task or CPU; raise memory=", 0 },
	{ "truncated", "samples have a stack that was cut short; raise depth=", 0 },
	{ "missed", "samples interrupted another and are not counted; lower hz=", 0 },
	{ "throttled", "times throttled, so weights stand for several samples; lower hz=", 0 },
	{ "blind", "samples fell due while another was held off; event=cycles sees there", 0.01 },
	{ "late", "samples came late and may blame the code that enabled interrupts", 0.05 },
	{ "unwind_differences", "stacks differed from the kernel's walk; use unwind=kernel", 0 },
};

/* The share of all kernel samples, and their number, from which a filter is worth a note. */
#define ELSEWHERE_LEAST_SHARE 0.25
#define ELSEWHERE_LEAST 20

static void note_elsewhere(const struct profile *profile, struct strings *notes)
{
	double elsewhere = profile_number(profile, "filtered_kernel");
	double all = elsewhere + profile_number(profile, "kernel") +
		     profile_number(profile, "blind");

	if (elsewhere >= ELSEWHERE_LEAST && elsewhere >= ELSEWHERE_LEAST_SHARE * all)
		strings_take(
			notes,
			xasprintf(
				"%.0f%% of kernel samples fell in other tasks; record -a takes those too",
				100 * elsewhere / all));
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
	for (size_t i = 0; i < ARRAY_SIZE(losses); i++) {
		uint64_t number = profile_number(profile, losses[i].fact);

		if (number > losses[i].least_share * samples)
			strings_take(notes, xasprintf("%" PRIu64 " %s", number, losses[i].text));
	}
	note_elsewhere(profile, notes);
}
