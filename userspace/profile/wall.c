// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "profile/wall.h"

const struct wall_part wall_parts[WALL_STATES] = {
	[WALL_RUNNING] = { "[running]", "cpu" },
	[WALL_RUNNABLE] = { "[runnable]", "runq" },
	[WALL_BLOCKED] = { "[blocked]", "offcpu" },
};

enum wall_state wall_state_of(const char *marker)
{
	for (int state = WALL_RUNNING; state < WALL_STATES; state++)
		if (!strcmp(marker, wall_parts[state].marker))
			return state;
	return WALL_NONE;
}
