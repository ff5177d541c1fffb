// SPDX-License-Identifier: GPL-2.0-only
/* Finds the recordings that paths stand for: files, directories and standard input. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/directory.h"
#include "profile/read.h"

/* Spares opening a week of files for a minute of them. */
static bool is_named_outside_period(struct reader *reader, const char *text)
{
	struct watched_name name;
	struct period period;

	if (!period_is_set(&reader->reading.period) || !watched_name_parse(&name, text))
		return false;
	period.begin = name.begin * NSEC_PER_SEC;
	period.end = (name.begin + name.seconds + 1) * NSEC_PER_SEC;
	if (period_overlap(&reader->reading.period, &period))
		return false;
	period.end -= NSEC_PER_SEC;
	period_widen(&reader->passed_over, &period);
	return true;
}

/* One damaged file must not close the whole history, and watch may delete one at any time. */
static int read_member(struct reader *reader, int directory, const char *path, const char *name)
{
	int fd = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC), cause = errno;
	char *plain = escape(name, "");
	uint32_t shown =
		strings_take(&reader->member_names,
			     xasprintf("%s%s%s", path, has_suffix(path, "/") ? "" : "/", plain));
	uint32_t first = reader->recordings.end;
	struct stat status;
	int error = 0;

	free(plain);
	if (fd < 0)
		return cause == ENOENT ?
			       0 :
			       fail("%s: %s", reader->member_names.at[shown], strerror(cause));
	if (!fstat(fd, &status) && S_ISREG(status.st_mode))
		error = reader_read(reader, fd, reader->member_names.at[shown]);
	close(fd);
	if (!error || reader->recordings.end > RECORDINGS_MAX)
		return error;
	reader_forget_from(reader, first);
	reader->unreadable++;
	return 0;
}

static int read_directory(struct reader *reader, int fd, const char *path)
{
	struct dirent **entries;
	int count = directory_list(fd, &entries), error = 0;

	if (count < 0)
		return fail("%s: %m", path);
	for (int i = 0; i < count; i++) {
		if (!error && !is_named_outside_period(reader, entries[i]->d_name))
			error = read_member(reader, fd, path, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	if (!count)
		return fail(
			"%s: has no .kprof file; 'kprof watch' saves its first when an interval ends",
			path);
	return error;
}

static int read_path(struct reader *reader, const char *path)
{
	struct stat status;
	int fd, error;

	if (!strcmp(path, "-"))
		return reader_read(reader, STDIN_FILENO, "standard input");
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fail("%s: %m", path);
	if (!fstat(fd, &status) && S_ISDIR(status.st_mode))
		error = read_directory(reader, fd, path);
	else
		error = reader_read(reader, fd, path);
	close(fd);
	return error;
}

struct profile *profile_load_as(char *const *paths, size_t count, const struct reading *reading)
{
	struct reader reader;
	int error = count ? 0 : fail("no recording to read");

	reader_init(&reader);
	reader.reading = *reading;
	for (size_t i = 0; i < count && !error; i++)
		error = read_path(&reader, paths[i]);
	return reader_finish(&reader, error);
}

struct profile *profile_load(char *const *paths, size_t count)
{
	return profile_load_as(paths, count, &(struct reading){});
}

struct profile *profile_load_fd(int fd, const char *name)
{
	struct reader reader;

	reader_init(&reader);
	return reader_finish(&reader, reader_read(&reader, fd, name));
}
