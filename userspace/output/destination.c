// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "output/destination.h"
#include "output/file.h"
#include "util/path.h"

#define WORD_MAX 64

/* The word cannot lead to another directory, hide the file or pass for an option. */
static void append_word(char **path, const char *word)
{
	for (int i = 0; word[i] && i < WORD_MAX; i++) {
		bool plain = isalnum((unsigned char)word[i]) || (i && strchr(".-+", word[i]));

		append(path, "%c", plain ? word[i] : '_');
	}
	if (!*word)
		append(path, "_");
}

int destination_name(struct destination *destination, pid_t pid, const char *command)
{
	char **path = &destination->path, moment[32];
	time_t now = time(NULL);
	struct utsname system;

	free(*path);
	*path = xstrdup("");
	for (const char *at = destination->pattern; *at; at++) {
		switch (*at == '%' ? *++at : '%') {
		case '%':
			append(path, "%c", *at);
			break;
		case 'p':
			append(path, "%d", pid);
			break;
		case 'c':
			append_word(path, command);
			break;
		case 'h':
			uname(&system);
			append_word(path, system.nodename);
			break;
		case 't':
			strftime(moment, sizeof(moment), "%Y%m%d-%H%M%S", localtime(&now));
			append_word(path, moment);
			break;
		default:
			return fail(
				"bad placeholder in '%s'; use %%p (pid), %%c (command), %%h (host), %%t (time) or %%%%",
				destination->pattern);
		}
	}
	return 0;
}

int destination_check(const struct destination *destination)
{
	FILE *out = output_open(destination->path);

	if (!out)
		return -1;
	output_close(out, destination->path, -1);
	return 0;
}

static bool exists(int directory, const char *path)
{
	struct stat status;

	return !fstatat(directory, basename(path), &status, AT_SYMLINK_NOFOLLOW);
}

static int set_aside(int directory, const char *path)
{
	char *kept = xasprintf("%s.old", path);
	int error = 0;

	for (int number = 2; exists(directory, kept); number++) {
		free(kept);
		kept = xasprintf("%s.old%d", path, number);
	}
	if (renameat(directory, basename(path), directory, basename(kept)))
		error = fail("cannot keep the earlier %s: %m", path);
	else
		warnx("the earlier %s is now %s", path, kept);
	free(kept);
	return error;
}

int destination_keep_earlier(const struct destination *destination)
{
	const char *path = destination->path;
	int directory, error;

	if (!strcmp(path, "-"))
		return 0;
	directory = open_parent(path);
	if (directory < 0)
		return -1;
	error = exists(directory, path) ? set_aside(directory, path) : 0;
	close(directory);
	return error;
}

static bool rescue_in(const char *place, const struct profile *profile)
{
	char *path = xasprintf("%s/rescued-XXXXXX.kprof", place);
	int directory = access(place, W_OK) ? -1 : open_parent(path);
	int fd = directory < 0 ? -1 : create_unique(directory, basename(path));
	bool saved = false;

	if (fd >= 0) {
		close(fd);
		saved = !output_save(path, format_find(NULL, path), profile);
		if (saved)
			warnx("saved %s instead; 'kprof export' converts it", path);
		else
			unlinkat(directory, basename(path), 0);
	}
	if (directory >= 0)
		close(directory);
	free(path);
	return saved;
}

void destination_rescue(const struct profile *profile)
{
	const char *const places[] = { secure_getenv("TMPDIR"), "/var/tmp", "/tmp", "/dev/shm" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (places[i] && rescue_in(places[i], profile))
			return;
}
