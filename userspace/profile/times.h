/* SPDX-License-Identifier: GPL-2.0-only */
/* The exact figures of timed calls. */
#ifndef KPROF_TIMES_H
#define KPROF_TIMES_H

#include "profile/profile.h"

/* The columns of showtimes, in its order, and then the calls that are open. */
enum figure {
	FIGURE_CALLS,
	FIGURE_TOTAL,
	FIGURE_SELF,
	FIGURE_SLEEP,
	FIGURE_MEAN,
	FIGURE_MIN,
	FIGURE_MAX,
	FIGURE_P50,
	FIGURE_P99,
	FIGURE_STACK_MIN,
	FIGURE_STACK_MAX,
	FIGURE_ALLOCATED,
	FIGURE_FREED,
	FIGURE_OPEN,
	FIGURES
};

/* The minimum, percentiles and stack use of a function of which a selection kept only a part. */
#define FIGURE_UNKNOWN UINT64_MAX

extern const char *const figure_names[FIGURES];

/* Of a function or a call path. */
struct times {
	uint64_t figures[FIGURES];
	uint32_t first_step, end_step; /* a function's histogram, in its listing's steps */
};

/* The calls of some rows. */
struct call_tally {
	uint64_t count, max;
	struct call_sums sums;
};

/* For each of @paths, the calls that ended there. The caller frees the array. */
struct paths;
struct call_tally *tally_calls(const struct profile *profile, const struct paths *paths);

/* Has the calls, their mean and their maximum. */
struct times times_of_tally(const struct call_tally *tally);

#endif
