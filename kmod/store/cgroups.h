/* SPDX-License-Identifier: GPL-2.0-only */
/* A task's v2 cgroup. In a kernel without cgroups, every task is in "/". */
#ifndef KPROF_STORE_CGROUPS_H
#define KPROF_STORE_CGROUPS_H

#include <linux/cgroup.h>

#ifdef CONFIG_CGROUPS
#define kprof_cgroup_of task_dfl_cgroup
/* Changes whenever the task's cgroup does, and costs one load. */
#define kprof_cgroup_token(task) ((const void *)rcu_access_pointer((task)->cgroups))

struct cgroup *kprof_cgroup_get_root(void);
struct cgroup *kprof_cgroup_get_by_path(const char *name);
void kprof_cgroup_put(struct cgroup *cgroup);
size_t kprof_cgroup_path(char *path, size_t size, struct cgroup *cgroup, struct cgroup *root);
#else
#define kprof_cgroup_of(task) ((struct cgroup *)NULL)
#define kprof_cgroup_token(task) ERR_PTR(-ENOENT)
#define kprof_cgroup_get_root() NULL
#define kprof_cgroup_get_by_path(name) ERR_PTR(-ENOENT)
#define kprof_cgroup_put(cgroup) ((void)0)

static inline size_t kprof_cgroup_path(char *path, size_t size, struct cgroup *cgroup,
				       struct cgroup *root)
{
	if (path)
		path[0] = '/';
	return 1;
}
#endif

#endif
