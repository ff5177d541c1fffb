/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_EVENT_OPTIONS_H
#define KPROF_EVENT_OPTIONS_H

#include <linux/cpumask.h>

#include "event.h"

#define KPROF_IDS_MAX 256

enum kprof_unwind {
	KPROF_UNWIND_AUTO,
	KPROF_UNWIND_KERNEL,
	KPROF_UNWIND_CHECK,
};

struct kprof_ids {
	unsigned int count;
	u32 ids[KPROF_IDS_MAX];
};

/* The options of one start command. Strings last only until the session has been made. */
struct kprof_options {
	struct kprof_event event;
	const char *event_name, *comm, *cgroup, *functions;
	u64 hz, period, divisor, depth, unwind, duration, memory, maxactive, min;
	bool hz_given, stacks, idle, irqtask, gated, timeline, allocs;
	struct kprof_ids pids, tids;
	struct cpumask cpus; /* empty for all */
	char text[]; /* all of them, as start takes them */
};

#endif
