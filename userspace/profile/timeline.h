/* SPDX-License-Identifier: GPL-2.0-only */
/* Pairs a timeline's events into calls, on tracks where they nest. */
#ifndef KPROF_TIMELINE_H
#define KPROF_TIMELINE_H

#include "profile/profile.h"

/*
 * A stretch of one track: a thread, one interrupt context of one CPU, or the losses of one CPU.
 * Where an event is missing, the call reaches only as far as its track is known.
 */
struct call {
	const struct timeline_event *enter, *leave; /* one may be NULL; a loss has only a leave */
	uint64_t begin, end;
	uint32_t track; /* numbered from 1, without gaps */
};

/* The event that says which function, task and CPU a call belongs to. */
static inline const struct timeline_event *call_event(const struct call *call)
{
	return call->enter ?: call->leave;
}

/* Of a call with both events, in a profile with allocations: bytes, callees included. */
static inline uint64_t call_allocated(const struct call *call)
{
	return call->leave->value - MIN(call->enter->value, call->leave->value);
}

/* Visits each call and each loss once, callees before their callers. */
void timeline_walk(const struct profile *profile, void (*visit)(const struct call *, void *),
		   void *context);

/* Whether there are events. If not, it tells the user how to get some. */
bool timeline_require(const struct profile *profile);

struct slowest {
	TABLE(struct call); /* the slowest first */
	uint64_t whole, partial; /* calls with both events, and the others, which are left out */
	uint64_t origin; /* the time of the first event */
};

/* Finds the @limit slowest calls, or with 0 all. The caller frees the table. */
void timeline_slowest(const struct profile *profile, size_t limit, struct slowest *slowest);

uint64_t timeline_origin(const struct profile *profile);

/* "dd 41", or "[softirq] CPU 2". Safe to show; the caller frees it. */
char *event_actor_name(const struct profile *profile, const struct timeline_event *event);

/* "mod.fn+0x1c", or after debuginfo_place_site() "mod.fn file.c:12". Likewise. */
char *site_name(const struct profile *profile, uint32_t site);

/* All three names of a call that has its enter. */
struct call_names {
	char *function, *task, *site;
};

void call_names_init(struct call_names *names, const struct profile *profile,
		     const struct call *call);
void call_names_free(struct call_names *names);

#endif
