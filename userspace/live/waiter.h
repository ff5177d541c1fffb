/* SPDX-License-Identifier: GPL-2.0-only */
/* Sleeps until something ends a live profile, or needs attention while it runs. */
#ifndef KPROF_WAITER_H
#define KPROF_WAITER_H

#include <poll.h>
#include <sys/types.h>

#include "util/table.h"
#include "util/util.h"

enum wake {
	WAKE_TICK,
	WAKE_INPUT, /* or a signal that has a handler, such as a new window size */
	/* From here on the profile should end. */
	WAKE_SIGNAL,
	WAKE_DEADLINE,
	WAKE_TASKS_ENDED,
};

struct waiter {
	/* The caller sets these. */
	int input; /* a descriptor, or -1 */
	uint64_t deadline, tick; /* as now_ns(), or 0; each is cleared when it comes */

	int signal; /* the last one that came, or 0 */
	bool signal_from_terminal; /* and so it reached the whole process group */

	TABLE(struct pollfd) polled;
	TABLE(pid_t) unpolled; /* tasks for which the kernel gives no pidfd */
	size_t tasks, tasks_ended;
};

uint64_t now_ns(void);

/* From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE do not end the program. */
void waiter_init(struct waiter *waiter);
void waiter_free(struct waiter *waiter);

/* WAKE_TASKS_ENDED comes when all tasks that were added have ended. */
void waiter_add_task(struct waiter *waiter, pid_t id, bool is_thread);

enum wake waiter_wait(struct waiter *waiter);

#endif
