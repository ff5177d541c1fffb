/* SPDX-License-Identifier: GPL-2.0-only */
/* The module has no event "wall". This makes it of three that it has. */
#ifndef KPROF_LIVE_WALL_H
#define KPROF_LIVE_WALL_H

#include "live/settings.h"
#include "profile/wall.h"

bool settings_ask_for_wall(const struct settings *settings);

/* The caller frees the result. */
struct settings settings_for_state(const struct settings *wall, enum wall_state state);

/* Takes a profile of each state's event, and spoils them. NULL after a message. */
struct profile *wall_join(struct profile *const parts[WALL_STATES]);

#endif
