// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "live/instance.h"
#include "live/module.h"
#include "live/wall.h"

#define REPLY_MAX 1024

struct instance {
	const struct mount *mount;
	char *directory;
	int owner; /* the top ctl; the instance lasts as long as it is open */
	int ctl;
	char *command; /* the latest, and its result */
	int error;
	struct instance *next; /* with the event wall, that of the next state */
};

static int open_top_ctl(struct instance *instance)
{
	int error = ENOENT;

	for (int i = 0; i < MOUNTS; i++) {
		char *path;

		instance->mount = &system_mounts[i];
		if (!mount_is_usable(instance->mount))
			continue;
		path = xasprintf("%s/kprof/ctl", instance->mount->point);
		instance->owner = open(path, O_RDWR | O_CLOEXEC);
		if (instance->owner < 0 && errno != ENOENT)
			error = errno;
		free(path);
		if (instance->owner >= 0)
			return 0;
	}
	return error;
}

static int reach_module(struct instance *instance)
{
	const char *obstacle = system_missing_rights()		  ?:
				       system_forbids_profiling() ?:
								    system_missing_mount();
	int error;

	if (obstacle)
		return fail("%s", obstacle);
	error = open_top_ctl(instance);
	if (error == ENOENT && !module_is_loaded()) {
		if (module_load())
			return -1;
		error = open_top_ctl(instance);
	}
	if (error)
		return fail(
			"cannot open kprof/ctl in /proc or debugfs: %s; mount either whole and writable",
			strerror(error));
	return 0;
}

static int send_command(int ctl, const char *command)
{
	return write(ctl, command, strlen(command)) < 0 ? -errno : 0;
}

static int explain_loss(const struct instance *instance, int error)
{
	if (error == -EIO || access(instance->directory, F_OK))
		warnx("the profile is gone; its instance was deleted or the module unloaded");
	else
		warnx("%s: %s", instance->directory,
		      system_forbids_profiling() ?: strerror(-error));
	return error;
}

static int explain_refusal(const struct instance *instance, int ctl, int error)
{
	char reply[REPLY_MAX] = "", *text;

	if (read(ctl, reply, sizeof(reply) - 1) <= 0)
		return explain_loss(instance, error);
	text = escape(trim(reply), "");
	if (has_suffix(text, "the help file"))
		append(&text, ", %s/kprof/help", instance->mount->point);
	warnx("%s", text);
	free(text);
	return error;
}

/* Takes @command over. */
static void set_command(struct instance *instance, char *command)
{
	free(instance->command);
	instance->command = command;
}

/*
 * A command takes effect at once, and then waits for the kernel for tens of milliseconds. Sent in
 * turn, they would leave the states of wall covering different stretches of time.
 */
static void *send_together(void *data)
{
	struct instance *instance = data;
	pthread_t thread;
	bool has_thread = instance->next &&
			  !pthread_create(&thread, NULL, send_together, instance->next);

	instance->error = send_command(instance->ctl, instance->command);
	if (has_thread)
		pthread_join(thread, NULL);
	else if (instance->next)
		send_together(instance->next);
	return NULL;
}

static int run_commands(struct instance *instance)
{
	for (send_together(instance); instance; instance = instance->next)
		if (instance->error)
			return explain_refusal(instance, instance->ctl, instance->error);
	return 0;
}

static int open_file(const struct instance *instance, const char *name, int flags)
{
	char *path = xasprintf("%s/%s", instance->directory, name);
	int fd = open(path, flags | O_CLOEXEC);

	if (fd < 0)
		explain_loss(instance, -errno);
	free(path);
	return fd;
}

static int create(struct instance *instance)
{
	char name[32], command[64];
	int error = -EEXIST;

	/* The name may be taken by this process, or by its namesake in another PID namespace. */
	for (int number = 1; error == -EEXIST; number++) {
		snprintf(name, sizeof(name), "kprof-%d.%d", getpid(), number);
		snprintf(command, sizeof(command), "new %s owned", name);
		error = send_command(instance->owner, command);
	}
	instance->directory = xasprintf("%s/kprof/instances/%s", instance->mount->point, name);
	if (error)
		return explain_refusal(instance, instance->owner, error);
	instance->ctl = open_file(instance, "ctl", O_RDWR);
	return instance->ctl < 0 ? -1 : 0;
}

struct instance *instance_new(void)
{
	struct instance *instance = xcalloc(1, sizeof(*instance));

	instance->owner = -1;
	instance->ctl = -1;
	if (!reach_module(instance) && !create(instance))
		return instance;
	instance_free(instance);
	return NULL;
}

void instance_free(struct instance *instance)
{
	if (!instance)
		return;
	instance_free(instance->next);
	if (instance->ctl >= 0)
		close(instance->ctl);
	if (instance->owner >= 0)
		close(instance->owner);
	free(instance->command);
	free(instance->directory);
	free(instance);
}

static int start_wall(struct instance *first, const struct settings *settings)
{
	struct instance *instance = first;

	for (int state = WALL_RUNNING; state < WALL_STATES; state++, instance = instance->next) {
		struct settings part;

		if (state + 1 < WALL_STATES) {
			instance->next = instance_new();
			if (!instance->next)
				return -ENOSPC;
		}
		part = settings_for_state(settings, state);
		set_command(instance, settings_command(&part));
		settings_free(&part);
	}
	return run_commands(first);
}

int instance_start(struct instance *instance, const struct settings *settings)
{
	if (settings_ask_for_wall(settings))
		return start_wall(instance, settings);
	set_command(instance, settings_command(settings));
	return run_commands(instance);
}

static int run_in_all(struct instance *first, const char *command)
{
	for (struct instance *each = first; each; each = each->next)
		set_command(each, xstrdup(command));
	return run_commands(first);
}

int instance_stop(struct instance *instance)
{
	return run_in_all(instance, "stop");
}

int instance_open_timeline(struct instance *instance)
{
	return open_file(instance, "timeline", O_RDONLY | O_NONBLOCK);
}

static void take_fact(struct profile *facts, char *line)
{
	const char *key = strsep(&line, ":"), *value = line ? trim(line) : "";

	if (*value && !value[strspn(value, "0123456789")])
		profile_set_number(facts, key, strtoull(value, NULL, 10));
	else
		profile_set_text(facts, key, value);
}

struct profile *instance_status(struct instance *instance)
{
	int fd = open_file(instance, "status", O_RDONLY);
	struct profile *facts;
	char *line = NULL;
	size_t size;
	FILE *file;

	if (fd < 0)
		return NULL;
	file = fdopen(fd, "r");
	if (!file)
		err(EXIT_FAILURE, "%s", instance->directory);
	facts = profile_new();
	while (getline(&line, &size, file) > 0)
		take_fact(facts, line);
	free(line);
	fclose(file);
	if (instance->next)
		profile_set_text(facts, "event", WALL_EVENT);
	return facts;
}

static struct profile *read_one(struct instance *instance, const char *name)
{
	int fd = open_file(instance, name, O_RDONLY);
	struct profile *profile;

	if (fd < 0)
		return NULL;
	profile = profile_load_fd(fd, instance->directory);
	close(fd);
	return profile;
}

static struct profile *read_recording(struct instance *instance, const char *name)
{
	struct profile *parts[WALL_STATES] = {}, *wall;
	int state = WALL_RUNNING;

	if (!instance->next)
		return read_one(instance, name);
	for (; instance; instance = instance->next, state++) {
		parts[state] = read_one(instance, name);
		if (!parts[state])
			break;
	}
	wall = instance ? NULL : wall_join(parts);
	while (state--)
		profile_free(parts[state]);
	return wall;
}

struct profile *instance_snapshot(struct instance *instance)
{
	return read_recording(instance, "snapshot");
}

struct profile *instance_rotate(struct instance *instance)
{
	return run_in_all(instance, "rotate") ? NULL : read_recording(instance, "previous");
}
