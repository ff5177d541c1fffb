/* SPDX-License-Identifier: GPL-2.0-only */
/* Call paths by name: stacks that differ only in offsets or builds are one path. */
#ifndef KPROF_PATHS_H
#define KPROF_PATHS_H

#include "profile/profile.h"

/* A parent's number is lower than its children's. */
struct path {
	uint32_t parent, key;
};

struct paths {
	TABLE(struct path);
	uint32_t *of_stack;
};

/* A path's key is keys[symbol], or with NULL the symbol itself. */
void paths_init(struct paths *paths, const struct profile *profile, const uint32_t *keys);
void paths_free(struct paths *paths);

#endif
