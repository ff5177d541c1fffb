// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "live/wall.h"
#include "output/output.h"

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

static uint32_t add_marker(struct profile *profile, const char *marker)
{
	struct symbol symbol = { .name = strings_add(&profile->strings, marker) };
	struct function function = { .symbol = table_intern(&profile->symbols.table, &symbol) };
	struct frame frame = { .function = table_intern(&profile->functions.table, &function) };

	return table_intern(&profile->frames.table, &frame);
}

/* The root must come before its children, so every stack moves up by one. */
static void put_under_root(struct profile *profile, const char *marker)
{
	table_append(&profile->stacks.table, &(struct stack){});
	for (uint32_t i = profile->stacks.end - 1; i > 1; i--) {
		profile->stacks.at[i] = profile->stacks.at[i - 1];
		profile->stacks.at[i].parent++;
	}
	profile->stacks.at[1] = (struct stack){ .frame = add_marker(profile, marker) };
	table_drop_index(&profile->stacks.table);
	for (uint32_t i = 1; i < profile->rows.end; i++)
		profile->rows.at[i].stack++;
}

static void weigh_in_ns(struct profile *profile)
{
	double factor = profile_ns_per_weight(profile);

	for (struct row *row = profile->rows.at + 1; row < profile->rows.at + profile->rows.end;
	     row++) {
		row->weight = round(row->weight * factor);
		row->max = round(row->max * factor);
	}
	profile_sum_rows(profile);
	profile_set_number(profile, "weight", profile->weight);
	profile_set_text(profile, "unit", "ns");
}

/* By way of a file, since it is the reader that gives several recordings one set of names. */
static struct profile *merge_parts(struct profile *const parts[WALL_STATES])
{
	int fd = memfd_create(WALL_EVENT, MFD_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
	struct profile *wall = NULL;

	if (!file) {
		warn("cannot join the three states");
		return NULL;
	}
	for (int state = WALL_RUNNING; state < WALL_STATES; state++)
		output_recording(file, parts[state]);
	if (fflush(file) || ferror(file) || lseek(fd, 0, SEEK_SET))
		warn("cannot join the three states");
	else
		wall = profile_load_fd(fd, WALL_EVENT);
	fclose(file);
	return wall;
}

struct profile *wall_join(struct profile *const parts[WALL_STATES])
{
	/* These describe the one interval, and do not add up. */
	static const char *const shared[] = { "elapsed_ns", "cpu_ns", "hz", "achieved_hz",
					      "interval" };
	const struct profile *running = parts[WALL_RUNNING];
	struct profile *wall;

	for (int state = WALL_RUNNING; state < WALL_STATES; state++) {
		put_under_root(parts[state], wall_parts[state].marker);
		weigh_in_ns(parts[state]);
		profile_set_text(parts[state], "event", WALL_EVENT);
	}
	wall = merge_parts(parts);
	if (!wall)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
		profile_set_number(wall, shared[i], profile_number(running, shared[i]));
	profile_set_text(wall, "profile", profile_text(running, "profile"));
	profile_remove_fact(wall, "recordings");
	wall->intervals.end = 1;
	return wall;
}
