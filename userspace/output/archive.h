/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The directory that watch fills. A recording gets its name only once it is whole and on the disk,
 * and is never opened again. Only files with such names are ever deleted.
 */
#ifndef KPROF_ARCHIVE_H
#define KPROF_ARCHIVE_H

#include "profile/profile.h"

struct archive_limits {
	uint64_t age_ns, bytes;
};

/* Makes the directory if need be, and keeps other watchers out of it. NULL after a message. */
struct archive *archive_open(const char *path, const struct archive_limits *limits);
void archive_close(struct archive *archive);

/* Saves @profile, and deletes what is past the limits. Returns 0, or -1 after a message. */
int archive_add(struct archive *archive, const struct profile *profile);

#endif
