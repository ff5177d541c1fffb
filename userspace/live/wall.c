// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "live/wall.h"

/* The sampling error in a thread's second is then at most 0.5%, a quarter of what is promised. */
#define RUNNING_HZ "10000"

bool settings_ask_for_wall(const struct settings *settings)
{
	return !strcasecmp(settings_find(settings, "event") ?: "", WALL_EVENT);
}

static bool applies(const struct setting *setting, enum wall_state state)
{
	/* A second event stays, for the module to refuse. */
	if (!strcasecmp(setting->name, "event"))
		return strcasecmp(setting->value ?: "", WALL_EVENT);
	if (!strcasecmp(setting->name, "hz"))
		return state == WALL_RUNNING;
	if (!strcasecmp(setting->name, "min"))
		return state != WALL_RUNNING;
	/* As with the waits, stacks cannot be turned off: a flat profile has no tasks. */
	return strcasecmp(setting->name, "stacks");
}

struct settings settings_for_state(const struct settings *wall, enum wall_state state)
{
	struct settings part = {};

	settings_add(&part, "event", wall_parts[state].event);
	settings_add(&part, "stacks", NULL);
	for (size_t i = 0; i < wall->count; i++)
		if (applies(&wall->at[i], state))
			settings_add(&part, wall->at[i].name, wall->at[i].value);
	if (state != WALL_RUNNING)
		return part;
	if (!settings_find(wall, "hz"))
		settings_add(&part, "hz", RUNNING_HZ);
	/* A thread's clock runs on while it is interrupted. */
	if (!settings_find(wall, "irqtask"))
		settings_add(&part, "irqtask", NULL);
	return part;
}
