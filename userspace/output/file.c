// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/output.h"
#include "util/user.h"

static char temporary[PATH_MAX];
static char buffer[1 << 16];

static void remove_temporary(void)
{
	if (*temporary)
		unlink(temporary);
	*temporary = '\0';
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

FILE *output_open(const char *path)
{
	const char *slash = strrchr(path, '/');
	struct stat status;
	FILE *out;
	int fd;

	if (!strcmp(path, "-"))
		return stdout;
	if (!lstat(path, &status) && !S_ISREG(status.st_mode)) {
		warnx("%s: is %s; name a plain file, or - for standard output", path,
		      S_ISLNK(status.st_mode) ? "a symbolic link" : "not a plain file");
		return NULL;
	}
	remove_temporary_at_death();
	snprintf(temporary, sizeof(temporary), "%.*s.kprof-XXXXXX",
		 slash ? (int)(slash + 1 - path) : 0, path);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0) {
		warn("cannot create %s", path);
		*temporary = '\0';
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
	if (!error && rename(temporary, path))
		error = fail("cannot replace %s: %m", path);
	if (!error)
		*temporary = '\0';
	remove_temporary();
	return error;
}
