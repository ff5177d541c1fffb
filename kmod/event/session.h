/* SPDX-License-Identifier: GPL-2.0-only */
/* One start command: an event, its filter, and the profile that they feed. */
#ifndef KPROF_EVENT_SESSION_H
#define KPROF_EVENT_SESSION_H

#include <linux/hrtimer.h>

#include "event.h"
#include "filter.h"
#include "gate.h"
#include "store/profile.h"

enum kprof_unwinder {
	KPROF_UNWINDER_NONE,
	KPROF_UNWINDER_KERNEL,
	KPROF_UNWINDER_CACHED,
	KPROF_UNWINDER_CHECK,
};

struct kprof_session {
	/* For the sample path. */
	struct kprof_profile __rcu *profile;
	bool selective; /* there is a filter or a gate, or the duration is over */
	bool expired;
	bool idle, irqtask, counts_samples;
	enum kprof_unwinder unwinder;
	unsigned int depth;
	struct kprof_scratch __percpu *scratch;
	struct kprof_viewpoint viewpoint;
	struct kprof_filter filter;
	struct kprof_gate gate;

	/* For the source. */
	struct kprof_event event;
	unsigned int hz;
	u64 period, min;
	void *source_state;
	void __percpu *source_cpu;
	struct cpumask cpus;

	/* The caller serialises these. */
	bool running;
	u64 duration, time_left;
	ktime_t deadline;
	struct hrtimer expiry;
	struct work_struct *on_expiry;

	/* Under the lock of the list of running sessions. */
	struct list_head link;
	struct cpumask started_cpus;
	struct work_struct settle_work;
};

/* Drained when the module goes. */
extern struct workqueue_struct *kprof_workqueue;

int kprof_sessions_init(void);
void kprof_sessions_exit(void);

struct kprof_session *kprof_session_new(const struct kprof_options *options,
					struct kprof_reply *reply);
void kprof_session_free(struct kprof_session *session);
int kprof_session_start(struct kprof_session *session, struct work_struct *on_expiry,
			struct kprof_reply *reply);
void kprof_session_stop(struct kprof_session *session);
void kprof_session_before_copy(struct kprof_session *session);
void kprof_session_after_copy(struct kprof_session *session);
struct kprof_profile *kprof_session_rotate(struct kprof_session *session);

/* For the one who serialises calls on @session. */
static inline struct kprof_profile *kprof_session_profile(struct kprof_session *session)
{
	return rcu_dereference_protected(session->profile, true);
}

#endif
