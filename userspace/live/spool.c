// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "live/spool.h"
#include "live/waiter.h"
#include "output/file.h"

/* The timeline cannot be polled, since the hooks wake nobody. */
#define NAP_NS (NSEC_PER_SEC / 200)

/* A busy timeline never runs dry, and signals must still be seen. */
#define READS_AT_A_TIME 64

struct spool {
	int timeline;
	FILE *out; /* NULL once it is closed */
	int copy; /* of its descriptor, for reading back: by then the path could lead elsewhere */
	const char *path;
	int error; /* the first, as errno */
	bool ended;
	char buffer[1 << 16];
};

struct spool *spool_new(struct instance *instance, const char *path)
{
	struct spool *spool = xcalloc(1, sizeof(*spool));

	spool->path = path;
	spool->copy = -1;
	spool->timeline = instance_open_timeline(instance);
	if (spool->timeline >= 0) {
		spool->out = path ? output_open(path) : tmpfile();
		if (!spool->out && !path)
			warnx("cannot keep the timeline in /tmp: %m; add '-o FILE.kprof'");
	}
	if (spool->out) {
		spool->copy = fcntl(fileno(spool->out), F_DUPFD_CLOEXEC, 0);
		return spool;
	}
	spool_free(spool);
	return NULL;
}

void spool_free(struct spool *spool)
{
	if (!spool)
		return;
	if (spool->timeline >= 0)
		close(spool->timeline);
	if (spool->copy >= 0)
		close(spool->copy);
	if (spool->out && spool->path)
		output_close(spool->out, spool->path, -1);
	else if (spool->out)
		fclose(spool->out);
	free(spool);
}

/* Returns whether more may be waiting. */
static bool copy_once(struct spool *spool)
{
	ssize_t got = read(spool->timeline, spool->buffer, sizeof(spool->buffer));

	spool->ended = !got;
	if (got < 0 && errno != EAGAIN && errno != EINTR)
		spool->error = errno;
	if (got > 0 && !fwrite(spool->buffer, got, 1, spool->out))
		spool->error = errno;
	/* Writes are gathered only while there is more to read. */
	if (got <= 0 && fflush(spool->out))
		spool->error = errno;
	return got > 0 && !spool->error;
}

uint64_t spool_pump(struct spool *spool)
{
	for (int i = 0; i < READS_AT_A_TIME; i++)
		if (!copy_once(spool))
			return spool->error ? 0 : now_ns() + NAP_NS;
	return now_ns();
}

int spool_finish(struct spool *spool)
{
	FILE *out = spool->out;

	if (fcntl(spool->timeline, F_SETFL, 0))
		spool->error = errno;
	while (!spool->ended && !spool->error)
		copy_once(spool);
	if (spool->error) {
		/* Or output_close() would say so again. */
		clearerr(out);
		errno = spool->error;
		warnx("cannot copy the timeline to %s: %m; choose another -o, or keep less with -O min=TIME",
		      spool->path ?: "/tmp");
	}
	if (!spool->path)
		return spool->error ? -1 : 0;
	spool->out = NULL;
	return output_close(out, spool->path, spool->error ? -1 : 0);
}

struct profile *spool_load(struct spool *spool)
{
	lseek(spool->copy, 0, SEEK_SET);
	return profile_load_fd(spool->copy, spool->path ?: "the timeline");
}
