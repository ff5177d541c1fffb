// SPDX-License-Identifier: GPL-2.0-only
/*
 * cpu-time PROGRAM
 * Prints the nanoseconds for which a program and its children were on a CPU, to the microsecond.
 */
#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct rusage used;
	struct timeval sum;
	int status;

	if (argc != 2)
		errx(2, "usage: cpu-time PROGRAM");
	if (!fork()) {
		if (freopen("/dev/null", "w", stdout))
			execvp(argv[1], argv + 1);
		err(1, "%s", argv[1]);
	}
	if (wait3(&status, 0, &used) < 0 || status)
		errx(1, "%s failed", argv[1]);
	timeradd(&used.ru_utime, &used.ru_stime, &sum);
	printf("%lld\n", sum.tv_sec * 1000000000LL + sum.tv_usec * 1000LL);
	return 0;
}
