/* SPDX-License-Identifier: GPL-2.0-only */
/* What the live view shows, and how keys change that. */
#ifndef KPROF_VIEW_H
#define KPROF_VIEW_H

#include "profile/listing.h"

enum order {
	ORDER_SELF,
	ORDER_TOTAL,
	ORDER_NAME,
	ORDERS
};

/* All zeroes is the first view. */
struct view {
	struct profile *profile; /* NULL until the first interval is over */
	struct listing *listing; /* the rows; NULL with the profile */

	enum group_by by;
	enum order order;
	char search[64];
	char *callers_of; /* a function's name; NULL in the table */
	bool searching, paused, accumulates;

	uint32_t cursor, first_shown; /* among the rows, from 0 */
	char *picked; /* the row of the table that the user moved to, which the cursor follows */
};

/* Takes @profile over. */
void view_show(struct view *view, struct profile *profile);
void view_free(struct view *view);

/* Takes a key as curses numbers them; a page is @page rows. Returns false to quit. */
bool view_key(struct view *view, int key, int page);

static inline uint32_t view_rows(const struct view *view)
{
	return view->listing ? view->listing->end - 1 : 0;
}

#endif
