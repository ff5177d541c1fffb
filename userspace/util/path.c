// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "util/path.h"
#include "util/user.h"
#include "util/util.h"

#define LINKS_MAX 40 /* as in the kernel */
#define NAME_TRIES 100
#define UNIQUE_PART "XXXXXX"

struct walk {
	int directory;
	int links;
	char *planted; /* the name of the link that was refused */
};

static bool is_trusted(uid_t owner)
{
	return !owner || owner == sudo_uid();
}

/* A group that root or the user has let write there is trusted as they are. */
static bool may_be_planted(const struct stat *link, const struct stat *directory)
{
	return !is_trusted(link->st_uid) || !is_trusted(directory->st_uid) ||
	       (directory->st_mode & 01002) == 00002 /* open to all, and not sticky */;
}

static int enter(struct walk *walk, const char *name)
{
	int next = openat(walk->directory, name, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (next < 0)
		return -1;
	close(walk->directory);
	walk->directory = next;
	return 0;
}

static int descend(struct walk *walk, char *path);

/* @link is open, so the one that was judged is the one that is read. */
static int follow(struct walk *walk, const char *name, int link, const struct stat *status)
{
	char target[PATH_MAX + 1] = "";
	struct statfs filesystem;
	struct stat directory;

	if (fstat(walk->directory, &directory) || fstatfs(link, &filesystem))
		return -1;
	if (may_be_planted(status, &directory)) {
		walk->planted = escape(name, "");
		return -1;
	}
	/* The text of /proc/PID/root and its like does not say where they lead. */
	if (filesystem.f_type == PROC_SUPER_MAGIC)
		return enter(walk, name);
	errno = ELOOP;
	if (++walk->links > LINKS_MAX || readlinkat(link, "", target, PATH_MAX) < 0)
		return -1;
	return descend(walk, target);
}

static int step(struct walk *walk, const char *name)
{
	int next = openat(walk->directory, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	struct stat status;
	int error;

	/* Only with O_DIRECTORY does an automount point get mounted. */
	if (next < 0 && errno == ENOTDIR)
		next = openat(walk->directory, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (next < 0)
		return -1;
	error = fstat(next, &status);
	if (!error && S_ISLNK(status.st_mode))
		error = follow(walk, name, next, &status);
	else if (!error)
		error = dup3(next, walk->directory, O_CLOEXEC) < 0;
	close(next);
	return error;
}

/* Cuts @path up. */
static int descend(struct walk *walk, char *path)
{
	int error = *path == '/' ? enter(walk, "/") : 0;

	while (path && !error) {
		const char *name = strsep(&path, "/");

		error = *name ? step(walk, name) : 0;
	}
	return error;
}

int open_parent(const char *path)
{
	char *parent = xasprintf("%.*s.", (int)(basename(path) - path), path);
	bool is_root = !geteuid();
	struct walk walk = {
		.directory = open(is_root ? *path == '/' ? "/" : "." : parent,
				  O_PATH | O_DIRECTORY | O_CLOEXEC),
	};

	if (walk.directory < 0 || (is_root && descend(&walk, parent))) {
		if (walk.planted)
			warnx("%s: another user could have planted the symbolic link '%s'; name the directory that it leads to",
			      path, walk.planted);
		else
			warn("cannot create %s", path);
		if (walk.directory >= 0)
			close(walk.directory);
		walk.directory = -1;
	}
	free(walk.planted);
	free(parent);
	return walk.directory;
}

/* The name need not be secret, and the kernel's random numbers make a new machine wait. */
int create_unique(int directory, char *name)
{
	char *part = strstr(name, UNIQUE_PART), digits[sizeof(UNIQUE_PART)];
	struct timespec now;
	int fd = -1;

	errno = EEXIST;
	for (int i = 0; i < NAME_TRIES && fd < 0 && errno == EEXIST; i++) {
		clock_gettime(CLOCK_MONOTONIC, &now);
		snprintf(digits, sizeof(digits), "%06lx", (now.tv_nsec + getpid() + i) & 0xffffff);
		memcpy(part, digits, strlen(digits));
		fd = openat(directory, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	}
	return fd;
}
