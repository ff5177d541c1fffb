/* SPDX-License-Identifier: GPL-2.0-only */
/* All that reports know about particular events. */
#ifndef KPROF_EVENT_H
#define KPROF_EVENT_H

#include "profile/profile.h"

struct event {
	const char *name;
	const char *counted; /* what a row's count counts */
	const char *max_title; /* NULL if count and max add nothing to the weight */
	bool is_uneven; /* observations differ in weight without bound, up to their row's max */
	bool counts_filtered; /* the fact "filtered" can be compared with the profile's count */
	const char *if_empty; /* the likely cause, and the remedy */
};

/* An event that is not known is taken to be sampled. */
const struct event *event_of(const struct profile *profile);

/* The weight of one sample, where the event takes samples besides or in place of exact figures. */
double event_resolution(const struct profile *profile);

/* For each stack, the symbol of its outermost marker such as [mutex], or 0. The caller frees it. */
uint32_t *event_kinds(const struct profile *profile);

#endif
