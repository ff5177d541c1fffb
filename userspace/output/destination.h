/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a live profile goes. It cannot be made again, so this takes more care than an export. */
#ifndef KPROF_DESTINATION_H
#define KPROF_DESTINATION_H

#include <sys/types.h>

#include "output/output.h"

struct destination {
	const char *pattern; /* may hold %p, %c, %h, %t and %% */
	const struct format *format;
	char *path;
};

/* These return 0, or -1 after a message. */

/* Sets the path. @command is untrusted. */
int destination_name(struct destination *destination, pid_t pid, const char *command);

/* Whether the file can be made. It leaves nothing behind. */
int destination_check(const struct destination *destination);

/* Gives a file that is in the way a name that is not yet taken, and says so. */
int destination_keep_earlier(const struct destination *destination);

/* For a profile that could not be saved: tries a temporary directory, and says so. */
void destination_rescue(const struct profile *profile);

#endif
