/* SPDX-License-Identifier: GPL-2.0-only */
/* The timing profiles that the hooks of instrumented modules report to. */
#ifndef KPROF_EVENT_CALLS_LISTENERS_H
#define KPROF_EVENT_CALLS_LISTENERS_H

#include <linux/rculist.h>

#include "timing.h"

struct kprof_listeners {
	struct kprof_timing __rcu *quick; /* the only one, if it needs no test at each call */
	struct list_head all;
};

extern struct kprof_listeners kprof_attached;

void kprof_listeners_init(void);
void kprof_listeners_attach(struct kprof_timing *timing);
void kprof_listeners_detach(struct kprof_timing *timing);
void kprof_listeners_add(struct kprof_listeners *listeners, struct kprof_timing *timing);

static __always_inline struct kprof_timing *kprof_next_listener(struct kprof_listeners *listeners,
								struct list_head *after)
{
	return list_next_or_null_rcu(&listeners->all, after, struct kprof_timing, link);
}

/*
 * With preemption off. Visits none where RCU is not watching: a stop could not wait for a CPU that
 * is deep in idle, or going offline.
 */
#define kprof_for_each_listener(timing, listeners)                                            \
	for (timing = rcu_is_watching() ? kprof_next_listener(listeners, &(listeners)->all) : \
					  NULL;                                               \
	     timing; timing = kprof_next_listener(listeners, &timing->link))

#endif
