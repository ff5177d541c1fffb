/* SPDX-License-Identifier: GPL-2.0-only */
/* What this machine has and allows. Nothing here changes it. */
#ifndef KPROF_SYSTEM_H
#define KPROF_SYSTEM_H

#include "util/util.h"

#define MODULE_NAME "kprofiler"

enum lockdown {
	LOCKDOWN_UNKNOWN,
	LOCKDOWN_NONE,
	LOCKDOWN_INTEGRITY,
	LOCKDOWN_CONFIDENTIALITY,
};

enum lockdown system_lockdown(void);

/* Why this process may not profile, with the remedy; NULL if it may. */
const char *system_missing_rights(void);
const char *system_forbids_profiling(void);

/* The policy under which only signed modules load, or NULL. */
const char *system_signature_policy(void);

/* Why no module at all can be loaded, with the remedy; NULL if one can. */
const char *system_forbids_modules(void);

/* The places where the module shows its files, the best first. */
struct mount {
	const char *type, *point;
	unsigned long magic;
	bool closed_by_lockdown;
};

#define MOUNTS 2
extern const struct mount system_mounts[MOUNTS];

bool mount_is_usable(const struct mount *mount);

/* What to mount if none of them is usable, else NULL. */
const char *system_missing_mount(void);

/* The first line of a small file, or NULL. The caller frees it. */
char *read_line(const char *path);

#endif
