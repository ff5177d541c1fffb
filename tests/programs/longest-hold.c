// SPDX-License-Identifier: GPL-2.0-only
/*
 * longest-hold COMMAND...
 * Prints the longest time, in ns, for which a real-time task had to wait while the command ran.
 */
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NAP_NS 100000

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long long longest = 0;
	int status;

	if (argc < 2)
		errx(2, "usage: longest-hold COMMAND...");
	if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param){ 1 }))
		err(1, "sched_setscheduler");
	if (!fork()) {
		if (freopen("/dev/null", "w", stdout))
			execvp(argv[1], argv + 1);
		err(1, "%s", argv[1]);
	}
	while (!waitpid(-1, &status, WNOHANG)) {
		long long late = -now_ns() - NAP_NS;

		nanosleep(&(struct timespec){ 0, NAP_NS }, NULL);
		late += now_ns();
		if (late > longest)
			longest = late;
	}
	printf("%lld\n", longest);
	return status != 0;
}
