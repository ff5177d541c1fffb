/* SPDX-License-Identifier: GPL-2.0-only */
/* Who was running: each distinct task name, pid, tid and cgroup, stored once. */
#ifndef KPROF_STORE_TASKS_H
#define KPROF_STORE_TASKS_H

#include <linux/cgroup.h>
#include <linux/sched.h>

#include "table.h"

/* The key of an entry. Its value points to the cgroup's path. */
union kprof_task_key {
	struct {
		char comm[TASK_COMM_LEN];
		u32 pid, tid;
		u64 cgroup_id;
	};
	u64 words[(TASK_COMM_LEN + 16) / 8];
};

/* Whose numbers and paths the labels are. The caller holds the references. */
struct kprof_viewpoint {
	struct pid_namespace *pid_ns;
	struct cgroup *cgroup_root;
};

struct kprof_tasks {
	struct kprof_table tasks, cgroups;
};

struct kprof_entry *kprof_tasks_add(struct kprof_tasks *tasks, const struct kprof_lookup *lookup,
				    const struct kprof_viewpoint *viewpoint,
				    struct kprof_pool *pool, unsigned long ceiling);

static __always_inline void kprof_task_key_of_current(union kprof_task_key *key,
						      const struct kprof_viewpoint *viewpoint)
{
	struct task_struct *task = current;

	memcpy(key->comm, task->comm, sizeof(key->comm));
	if (likely(viewpoint->pid_ns == &init_pid_ns)) {
		key->pid = task->tgid;
		key->tid = task->pid;
	} else {
		key->pid = task_tgid_nr_ns(task, viewpoint->pid_ns);
		key->tid = task_pid_nr_ns(task, viewpoint->pid_ns);
	}
	key->cgroup_id = cgroup_id(task_dfl_cgroup(task));
}

#endif
