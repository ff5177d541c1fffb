// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "profile/event.h"
#include "profile/wall.h"

static const struct event events[] = {
	{ "offcpu", "waits", "longest", true, false, "nothing blocked; record for longer" },
	{ "runq", "waits", "longest", true, false, "nothing waited for a CPU; record for longer" },
	{ "lock", "waits", "longest", true, true,
	  "no lock was contended; record under more load, or try -a" },
	{ "irqoff", "samples", "longest", false, true,
	  "no sample found interrupts off; record for longer, raise -F, or try -a" },
	{ "alloc", "allocations", "largest", true, true,
	  "no allocation was sampled; take all with -c 1, or try -a" },
	{ "inuse", "allocations", "largest", true, false,
	  "all that was sampled has been freed; take every allocation with -c 1" },
	{ "calls", "calls", NULL, false, false,
	  "no timed call returned; name functions that run, or try -a for other tasks' calls" },
	{ WALL_EVENT, "observations", "longest", true, false, "no task matched; try -a" },
};

static const struct event sampled = {
	.counted = "observations",
	.if_empty =
		"nothing that was sampled ran long enough; record for longer, raise -F, or try -a",
};

const struct event *event_of(const struct profile *profile)
{
	const char *name = profile_event(profile);

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (!strcmp(name, events[i].name))
			return &events[i];
	return &sampled;
}

double event_resolution(const struct profile *profile)
{
	uint64_t hz = profile_number(profile, "hz");

	return hz ? (double)NSEC_PER_SEC / hz : profile_number(profile, "period") ?: 1;
}

static bool is_kind(const char *marker)
{
	static const char *const kinds[] = {
		"[interruptible]", "[uninterruptible]", "[woken]", "[preempted]",
		"[spinlock]",	   "[rwlock]",		"[mutex]", "[rtmutex]",
		"[rwsem]",	   "[semaphore]",	"[slab]",  "[pages]",
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcmp(marker, kinds[i]))
			return true;
	return wall_state_of(marker);
}

uint32_t *event_kinds(const struct profile *profile)
{
	uint32_t *kinds = xcalloc(profile->stacks.end, sizeof(*kinds));

	for (uint32_t i = 1; i < profile->stacks.end; i++) {
		uint32_t number = profile_frame_symbol(profile, profile->stacks.at[i].frame);
		const struct symbol *symbol = &profile->symbols.at[number];

		kinds[i] = kinds[profile->stacks.at[i].parent];
		if (!kinds[i] && !symbol->module_name &&
		    is_kind(profile_string(profile, symbol->name)))
			kinds[i] = number;
	}
	return kinds;
}
