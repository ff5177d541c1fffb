/* SPDX-License-Identifier: GPL-2.0-only */
/* Wall-clock time: three events of the module in one profile, each under a root for its state. */
#ifndef KPROF_WALL_H
#define KPROF_WALL_H

#include "profile/profile.h"

#define WALL_EVENT "wall"

enum wall_state {
	WALL_NONE,
	WALL_RUNNING,
	WALL_RUNNABLE,
	WALL_BLOCKED,
	WALL_STATES
};

extern const struct wall_part {
	const char *marker, *event;
} wall_parts[WALL_STATES];

enum wall_state wall_state_of(const char *marker);

#endif
