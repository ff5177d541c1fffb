/* SPDX-License-Identifier: GPL-2.0-only */
/* Stretches of wall-clock time: those that recordings cover, and the one that a user asks for. */
#ifndef KPROF_PERIOD_H
#define KPROF_PERIOD_H

#include "util/table.h"
#include "util/util.h"

/* In ns since 1970. In what is asked for, 0 leaves that end open. */
struct period {
	uint64_t begin, end;
};

static inline bool period_is_set(const struct period *period)
{
	return period->begin || period->end;
}

/* The time that @covered has within @asked. */
uint64_t period_overlap(const struct period *asked, const struct period *covered);

/* Whether an interval belongs to @asked. It cannot be split, so it does unless it only grazes it. */
bool period_takes(const struct period *asked, const struct period *interval);

/* Makes @all, which starts as zeroes, cover @more too. */
void period_widen(struct period *all, const struct period *more);

/* A period in which something was recorded for @elapsed_ns, summed over hosts. */
struct slot {
	struct period period;
	uint64_t elapsed_ns;
};

struct slots {
	TABLE(struct slot);
};

/*
 * Gathers @parts into at most @most slots of one round length, in the order of time, and leaves out
 * empty ones. Adds those to the empty @slots, and returns each part's number there. The caller frees
 * that.
 */
uint32_t *slots_gather(struct slots *slots, const struct slots *parts, uint32_t most);

#endif
