// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sizes.h>

#include "tasks.h"

#define PATH_SIZE (KPROF_POOL_OBJECT_MAX - 64)

/* The path is copied at first sight, so that it outlives the cgroup. */
static const char *path_of(struct kprof_tasks *tasks, struct cgroup *cgroup, struct cgroup *root,
			   struct kprof_pool *pool, unsigned long ceiling)
{
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	u64 id = cgroup_id(cgroup);

	entry = kprof_table_find(&tasks->cgroups, &lookup, &id, 1);
	if (!entry) {
		size_t size = kprof_cgroup_path(NULL, PATH_SIZE, cgroup, root) + 1;

		entry = kprof_entry_new(&lookup, size, pool, ceiling);
		if (!entry)
			return NULL;
		kprof_cgroup_path(kprof_entry_value(entry), size, cgroup, root);
		entry = kprof_table_add(&tasks->cgroups, &lookup, entry);
	}
	return kprof_entry_value(entry);
}

/* Any context with preemption off. */
u32 kprof_tasks_add(struct kprof_tasks *tasks, const union kprof_task_key *key,
		    struct task_struct *task, const struct kprof_viewpoint *viewpoint,
		    struct kprof_pool *pool, unsigned long ceiling)
{
	struct cgroup *cgroup = kprof_cgroup_of(task);
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	const char *path;

	/* It was moved just now, and its old cgroup's id must not get the new path. */
	if (cgroup_id(cgroup) != key->cgroup_id)
		return 0;
	/* With a margin for those who get here at once. */
	if (atomic_read(&tasks->tasks.last_id) > KPROF_TASKS_MAX - SZ_64K)
		return 0;
	kprof_table_find(&tasks->tasks, &lookup, key->words, ARRAY_SIZE(key->words));
	path = path_of(tasks, cgroup, viewpoint->cgroup_root, pool, ceiling);
	entry = path ? kprof_entry_new(&lookup, sizeof(path), pool, ceiling) : NULL;
	if (!entry)
		return 0;
	*(const char **)kprof_entry_value(entry) = path;
	return kprof_table_add(&tasks->tasks, &lookup, entry)->id;
}

/* Call kprof_tasks_destroy() even if this fails. */
int kprof_tasks_init(struct kprof_tasks *tasks, size_t memory)
{
	return kprof_table_init(&tasks->tasks, memory / 256) ?:
		       kprof_table_init(&tasks->cgroups, memory / 2048);
}

void kprof_tasks_destroy(struct kprof_tasks *tasks)
{
	kprof_table_destroy(&tasks->tasks);
	kprof_table_destroy(&tasks->cgroups);
}

size_t kprof_tasks_bytes(const struct kprof_tasks *tasks)
{
	return kprof_table_bytes(&tasks->tasks) + kprof_table_bytes(&tasks->cgroups);
}
