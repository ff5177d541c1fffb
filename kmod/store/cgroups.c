// SPDX-License-Identifier: GPL-2.0-only
#include <linux/magic.h>
#include <linux/namei.h>

#include "cgroups.h"

/* That of the current task's namespace. */
struct cgroup *kprof_cgroup_get_root(void)
{
	struct cgroup *root = current->nsproxy->cgroup_ns->root_cset->dfl_cgrp;

	cgroup_get(root);
	return root;
}

/* @name is with or without the mount point. */
struct cgroup *kprof_cgroup_get_by_path(const char *name)
{
	struct cgroup *cgroup = ERR_PTR(-ENOENT);
	struct path path;

	if (name[0] == '/' && !kern_path(name, LOOKUP_FOLLOW | LOOKUP_DIRECTORY, &path)) {
		if (path.dentry->d_sb->s_magic == CGROUP2_SUPER_MAGIC)
			cgroup = cgroup_get_from_id(
				((struct kernfs_node *)d_inode(path.dentry)->i_private)->id);
		path_put(&path);
	}
	return IS_ERR(cgroup) ? cgroup_get_from_path(name) : cgroup;
}

void kprof_cgroup_put(struct cgroup *cgroup)
{
	if (cgroup)
		cgroup_put(cgroup);
}

/*
 * cgroup_path() takes a lock. This needs none: a v2 cgroup cannot be renamed, and its ancestors
 * live as long as it does. Returns the length of as many whole names as fit in @size with a NUL,
 * which it does not write. With no @path, only measures.
 */
size_t kprof_cgroup_path(char *path, size_t size, struct cgroup *cgroup, struct cgroup *root)
{
	bool visible = cgroup_is_descendant(cgroup, root);
	int level = visible ? root->level + 1 : 1;
	size_t length = 0;

	if (!visible)
		length = snprintf(path, path ? size : 0, "/..");
	for (; level <= cgroup->level; level++) {
		const char *name = (__force const char *)cgroup->ancestors[level]->kn->name;
		size_t part = strlen(name) + 1;

		if (length + part >= size)
			break;
		if (path) {
			path[length] = '/';
			memcpy(path + length + 1, name, part - 1);
		}
		length += part;
	}
	if (path && !length)
		path[0] = '/';
	return length ?: 1;
}
