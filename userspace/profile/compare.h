/* SPDX-License-Identifier: GPL-2.0-only */
/* What changed between two sets of runs. Documentation/analysis.md outlines the method. */
#ifndef KPROF_COMPARE_H
#define KPROF_COMPARE_H

#include "profile/listing.h"

enum side {
	SIDE_OLD,
	SIDE_NEW,
	SIDES
};

extern const char *const side_names[SIDES];

enum verdict {
	VERDICT_NOISE,
	VERDICT_MORE,
	VERDICT_LESS,
};

extern const char *const verdict_names[];

struct change {
	const char *name; /* safe to show */
	double share[SIDES]; /* in percent */
	double amount[SIDES]; /* the mean of a run, in the comparison's unit */
	double points; /* the judged change, in percent of the total */
	double p; /* corrected for the number of entries */
	enum verdict verdict;
};

struct comparison_rules {
	enum group_by by;
	bool by_total; /* count callees too */
	bool by_amount; /* judge the amount, not the share */
	double alpha; /* the accepted chance that any verdict is false */
};

struct comparison {
	struct comparison_rules rules;

	TABLE(struct change) changes; /* real ones first, then by size */
	struct change all;
	bool is_exact; /* the runs were timed, not sampled */
	size_t real; /* changes that are not noise */
	const char *unit;
	unsigned int run_counts[SIDES];
	uint64_t counts[SIDES]; /* observations */
	struct strings notes;

	/* private */
	struct profile *kind; /* the first run's event and unit */
	double resolution; /* the coarsest of any run; 0 unless observations are uneven */
	struct strings names, intervals;

	TABLE(struct run) runs;
	TABLE(struct observation) observations;
};

struct comparison *comparison_new(const struct comparison_rules *rules);
void comparison_free(struct comparison *comparison);

/* Keeps no reference to @profile. Returns 0, or -1 after a message about @file. */
int comparison_add_run(struct comparison *comparison, enum side side, const struct profile *profile,
		       const char *file);

/* Fills in the changes, once each side has a run. */
void comparison_judge(struct comparison *comparison);

#endif
