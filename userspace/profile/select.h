/* SPDX-License-Identifier: GPL-2.0-only */
/* Narrowing a profile to some of its rows. */
#ifndef KPROF_SELECT_H
#define KPROF_SELECT_H

#include "profile/profile.h"

enum select_by {
	SELECT_TASK,
	SELECT_PID,
	SELECT_TID,
	SELECT_CGROUP,
	SELECT_CPU,
	SELECT_CONTEXT,
	SELECT_MODULE,
	SELECT_FUNCTION,
	SELECT_KINDS
};

struct criterion {
	enum select_by by;
	char *text;
	unsigned long first, last; /* for numbers and contexts */
};

/* A row has to meet one criterion of each kind that has any. All zeroes selects everything. */
struct selection {
	struct criterion *criteria;
	size_t count;
};

/* Adds the criteria in a list with commas. Returns 0, or -1 after a message. */
int selection_add(struct selection *selection, enum select_by by, const char *list);
void selection_free(struct selection *selection);

/* Removes the other rows, and records that in the facts "selection" and "unselected". */
void profile_select(struct profile *profile, const struct selection *selection);

/* select_calls.c, for select.c. */
enum row_fate {
	ROW_KEPT = 1,
	ROW_REMOVED = 2,
};

/* Keeps the extremes and steps of the symbols whose rows' @fates were all to be kept. */
void select_spreads(struct profile *profile, const uint8_t *fates);

/* Keeps the losses, and the calls whose first event meets the selection. */
void select_events(struct profile *profile,
		   bool (*meets)(const struct timeline_event *, const void *), const void *context);

#endif
