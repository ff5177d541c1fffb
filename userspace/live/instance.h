/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile of this process's own in the module. The kernel removes it however the process ends.
 * With the event wall it is three of the module's, which are controlled and read as one.
 * Several can be open at once. What fails here has told the user why, and returns NULL or less than 0.
 */
#ifndef KPROF_INSTANCE_H
#define KPROF_INSTANCE_H

#include "live/settings.h"
#include "profile/profile.h"

/* Loads the module if need be. */
struct instance *instance_new(void);
void instance_free(struct instance *instance);

/* These return the module's negative error number. */
int instance_start(struct instance *instance, const struct settings *settings);
int instance_stop(struct instance *instance);

/* A profile with the facts alone. Its cost does not grow with the counts. */
struct profile *instance_status(struct instance *instance);

/* A descriptor of the timeline file that does not block. */
int instance_open_timeline(struct instance *instance);

/* All that was counted since the start or the last rotation. */
struct profile *instance_snapshot(struct instance *instance);

/* The same, and counting goes on from zero without a gap. */
struct profile *instance_rotate(struct instance *instance);

#endif
