// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "cmd/sampling.h"

static const struct {
	const char *name;
	int option;
	bool picks_tasks;
} settings_of_options[] = {
	{ "event", 'e', false },
	{ "hz", 'F', false },
	{ "period", 'c', false },
	{ "stacks", 'g', false },
	{ "duration", 'd', false },
	{ "cpus", 'C', false },
	{ "pid", 'p', true },
	{ "tid", 't', true },
	{ "cgroup", SAMPLING_CGROUP, true },
	{ "comm", SAMPLING_TASK, true },
};

void sampling_add_id(struct sampled_ids *ids, pid_t id)
{
	ids->at = xreallocarray(ids->at, ids->count + 1, sizeof(*ids->at));
	ids->at[ids->count++] = id;
}

/* Blanks and newlines separate too, as pidof and pgrep print them. */
static void parse_ids(struct sampled_ids *ids, const char *name, char *list)
{
	size_t before = ids->count;

	for (char *word; (word = strsep(&list, ", \t\r\n"));) {
		size_t id = *word ? parse_count(name, word) : 0;

		if (*word && (!id || id > INT_MAX))
			usage_error("there is no %s %s; check the number with ps", name, word);
		if (id)
			sampling_add_id(ids, id);
	}
	if (ids->count == before)
		usage_error("the list for %s is empty; give numbers with commas", name);
}

static bool picks_tasks(const struct sampling *sampling)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings_of_options); i++)
		if (settings_of_options[i].picks_tasks &&
		    settings_find(&sampling->settings, settings_of_options[i].name))
			return true;
	return sampling->pids.count || sampling->tids.count;
}

static void set(struct sampling *sampling, const char *name, char *value)
{
	if (value && !strcasecmp(name, "pid"))
		parse_ids(&sampling->pids, name, value);
	else if (value && !strcasecmp(name, "tid"))
		parse_ids(&sampling->tids, name, value);
	else if (value && !strcasecmp(name, "duration"))
		sampling->duration_ns = parse_time(name, value);
	else if (settings_add(&sampling->settings, name, value))
		exit(EXIT_USAGE);
}

void sampling_option(struct sampling *sampling, int option, char *value)
{
	/* A copy, so that ps still shows the command line as it was typed. */
	char *copy = value ? xstrdup(value) : NULL, *rest = copy;

	for (size_t i = 0; i < ARRAY_SIZE(settings_of_options); i++)
		if (option == settings_of_options[i].option)
			set(sampling, settings_of_options[i].name, copy);
	if (option == 'O') {
		const char *name = trim(strsep(&rest, "="));

		set(sampling, name, rest ? trim(rest) : NULL);
	}
	free(copy);
	sampling->all |= option == 'a';
	if (sampling->all && picks_tasks(sampling))
		usage_error("-a samples every task; leave it out to pick some");
}

void sampling_free(struct sampling *sampling)
{
	settings_free(&sampling->settings);
	free(sampling->pids.at);
	free(sampling->tids.at);
}

bool sampling_has_target(const struct sampling *sampling)
{
	return sampling->all || picks_tasks(sampling) || settings_find(&sampling->settings, "cpus");
}

static void set_ids(struct settings *settings, const char *name, const struct sampled_ids *ids)
{
	char *list = xstrdup("");

	for (size_t i = 0; i < ids->count; i++)
		append(&list, "%s%d", i ? "," : "", ids->at[i]);
	if (ids->count)
		settings_add(settings, name, list);
	free(list);
}

int sampling_start(struct sampling *sampling, struct instance *instance, struct waiter *waiter)
{
	struct settings *settings = &sampling->settings;
	char *duration = xasprintf("%" PRIu64 "ns", sampling->duration_ns);
	int error;

	if (!settings_find(settings, "stacks"))
		settings_add(settings, "stacks", NULL);
	set_ids(settings, "pid", &sampling->pids);
	set_ids(settings, "tid", &sampling->tids);
	/* The module stops on time even if this process gets no CPU. */
	if (sampling->duration_ns)
		settings_add(settings, "duration", duration);
	free(duration);

	error = instance_start(instance, settings);
	if (error)
		return error == -EINVAL || error == -ERANGE ? EXIT_USAGE : EXIT_FAILURE;
	if (sampling->duration_ns)
		waiter->deadline = now_ns() + sampling->duration_ns;
	return 0;
}

void sampling_watch_tasks(const struct sampling *sampling, struct waiter *waiter)
{
	for (size_t i = 0; i < sampling->pids.count; i++)
		waiter_add_task(waiter, sampling->pids.at[i], false);
	for (size_t i = 0; i < sampling->tids.count; i++)
		waiter_add_task(waiter, sampling->tids.at[i], true);
}
