// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/file.h"
#include "util/path.h"
#include "util/user.h"
#include "util/util.h"

#define TEMPORARY ".kprof-XXXXXX"

/* Held from the start, so that a link that turns up on the path meanwhile leads nowhere. */
static int directory = -1;
static char temporary[sizeof(TEMPORARY)];
static char buffer[1 << 16];

static void remove_temporary(void)
{
	if (*temporary)
		unlinkat(directory, temporary, 0);
	*temporary = '\0';
	if (directory >= 0)
		close(directory);
	directory = -1;
}

static void remove_and_die(int number)
{
	remove_temporary();
	raise(number);
}

/* Signals that the caller handles or ignores stay as they are. */
static void remove_temporary_at_death(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM };
	struct sigaction old, new = { .sa_handler = remove_and_die, .sa_flags = SA_RESETHAND };
	static bool registered;

	if (!registered)
		registered = !atexit(remove_temporary);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &new, NULL);
	/* A file size limit then fails the write, as a full disk does. */
	signal(SIGXFSZ, SIG_IGN);
}

static int create_temporary(const char *path)
{
	char name[] = TEMPORARY;
	struct stat status;
	int fd;

	if (!fstatat(directory, basename(path), &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) &&
	    !S_ISREG(status.st_mode))
		return fail("%s: is %s; name a plain file, or - for standard output", path,
			    S_ISLNK(status.st_mode) ? "a symbolic link" : "not a plain file");
	fd = create_unique(directory, name);
	if (fd < 0)
		return fail("cannot create %s: %m", path);
	memcpy(temporary, name, sizeof(name));
	return fd;
}

FILE *output_open(const char *path)
{
	FILE *out;
	int fd;

	if (!strcmp(path, "-"))
		return stdout;
	remove_temporary_at_death();
	directory = open_parent(path);
	fd = directory < 0 ? -1 : create_temporary(path);
	if (fd < 0) {
		remove_temporary();
		return NULL;
	}
	/* Some filesystems have no owners to change, which is no reason to lose the file. */
	if (sudo_uid() != (uid_t)-1 && fchown(fd, sudo_uid(), sudo_gid()) && errno != EPERM)
		warn("%s stays root's", path);
	out = fdopen(fd, "w");
	if (!out)
		err(EXIT_FAILURE, "%s", path);
	setvbuf(out, buffer, _IOFBF, sizeof(buffer));
	return out;
}

int output_close(FILE *out, const char *path, int error)
{
	if (out == stdout) {
		if (fflush(out) || ferror(out))
			error = fail("cannot write to standard output: %m");
		/* Or main() would say so again. */
		clearerr(out);
		return error;
	}
	if (fflush(out) || ferror(out))
		error = fail("cannot write %s: %m", path);
	if (fclose(out) && !error)
		error = fail("cannot write %s: %m", path);
	if (!error && renameat(directory, temporary, directory, basename(path)))
		error = fail("cannot replace %s: %m", path);
	if (!error)
		*temporary = '\0';
	remove_temporary();
	return error;
}
