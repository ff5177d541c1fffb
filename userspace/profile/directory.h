/* SPDX-License-Identifier: GPL-2.0-only */
/* A directory of recordings, and the names that watch gives to its own. */
#ifndef KPROF_DIRECTORY_H
#define KPROF_DIRECTORY_H

#include <dirent.h>

#include "profile/period.h"

/*
 * 20270102T031000Z-60s-17.kprof began then, lasted so long, and was the 17th to be written.
 * The serial number keeps names apart and in order when the clock does not.
 */
struct watched_name {
	uint64_t begin, seconds; /* both in whole seconds, rounded down */
	uint64_t serial;
};

/* The caller frees it. */
char *watched_name_format(const struct watched_name *name);

/* Whether @text is exactly such a name. */
bool watched_name_parse(struct watched_name *name, const char *text);

/* As scandirat(): the entries that are named like recordings, sorted. */
int directory_list(int fd, struct dirent ***entries);

#endif
