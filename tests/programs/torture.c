// SPDX-License-Identifier: GPL-2.0-only
/*
 * torture SEED SECONDS
 * Several processes write random commands to the profiler, read its reports and check that they
 * add up, stall in them, and are killed in them. The module may come and go meanwhile.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../../kmod/include/kprof/format.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(array) ((array)[below(COUNT(array))])

static const char *const events[] = {
	"",
	"stacks",
	"hz=5000 unwind=check",
	"hz=200 depth=1000 idle irqtask",
	"divisor=1 unwind=kernel",
	"event=tick stacks",
	"event=page-faults period=7 stacks",
	"event=context-switches period=3 stacks",
	"event=r1 period=1 stacks",
	"event=offcpu",
	"event=runq min=10us",
	"event=lock",
	"event=irqoff",
	"event=alloc",
	"event=inuse period=8K",
	"event=calls",
	"event=calls timeline allocs",
	"event=calls functions=vfs_*,kptimed:t_*",
	"event=calls functions=kpvisitor_a:*,schedule,mutex_lock,*_softirq* timeline",
	"event=calls functions=shmem_file_*,do_exit maxactive=4 allocs",
};

static const char *const extras[] = {
	"",	      "",
	"",	      "",
	"",	      "memory=512K",
	"memory=1M",  "cpus=1,3",
	"pid=1",      "tid=1",
	"comm=stre*", "cgroup=/",
	"gated",      "memory=4M",
	"duration=1", "duration=20ms",
};

static const char *const plain_commands[] = {
	"stop",
	"continue",
	"continue",
	"rotate",
	"rotate",
	"rotate",
	"rotate",
	"reset",
	"view",
	"view root=vfs_* threshold=1",
	"stop; continue; rotate",
	"start hz=0",
	"stop; nonsense",
};

static const char *const instances[] = { "", "instances/a/", "instances/b/", "instances/c/",
					 "instances/d/" };

static const char *const reports[] = { "showprocs",  "showmodules", "snapshot", "previous",
				       "showdetail", "showstacks",  "showtree", "showtimes",
				       "status",     "ctl",	    "timeline" };

static char path[128];

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static void nap(unsigned int most_ms)
{
	usleep(below(most_ms * 1000));
}

/* An open debugfs file keeps the module, so those who stall stay in /proc. */
static int open_file(const char *instance, const char *name, int flags, bool briefly)
{
	snprintf(path, sizeof(path), "%s/kprof/%s%s",
		 briefly && !below(4) ? "/sys/kernel/debug" : "/proc", instance, name);
	return open(path, flags);
}

static bool is_among(int error, ...)
{
	va_list allowed;
	int next;

	va_start(allowed, error);
	while ((next = va_arg(allowed, int)) && next != error)
		;
	va_end(allowed);
	return next;
}

static bool send_command(int file, const char *text)
{
	if (write(file, text, strlen(text)) > 0)
		return true;
	if (!is_among(errno, EINVAL, ERANGE, ENODATA, ENOENT, EEXIST, ENOSPC, EIO, EOPNOTSUPP, 0))
		err(1, "%s: %s", path, text);
	return false;
}

static bool command(void)
{
	int file = open_file(PICK(instances), "ctl", O_WRONLY, true);
	char text[256];
	bool done;

	if (below(2))
		snprintf(text, sizeof(text), "start %s %s", PICK(events), PICK(extras));
	else
		snprintf(text, sizeof(text), "%s", PICK(plain_commands));
	done = file >= 0 && send_command(file, text);
	close(file);
	nap(400);
	return done;
}

static bool make_or_delete(void)
{
	static const char *const forms[] = { "new %c", "new %c", "new %c owned", "delete %c" };
	int file = open_file("", "ctl", O_WRONLY, false);
	char text[32];
	bool done;

	snprintf(text, sizeof(text), PICK(forms), 'a' + below(COUNT(instances) - 1));
	done = file >= 0 && send_command(file, text);
	nap(done ? 3000 : 200);
	close(file);
	return done;
}

/* Returns NULL if the file went away. */
static char *read_whole(int file, size_t *size)
{
	static char data[64 << 20];
	ssize_t got;

	for (*size = 0; (got = read(file, data + *size, sizeof(data) - 1 - *size)) > 0;)
		*size += got;
	data[*size] = '\0';
	if (got && errno != EIO)
		err(1, "%s", path);
	return got ? NULL : data;
}

/* Where the weight is not in samples, that of unknown code is in no row and no heading. */
static void check_rows(const char *text)
{
	const char *note = strstr(text, "\n# weight is "), *row = strstr(text, "\n\n");
	unsigned long long total, unknown, sum = 0;

	if (!row || sscanf(text, "%llu samples, %llu unknown", &total, &unknown) != 2)
		errx(1, "%s has no heading: %.200s", path, text);
	if (note)
		total = strtoull(strchr(note, ',') + 1, NULL, 10);
	for (row++; row[1]; row = strchr(row + 1, '\n'))
		sum += strtoull(row + 1, NULL, 10);
	if (note && unknown ? sum > total : sum + unknown != total)
		errx(1, "%s: the rows come to %llu: %.400s", path, sum, text);
}

static uint64_t varint(const uint8_t **at)
{
	uint64_t value = 0;

	for (int shift = 0;; shift += 7) {
		value |= (uint64_t)(**at & 0x7f) << shift;
		if (*(*at)++ < 0x80)
			return value;
	}
}

static void check_recording(const uint8_t *at, size_t size)
{
	uint64_t strings = 0, weight_key = 0, weight = ~0ULL, sum = 0, record[KPROF_FIELDS_MAX];
	const uint8_t *end = at + size, *chunk_end;
	struct kprof_chunk_header chunk = {};

	for (at += sizeof(struct kprof_file_header); at < end; at = chunk_end) {
		uint64_t fields;

		memcpy(&chunk, at, sizeof(chunk));
		at += sizeof(chunk);
		chunk_end = at + chunk.size;
		for (; chunk.type == KPROF_CHUNK_STRINGS && at < chunk_end; at += size) {
			size = varint(&at);
			strings++;
			if (size == 6 && !memcmp(at, "weight", 6))
				weight_key = strings;
		}
		for (fields = at < chunk_end ? varint(&at) : 0; at < chunk_end;) {
			for (uint64_t i = 0; i < fields; i++) {
				record[i] = varint(&at);
				if (record[i] >> 63)
					errx(1, "%s holds an address or a negative number", path);
			}
			if (chunk.type == KPROF_CHUNK_FACTS && record[KPROF_FACT_KEY] == weight_key)
				weight = record[KPROF_FACT_NUMBER];
			if (chunk.type == KPROF_CHUNK_ROWS)
				sum += record[KPROF_ROW_WEIGHT];
		}
	}
	if (chunk.type != KPROF_CHUNK_END || sum != weight)
		errx(1, "%s: the rows come to %llu of %llu", path, (unsigned long long)sum,
		     (unsigned long long)weight);
}

/* Returns whether a total was checked. */
static bool read_and_check(void)
{
	unsigned int which = below(COUNT(reports) - 1);
	int file = open_file(PICK(instances), reports[which], O_RDONLY, true);
	char *data = NULL;
	size_t size;

	if (file >= 0)
		data = read_whole(file, &size);
	else if (!is_among(errno, ENOENT, ENODATA, EIO, ENXIO, 0))
		err(1, "%s", path);
	close(file);
	if (data && which < 2)
		check_rows(data);
	else if (data && which < 4)
		check_recording((uint8_t *)data, size);
	nap(200);
	return data && which < 4;
}

static void read_slowly(const char *name)
{
	int file = open_file(PICK(instances), name, O_RDONLY, false);
	char part[4096];

	while (read(file, part, 1 + below(sizeof(part))) > 0)
		if (!below(4))
			nap(1000);
	close(file);
}

/* Returns whether it was killed before it had finished. */
static bool kill_one(void)
{
	unsigned int seed = random();
	pid_t child = fork();
	int status;

	if (!child) {
		srandom(seed);
		if (below(4))
			read_slowly(below(2) ? "timeline" : PICK(reports));
		else
			command();
		_exit(0);
	}
	nap(below(2) ? 100 : 3000);
	if (child < 0 || kill(child, SIGKILL) || waitpid(child, &status, 0) < 0)
		err(1, "child");
	if (WIFEXITED(status) && WEXITSTATUS(status))
		exit(1);
	return WIFSIGNALED(status);
}

static const struct role {
	const char *what;
	bool (*act)(void);
} roles[] = {
	{ "commands", command },
	{ "commands", command },
	{ "commands", command },
	{ "instances made or deleted", make_or_delete },
	{ "totals checked", read_and_check },
	{ "totals checked", read_and_check },
	{ "readers and writers killed", kill_one },
	{ "readers and writers killed", kill_one },
};

static void play(const struct role *role, time_t end)
{
	unsigned long done = 0;

	while (time(NULL) < end || done < 3)
		done += role->act();
	printf("# %lu %s\n", done, role->what);
	exit(0);
}

int main(int argc, char **argv)
{
	int status, failed = 0;

	if (argc != 3)
		errx(2, "usage: torture SEED SECONDS");
	for (size_t i = 0; i < COUNT(roles); i++) {
		srandom(atol(argv[1]) * COUNT(roles) + i);
		if (!fork())
			play(&roles[i], time(NULL) + atol(argv[2]));
	}
	while (wait(&status) > 0)
		failed |= status;
	return failed != 0;
}
