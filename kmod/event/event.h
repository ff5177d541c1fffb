/* SPDX-License-Identifier: GPL-2.0-only */
/* Sources of samples. A new one is one file, and one row in event.c. */
#ifndef KPROF_EVENT_EVENT_H
#define KPROF_EVENT_EVENT_H

#include <linux/seq_file.h>

#include "options.h"
#include "reply.h"

struct kprof_session;

/* Only check() is required. All are called in process context. */
struct kprof_source {
	const char *unit;
	const char *bias;
	size_t cpu_size; /* of the session's state for each CPU */
	/* Refuses options that do not fit, or a kernel that lacks something. Changes nothing. */
	int (*check)(struct kprof_session *session, const struct kprof_options *options,
		     struct kprof_reply *reply);
	/* No sample arrives once detach() has returned. */
	int (*attach)(struct kprof_session *session, struct kprof_reply *reply);
	void (*detach)(struct kprof_session *session);
	/* Under the CPU hotplug lock, on any CPU. */
	void (*cpu_start)(struct kprof_session *session, unsigned int cpu);
	void (*cpu_stop)(struct kprof_session *session, unsigned int cpu);
	/* Soon after those two, for what cannot be done under that lock. */
	int (*settle)(struct kprof_session *session, struct kprof_reply *reply);
};

struct kprof_event {
	char name[24];
	const struct kprof_source *source;
	u32 type; /* of a perf event */
	u64 config;
};

extern const struct kprof_source kprof_timer_source, kprof_tick_source, kprof_perf_source;

int kprof_event_find(struct kprof_event *event, const char *name, struct kprof_reply *reply);
void kprof_events_list(struct seq_file *seq);

#endif
