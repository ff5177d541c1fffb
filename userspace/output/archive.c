// SPDX-License-Identifier: GPL-2.0-only
/* All goes through the directory's descriptor, so a link that appears later leads nowhere. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "output/archive.h"
#include "output/output.h"
#include "profile/directory.h"
#include "util/moment.h"
#include "util/path.h"
#include "util/user.h"

/* One name will do under the lock, and so kills cannot pile leftovers up. */
#define PARTIAL ".kprof-partial"

/* How long a clock that leapt ahead must stay there, before files are deleted on its word. */
#define LEAP_DOUBT_NS NSEC_PER_DAY

struct kept {
	struct watched_name name;
	uint64_t bytes;
};

struct archive {
	char *path;
	struct archive_limits limits;
	int fd;
	struct stat status; /* as this process last left the directory */

	TABLE(struct kept) files; /* by serial number */
	uint64_t serial;
	int64_t boot; /* the moment of it, by a clock that is believed */
	uint64_t believed_at; /* since boot */
};

static uint64_t believed_now(struct archive *archive)
{
	uint64_t uptime = clock_ns(CLOCK_BOOTTIME);
	int64_t boot = moment_now() - uptime;

	if (!archive->believed_at || boot < archive->boot + (int64_t)NSEC_PER_MINUTE ||
	    uptime - archive->believed_at > LEAP_DOUBT_NS) {
		archive->boot = boot;
		archive->believed_at = uptime;
	}
	return archive->boot + uptime;
}

static void note_file(struct archive *archive, const char *name)
{
	struct stat status;
	struct kept kept;

	if (!watched_name_parse(&kept.name, name))
		return;
	archive->serial = MAX(archive->serial, kept.name.serial);
	if (fstatat(archive->fd, name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISREG(status.st_mode))
		return;
	kept.bytes = MAX(status.st_size, status.st_blocks * DEV_BSIZE);
	table_append(&archive->files.table, &kept);
}

static int compare_serials(const void *left, const void *right)
{
	const struct kept *a = left, *b = right;

	return COMPARE(a->name.serial, b->name.serial);
}

static int take_stock(struct archive *archive)
{
	struct dirent **entries;
	int count = directory_list(archive->fd, &entries);

	if (count < 0)
		return fail("cannot list %s: %m", archive->path);
	archive->files.end = 1;
	for (int i = 0; i < count; i++) {
		note_file(archive, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	qsort(archive->files.at + 1, archive->files.end - 1, sizeof(struct kept), compare_serials);
	return 0;
}

/* Returns the descriptor, or -1 with errno set. The file belongs to the directory's owner. */
static int create_partial(const struct archive *archive)
{
	int fd;

	unlinkat(archive->fd, PARTIAL, 0);
	fd = openat(archive->fd, PARTIAL, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd >= 0 && archive->status.st_uid != geteuid() &&
	    fchown(fd, archive->status.st_uid, archive->status.st_gid))
		warn("a recording in %s stays root's", archive->path);
	return fd;
}

/* A disk that is full now may have room later. */
static int check_writable(const struct archive *archive)
{
	int fd = create_partial(archive);

	if (fd < 0 && errno != ENOSPC && errno != EDQUOT)
		return fail("cannot write in %s: %m", archive->path);
	if (fd >= 0)
		close(fd);
	unlinkat(archive->fd, PARTIAL, 0);
	return 0;
}

static int claim_directory(struct archive *archive, bool is_new)
{
	const struct stat *status = &archive->status;
	const char *path = archive->path;

	if (fstat(archive->fd, &archive->status))
		return fail("%s: %m", path);
	if ((status->st_uid != geteuid() && status->st_uid != sudo_uid()) || status->st_mode & 0022)
		return fail(
			"%s: another user owns it or can write there; name a new directory, or use chown and 'chmod go-w'",
			path);
	if (flock(archive->fd, LOCK_EX | LOCK_NB))
		return errno == EWOULDBLOCK ?
			       fail("%s: another kprof is watching there; stop it, or name another directory",
				    path) :
			       fail("cannot lock %s: %m", path);
	if (is_new && sudo_uid() != (uid_t)-1 &&
	    (fchown(archive->fd, sudo_uid(), sudo_gid()) || fstat(archive->fd, &archive->status)))
		warn("%s stays root's", path);
	return check_writable(archive) ?: take_stock(archive);
}

static int open_in(struct archive *archive, int parent, const char *name)
{
	bool is_new = !mkdirat(parent, name, 0700);
	struct stat status;

	if (!is_new && errno != EEXIST)
		return fail("cannot create %s: %m", archive->path);
	if (!fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) && S_ISLNK(status.st_mode))
		return fail("%s: is a symbolic link; name the directory itself", archive->path);
	archive->fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (archive->fd < 0)
		return fail("%s: %m", archive->path);
	if (!claim_directory(archive, is_new))
		return 0;
	close(archive->fd);
	archive->fd = -1;
	return -1;
}

static int open_directory(struct archive *archive)
{
	const char *name = basename(archive->path);
	int parent = open_parent(archive->path), error;

	if (parent < 0)
		return -1;
	error = open_in(archive, parent, *name ? name : archive->path);
	close(parent);
	return error;
}

struct archive *archive_open(const char *path, const struct archive_limits *limits)
{
	struct archive *archive = xcalloc(1, sizeof(*archive));

	archive->path = xstrdup(path);
	archive->limits = *limits;
	archive->fd = -1;
	TABLE_INIT(&archive->files, 0);
	/* A final slash would have a link followed. */
	while (has_suffix(archive->path, "/") && archive->path[1])
		*strrchr(archive->path, '/') = '\0';
	/* A file size limit then fails the write, as a full disk does. */
	signal(SIGXFSZ, SIG_IGN);
	believed_now(archive);
	if (!open_directory(archive))
		return archive;
	archive_close(archive);
	return NULL;
}

void archive_close(struct archive *archive)
{
	if (!archive)
		return;
	if (archive->fd >= 0)
		close(archive->fd);
	table_free(&archive->files.table);
	free(archive->path);
	free(archive);
}

/* Listing a week of files would cost more than all else, so it is done only after others' changes. */
static int catch_up(struct archive *archive)
{
	struct stat status;

	if (archive->fd >= 0 && !fstat(archive->fd, &status) && status.st_nlink)
		return memcmp(&status.st_ctim, &archive->status.st_ctim, sizeof(status.st_ctim)) ?
			       take_stock(archive) :
			       0;
	if (archive->fd >= 0)
		close(archive->fd);
	archive->fd = -1;
	return open_directory(archive);
}

/* Returns 0 or an error number. */
static int write_partial(const struct archive *archive, const struct profile *profile)
{
	int fd = create_partial(archive), error = 0;
	FILE *out;

	if (fd < 0)
		return errno;
	out = fdopen(fd, "w");
	if (!out)
		err(EXIT_FAILURE, "%s", archive->path);
	output_recording(out, profile);
	if (fflush(out) || ferror(out) || fsync(fd))
		error = errno ?: EIO;
	if (fclose(out) && !error)
		error = errno;
	return error;
}

static int save(struct archive *archive, const struct profile *profile)
{
	struct period period = profile_period(profile);
	char *name = watched_name_format(&(struct watched_name){
		.begin = period.begin / NSEC_PER_SEC,
		.seconds = period.end / NSEC_PER_SEC - period.begin / NSEC_PER_SEC,
		.serial = archive->serial + 1,
	});
	int error = write_partial(archive, profile);

	if (!error && renameat(archive->fd, PARTIAL, archive->fd, name))
		error = errno;
	if (error) {
		unlinkat(archive->fd, PARTIAL, 0);
		warnx("cannot write %s/%s: %s", archive->path, name, strerror(error));
	} else {
		note_file(archive, name);
		if (fsync(archive->fd))
			warn("%s/%s may not outlast a crash", archive->path, name);
	}
	free(name);
	return error ? -1 : 0;
}

static void delete_file(const struct archive *archive, const struct kept *kept)
{
	char *name = watched_name_format(&kept->name);

	if (unlinkat(archive->fd, name, 0) && errno != ENOENT)
		warn("cannot delete %s/%s", archive->path, name);
	free(name);
}

/* The newest file always stays. */
static void prune(struct archive *archive)
{
	uint64_t now = believed_now(archive), bytes = 0;
	uint64_t oldest = (now - MIN(now, archive->limits.age_ns)) / NSEC_PER_SEC;
	struct kept *files = archive->files.at;
	uint32_t end = 1;

	for (uint32_t i = 1; i < archive->files.end; i++)
		bytes += files[i].bytes;
	for (uint32_t i = 1; i < archive->files.end; i++) {
		if (i + 1 < archive->files.end &&
		    (bytes > archive->limits.bytes ||
		     files[i].name.begin + files[i].name.seconds < oldest)) {
			delete_file(archive, &files[i]);
			bytes -= files[i].bytes;
		} else {
			files[end++] = files[i];
		}
	}
	archive->files.end = end;
}

int archive_add(struct archive *archive, const struct profile *profile)
{
	int error;

	if (catch_up(archive))
		return -1;
	error = save(archive, profile);
	prune(archive);
	fstat(archive->fd, &archive->status);
	return error;
}
