/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the files that a recording's kernel and modules were built into. */
#ifndef KPROF_DEBUGINFO_H
#define KPROF_DEBUGINFO_H

#include "profile/profile.h"

struct object;

enum need {
	NEED_LINES,
	NEED_CODE,
	NEEDS
};

/*
 * Looks in @paths, which are files or directories, and then in the usual places. Returns NULL after
 * a message if one of the files belongs to no build in the profile.
 */
struct debuginfo *debuginfo_new(const struct profile *profile, const struct strings *paths);
void debuginfo_free(struct debuginfo *debuginfo);

/* A file with this module's build ID that meets @need. The first failure tells the user why. */
struct object *debuginfo_find(struct debuginfo *debuginfo, uint32_t module, enum need need);

/* The same without a message, and searching anew each time. */
struct object *debuginfo_search(struct debuginfo *debuginfo, uint32_t module, enum need need);

/*
 * expand.c: gives inlined functions frames of their own, and with @lines makes a symbol of each
 * source line. Returns 0, or -1 after a message if no debug information fits at all.
 * Timed calls have no offsets within them, so there it gives the timeline's call sites lines.
 */
int debuginfo_expand(struct debuginfo *debuginfo, struct profile *profile, bool lines);

/* expand.c: a frame for the source line of the call at @site, or else @site itself. */
uint32_t debuginfo_place_site(struct debuginfo *debuginfo, struct profile *profile, uint32_t site);

/*
 * debuginfod.c: asks the servers in $DEBUGINFOD_URLS, if there are any. These return the path of a
 * cached copy, which the caller frees, or NULL.
 */
char *fetch_object(const char *build_id, enum need need);
char *fetch_source(const char *build_id, const char *path);

#endif
