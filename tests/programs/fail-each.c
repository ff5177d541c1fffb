// SPDX-License-Identifier: GPL-2.0-only
/*
 * fail-each write BEFORE COMMAND | read FILE | load MODULE PARAMETERS
 * Does one thing again and again, with one of the kernel's allocations failing each time. It must
 * work all the same, or fail and change nothing. Prints how many times it failed.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NEVER 1000000
/* A longer run of allocations is one loop. Its middle is tried in strides. */
#define EDGE 150
#define STRIDE 37

struct text {
	char data[4 << 20];
	size_t size;
};

static struct text wanted, got;
static int fail_nth;

static void arm(int nth)
{
	dprintf(fail_nth, "%d", nth);
}

/* Returns how many allocations were made, if none of them was the one to fail. */
static int disarm(int nth)
{
	char left[16] = "";
	int error = errno;

	/* This very read can be the one to fail. */
	if (pread(fail_nth, left, sizeof(left) - 1, 0) <= 0 && errno != EFAULT)
		err(1, "fail-nth");
	arm(0);
	errno = error;
	return nth - atoi(left);
}

static bool read_file(const char *path, struct text *text)
{
	int file = open(path, O_RDONLY), error;
	ssize_t size = -1;

	for (text->size = 0; file >= 0; text->size += size) {
		size = read(file, text->data + text->size, sizeof(text->data) - 1 - text->size);
		if (size <= 0)
			break;
	}
	error = errno;
	text->data[text->size] = '\0';
	close(file);
	errno = error;
	return !size;
}

static bool write_ctl(const char *text)
{
	int file = open("/proc/kprof/ctl", O_WRONLY), error;
	bool done = file >= 0 && write(file, text, strlen(text)) > 0;

	error = errno;
	close(file);
	errno = error;
	return done;
}

/* The state and the options. */
static void read_state(struct text *text)
{
	if (!read_file("/proc/kprof/status", text))
		err(1, "status");
	*strstr(text->data, "\nevent:") = '\0';
}

static bool try_write(char **arguments, int nth, int *made)
{
	bool done;
	int error;

	if (!write_ctl(arguments[0]))
		err(1, "%s", arguments[0]);
	read_state(&wanted);
	arm(nth);
	done = write_ctl(arguments[1]);
	*made = disarm(nth);
	error = errno;
	read_state(&got);
	if (!done && strcmp(wanted.data, got.data))
		errx(1, "allocation %d: refused, and yet: %s", nth, got.data);
	errno = error;
	return done;
}

static bool try_read(char **arguments, int nth, int *made)
{
	bool done;

	/* The first read copies names, which the next ones count as memory. */
	for (int i = 0; nth == NEVER && i < 2; i++)
		read_file(arguments[0], &wanted);
	arm(nth);
	done = read_file(arguments[0], &got);
	*made = disarm(nth);
	if (done && (got.size != wanted.size || memcmp(got.data, wanted.data, got.size)))
		errx(1, "allocation %d: another text: %.2000s", nth, got.data);
	return done;
}

static bool try_load(char **arguments, int nth, int *made)
{
	bool done;
	int error;

	if (nth == NEVER) {
		int file = open(arguments[0], O_RDONLY);

		wanted.size = read(file, wanted.data, sizeof(wanted.data));
	}
	arm(nth);
	done = !syscall(SYS_init_module, wanted.data, wanted.size, arguments[1]);
	*made = disarm(nth);
	error = errno;
	if (done != !access("/proc/kprof/ctl", F_OK) ||
	    (done && syscall(SYS_delete_module, "kprofiler", 0)))
		errx(1, "allocation %d: half loaded", nth);
	errno = error;
	return done;
}

int main(int argc, char **argv)
{
	bool (*attempt)(char **arguments, int nth, int *made);
	int all, made, failures = 0;

	if (argc < 3)
		errx(2,
		     "usage: fail-each write BEFORE COMMAND | read FILE | load MODULE PARAMETERS");
	attempt = argv[1][0] == 'w' ? try_write : argv[1][0] == 'r' ? try_read : try_load;
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	if (fail_nth < 0 || mlockall(MCL_CURRENT | MCL_FUTURE) || !attempt(argv + 2, NEVER, &all))
		err(1, "with no failure");
	for (int nth = 1; nth <= all; nth += nth < EDGE || nth + STRIDE > all - EDGE ? 1 : STRIDE) {
		if (attempt(argv + 2, nth, &made))
			continue;
		failures++;
		if (errno != ENOMEM && errno != EFAULT && attempt != try_load)
			err(1, "allocation %d", nth);
	}
	printf("%d\n", failures);
	return 0;
}
