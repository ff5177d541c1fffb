/* SPDX-License-Identifier: GPL-2.0-only */
/* The user behind sudo. */
#ifndef KPROF_USER_H
#define KPROF_USER_H

#include <sys/types.h>

/* These return -1, which chown() takes as no change, unless this is root through sudo. */
uid_t sudo_uid(void);
gid_t sudo_gid(void);

#endif
