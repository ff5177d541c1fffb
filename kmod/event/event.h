/* SPDX-License-Identifier: GPL-2.0-only */
/* Sources of samples. A new one is one file, and one row in event.c. */
#ifndef KPROF_EVENT_EVENT_H
#define KPROF_EVENT_EVENT_H

#include <linux/seq_file.h>

#include "reply.h"

struct kprof_options;
struct kprof_profile;
struct kprof_profile_spec;
struct kprof_session;

/* Groups of options that only some sources take. */
enum kprof_takes {
	KPROF_TAKES_HZ = BIT(0),
	KPROF_TAKES_PERIOD = BIT(1),
	KPROF_TAKES_MIN = BIT(2),
	KPROF_TAKES_WALKS = BIT(3),
	KPROF_TAKES_CALLS = BIT(4),
};

/* The functions are optional. They are called in process context, one at a time for a session. */
struct kprof_source {
	const char *unit;
	const char *bias;
	unsigned int takes;
	bool hooked; /* always takes stacks, and leaves out its hook's frames */
	size_t size, cpu_size; /* of its state in a session, and on each CPU */

	/* Refuses what does not fit, and adds to @spec the memory that it will take. */
	int (*check)(struct kprof_session *session, const struct kprof_options *options,
		     struct kprof_profile_spec *spec, struct kprof_reply *reply);
	/* Once the profile exists. Like check(), changes nothing that a user can see. */
	int (*prepare)(struct kprof_session *session, const struct kprof_options *options,
		       struct kprof_reply *reply);
	/* Even if those two failed, or did not run. */
	void (*release)(struct kprof_session *session);

	int (*attach)(struct kprof_session *session, struct kprof_reply *reply);
	/* No sample arrives once this has returned. */
	void (*detach)(struct kprof_session *session);
	/* Under the CPU hotplug lock, on any CPU. */
	void (*cpu_start)(struct kprof_session *session, unsigned int cpu);
	void (*cpu_stop)(struct kprof_session *session, unsigned int cpu);
	/* Soon after those two, for what cannot be done under that lock. May also run in a worker. */
	int (*settle)(struct kprof_session *session, struct kprof_reply *reply);

	/* Last in a start, once the profile's clock runs. */
	int (*started)(struct kprof_session *session, struct kprof_reply *reply);

	/* While attached: brings the profile up to date with what is still under way. */
	void (*before_copy)(struct kprof_session *session);
	/* Until this, no weight moves from one counter to another. */
	void (*after_copy)(struct kprof_session *session);
	/* While attached: lets go of @closed, which the session has just replaced. */
	void (*rotated)(struct kprof_session *session, struct kprof_profile *closed);
};

struct kprof_event {
	char name[24];
	const struct kprof_source *source;
	const char *lacks; /* a config option, without which there is no source */
	u32 type; /* of a perf event */
	u64 config;
};

extern const struct kprof_source kprof_timer_source, kprof_tick_source, kprof_perf_source,
	kprof_offcpu_source, kprof_runq_source, kprof_lock_source, kprof_irqoff_source,
	kprof_alloc_source, kprof_inuse_source, kprof_calls_source;

int kprof_event_find(struct kprof_event *event, const char *name, struct kprof_reply *reply);
void kprof_events_list(struct seq_file *seq);

#endif
