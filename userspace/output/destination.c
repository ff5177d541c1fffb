// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "output/destination.h"

#define WORD_MAX 64
#define RESCUE_SUFFIX ".kprof"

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

int destination_keep_earlier(const struct destination *destination)
{
	const char *path = destination->path;
	char *kept;
	int error = 0;

	if (!strcmp(path, "-") || access(path, F_OK))
		return 0;
	kept = xasprintf("%s.old", path);
	for (int number = 2; !access(kept, F_OK); number++) {
		free(kept);
		kept = xasprintf("%s.old%d", path, number);
	}
	if (rename(path, kept))
		error = fail("cannot keep the earlier %s: %m", path);
	else
		warnx("the earlier %s is now %s", path, kept);
	free(kept);
	return error;
}

void destination_rescue(const struct profile *profile)
{
	const char *const directories[] = { secure_getenv("TMPDIR"), "/var/tmp", "/tmp",
					    "/dev/shm" };
	bool saved = false;

	for (size_t i = 0; i < ARRAY_SIZE(directories) && !saved; i++) {
		char *path;
		int fd;

		if (!directories[i] || !*directories[i])
			continue;
		path = xasprintf("%s/rescued-XXXXXX" RESCUE_SUFFIX, directories[i]);
		fd = mkstemps(path, strlen(RESCUE_SUFFIX));
		if (fd >= 0) {
			close(fd);
			saved = !output_save(path, format_find(NULL, path), profile);
			if (saved)
				warnx("saved %s instead; 'kprof export' converts it", path);
			else
				unlink(path);
		}
		free(path);
	}
}
