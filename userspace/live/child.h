/* SPDX-License-Identifier: GPL-2.0-only */
/* The command that is profiled. It has a pid before it runs, so that a filter can name it. */
#ifndef KPROF_CHILD_H
#define KPROF_CHILD_H

#include <sys/types.h>

#include "util/util.h"

struct child {
	const char *name;
	pid_t pid;
	int gate;
};

/* With @spare_stdout its output goes to standard error. Call this before blocking signals. */
void child_prepare(struct child *child, char *const *argv, bool spare_stdout);

/* Returns 0 once it runs, or -1 after a message. */
int child_release(struct child *child);

/* Returns its status as a shell would. One that was never released ends without running. */
int child_finish(struct child *child);

#endif
