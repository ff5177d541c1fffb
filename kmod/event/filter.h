/* SPDX-License-Identifier: GPL-2.0-only */
/* Which tasks count. pid= and tid= add up; each other filter narrows. */
#ifndef KPROF_EVENT_FILTER_H
#define KPROF_EVENT_FILTER_H

#include <linux/sched.h>

#include "options.h"
#include "reply.h"
#include "store/cgroups.h"

struct kprof_processes {
	struct work_struct freeing;
	unsigned long tgids[];
};

struct kprof_filter {
	bool active;
	struct kprof_processes *processes;
	const unsigned long *required; /* its bits, if no other task can pass */
	u64 followed_until;
	struct pid **threads;
	unsigned int thread_count;
	char *comm;
	struct cgroup *cgroup;
	const struct cpumask *cpus; /* for sources that are not started CPU by CPU */
};

int kprof_filter_init(struct kprof_filter *filter, const struct kprof_options *options,
		      struct kprof_reply *reply);
void kprof_filter_destroy(struct kprof_filter *filter);
size_t kprof_filter_bytes(const struct kprof_filter *filter);
int kprof_filter_attach(struct kprof_filter *filter, struct kprof_reply *reply);
void kprof_filter_detach(struct kprof_filter *filter);

/* Both are for any context with preemption off. */
bool kprof_filter_passes(const struct kprof_filter *filter, struct task_struct *task);

static __always_inline bool kprof_filter_rejects_quickly(const struct kprof_filter *filter,
							 struct task_struct *task)
{
	return filter->required && !test_bit(task->tgid, filter->required);
}

#endif
