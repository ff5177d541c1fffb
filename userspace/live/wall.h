/* SPDX-License-Identifier: GPL-2.0-only */
/* The module has no event "wall". This shares its settings out among three that it has. */
#ifndef KPROF_LIVE_WALL_H
#define KPROF_LIVE_WALL_H

#include "live/settings.h"
#include "profile/wall.h"

bool settings_ask_for_wall(const struct settings *settings);

/* The caller frees the result. */
struct settings settings_for_state(const struct settings *wall, enum wall_state state);

#endif
