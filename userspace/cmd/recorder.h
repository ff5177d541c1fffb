/* SPDX-License-Identifier: GPL-2.0-only */
/* What record and time share: they differ only in their arguments and their summary. */
#ifndef KPROF_RECORDER_H
#define KPROF_RECORDER_H

#include "cmd/sampling.h"
#include "live/child.h"
#include "live/spool.h"
#include "output/destination.h"

enum {
	RECORD_FORMAT = SAMPLING_OWN,
	RECORD_OWN /* a command's own start here */
};

/* clang-format off */
#define RECORD_OPTIONS							\
	{ "output", required_argument, NULL, 'o' },			\
	{ "format", required_argument, NULL, RECORD_FORMAT },		\
	{ "quiet", no_argument, NULL, 'q' },				\
	SAMPLING_OPTIONS
/* clang-format on */

/* All zeroes is the default. */
struct recorder {
	struct sampling sampling;
	struct destination *destinations;
	size_t destination_count;
	const char *format;
	bool quiet, takes_stdout;
	bool table_is_result; /* it is whole then, and goes to standard output if that is free */
	char **command; /* or NULL */

	struct child child;
	bool follows_child;
	struct waiter waiter;
	struct instance *instance;
	struct spool *spool; /* with a timeline */
	const struct destination *spooled; /* the one that it writes, if any */
};

/* Takes one of the options above, and ends the program if it is wrong. */
void recorder_option(struct recorder *recorder, int option, char *value);

/* Records while @command runs, if that is not empty, and frees all. Returns the exit status. */
int recorder_run(struct recorder *recorder, char **command);

#endif
