// SPDX-License-Identifier: GPL-2.0-only
#include "tasks.h"

#define PATH_SIZE (KPROF_POOL_OBJECT_MAX - 64)

/*
 * cgroup_path() takes a lock. This needs none: a v2 cgroup cannot be renamed, and its ancestors
 * live as long as it does. Returns the length; with no @path, only measures.
 */
static size_t write_path(char *path, struct cgroup *cgroup, struct cgroup *root)
{
	bool visible = cgroup_is_descendant(cgroup, root);
	int level = visible ? root->level + 1 : 1;
	size_t length = 0;

	if (!visible)
		length = snprintf(path, path ? PATH_SIZE : 0, "/..");
	for (; level <= cgroup->level; level++) {
		const char *name = (__force const char *)cgroup->ancestors[level]->kn->name;
		size_t size = strlen(name) + 1;

		if (length + size >= PATH_SIZE)
			break;
		if (path) {
			path[length] = '/';
			memcpy(path + length + 1, name, size - 1);
		}
		length += size;
	}
	if (path && !length)
		path[0] = '/';
	return length ?: 1;
}

/* The path is copied at first sight, so that it outlives the cgroup. */
static const char *path_of(struct kprof_tasks *tasks, struct cgroup *cgroup, struct cgroup *root,
			   struct kprof_pool *pool, unsigned long ceiling)
{
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	u64 id = cgroup_id(cgroup);

	entry = kprof_table_find(&tasks->cgroups, &lookup, &id, 1);
	if (!entry) {
		entry = kprof_entry_new(&lookup, write_path(NULL, cgroup, root) + 1, pool, ceiling);
		if (!entry)
			return NULL;
		write_path(kprof_entry_value(entry), cgroup, root);
		entry = kprof_table_add(&tasks->cgroups, &lookup, entry);
	}
	return kprof_entry_value(entry);
}

/* Adds the current task, whose key @lookup did not find. Any context with preemption off. */
struct kprof_entry *kprof_tasks_add(struct kprof_tasks *tasks, const struct kprof_lookup *lookup,
				    const struct kprof_viewpoint *viewpoint,
				    struct kprof_pool *pool, unsigned long ceiling)
{
	const union kprof_task_key *key = (const void *)lookup->key;
	struct cgroup *cgroup = task_dfl_cgroup(current);
	struct kprof_entry *entry;
	const char *path;

	/* It was moved just now, and its old cgroup's id must not get the new path. */
	if (cgroup_id(cgroup) != key->cgroup_id)
		return NULL;
	path = path_of(tasks, cgroup, viewpoint->cgroup_root, pool, ceiling);
	entry = path ? kprof_entry_new(lookup, sizeof(path), pool, ceiling) : NULL;
	if (entry)
		*(const char **)kprof_entry_value(entry) = path;
	return kprof_table_add(&tasks->tasks, lookup, entry);
}
