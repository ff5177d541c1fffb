/* SPDX-License-Identifier: GPL-2.0-only */
/* How sure a figure is. Documentation/analysis.md outlines the methods. */
#ifndef KPROF_STATS_H
#define KPROF_STATS_H

#include "profile/profile.h"

/* A sum of observations. */
struct tally {
	uint64_t weight, count;
	double squares; /* of each observation's weight: the variance of @weight */
};

static inline void tally_add(struct tally *sum, const struct tally *part)
{
	sum->weight += part->weight;
	sum->count += part->count;
	sum->squares += part->squares;
}

/* What is known of the single observations in a profile's rows. */
struct weighing {
	bool is_uneven; /* as in struct event */
	uint64_t period; /* if they are uneven, the least that one weighs */
};

struct weighing weighing_of(const struct profile *profile);

/*
 * A row's observations are taken to be equally heavy. If they are uneven, its weight is taken to
 * consist of the largest that it can hold, which is the most variance that it can have.
 */
static inline struct tally row_tally(const struct row *row, const struct weighing *weighing)
{
	uint64_t largest = row->max > weighing->period ? row->max : weighing->period;
	double grain = (double)row->weight / (row->count ?: 1);

	if (weighing->is_uneven && largest > grain)
		grain = largest < row->weight ? largest : row->weight;
	return (struct tally){ row->weight, row->count, row->weight * grain };
}

/* The weight that one independent observation stands for. */
double tally_grain(const struct tally *tally);

/* In percent, with its 95% interval. */
struct share {
	double value, low, high;
};

struct share tally_share(const struct tally *part, const struct tally *all);

/* The chance that Student's t is further from 0 than @t. */
double student_tails(double t, double degrees);

#endif
