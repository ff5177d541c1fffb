/* SPDX-License-Identifier: GPL-2.0-only */
/* Who was running: each distinct task name, pid, tid and cgroup, stored once. */
#ifndef KPROF_STORE_TASKS_H
#define KPROF_STORE_TASKS_H

#include <linux/pid_namespace.h>
#include <linux/sched.h>

#include "cgroups.h"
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

#define KPROF_TASKS_MAX 0xffffff

int kprof_tasks_init(struct kprof_tasks *tasks, size_t memory);
void kprof_tasks_destroy(struct kprof_tasks *tasks);
size_t kprof_tasks_bytes(const struct kprof_tasks *tasks);
u32 kprof_tasks_add(struct kprof_tasks *tasks, const union kprof_task_key *key,
		    struct task_struct *task, const struct kprof_viewpoint *viewpoint,
		    struct kprof_pool *pool, unsigned long ceiling);

/* Returns the number of @key, which was made from @task, or 0 if there is no room. */
static __always_inline u32 kprof_tasks_get(struct kprof_tasks *tasks,
					   const union kprof_task_key *key,
					   struct task_struct *task,
					   const struct kprof_viewpoint *viewpoint,
					   struct kprof_pool *pool, unsigned long ceiling)
{
	struct kprof_lookup lookup;
	struct kprof_entry *entry;

	entry = kprof_table_find(&tasks->tasks, &lookup, key->words, ARRAY_SIZE(key->words));
	return likely(entry) ? entry->id :
			       kprof_tasks_add(tasks, key, task, viewpoint, pool, ceiling);
}

/* As kprof_keys_match(), but without a loop, so that a key can stay in registers. */
static __always_inline bool kprof_task_keys_match(const union kprof_task_key *left,
						  const union kprof_task_key *right)
{
	BUILD_BUG_ON(ARRAY_SIZE(left->words) != 4);
	return left->words[0] == right->words[0] && left->words[1] == right->words[1] &&
	       left->words[2] == right->words[2] && left->words[3] == right->words[3];
}

static __always_inline void kprof_task_key_of(union kprof_task_key *key, struct task_struct *task,
					      const struct kprof_viewpoint *viewpoint)
{
	memcpy(key->comm, task->comm, sizeof(key->comm));
	if (likely(viewpoint->pid_ns == &init_pid_ns)) {
		key->pid = task->tgid;
		key->tid = task->pid;
	} else {
		key->pid = task_tgid_nr_ns(task, viewpoint->pid_ns);
		key->tid = task_pid_nr_ns(task, viewpoint->pid_ns);
	}
	key->cgroup_id = cgroup_id(kprof_cgroup_of(task));
}

#endif
