// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "live/waiter.h"

#ifndef PIDFD_THREAD
#define PIDFD_THREAD O_EXCL /* since Linux 6.9 */
#endif

#define UNPOLLED_CHECK_NS NSEC_PER_SEC

/* Places in the table of descriptors. */
enum {
	POLLED_SIGNALS = 1,
	POLLED_INPUT,
	POLLED_TASKS
};

uint64_t now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

static void add_polled(struct waiter *waiter, int fd)
{
	table_append(&waiter->polled.table, &(struct pollfd){ .fd = fd, .events = POLLIN });
}

void waiter_init(struct waiter *waiter)
{
	struct sigaction hangup;
	sigset_t signals;
	int fd;

	*waiter = (struct waiter){ .input = -1 };
	TABLE_INIT(&waiter->polled, 0);
	TABLE_INIT(&waiter->unpolled, 0);

	/* A script's background job ignores SIGINT too, but only nohup means it. */
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot wait for signals");
	sigaddset(&signals, SIGPIPE);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	add_polled(waiter, fd);
	add_polled(waiter, -1);
}

void waiter_free(struct waiter *waiter)
{
	for (uint32_t i = 1; i < waiter->polled.end; i++)
		if (i != POLLED_INPUT && waiter->polled.at[i].fd >= 0)
			close(waiter->polled.at[i].fd);
	table_free(&waiter->polled.table);
	table_free(&waiter->unpolled.table);
}

void waiter_add_task(struct waiter *waiter, pid_t id, bool is_thread)
{
	int fd = syscall(SYS_pidfd_open, id, is_thread ? PIDFD_THREAD : 0);

	if (fd >= 0)
		add_polled(waiter, fd);
	else
		table_append(&waiter->unpolled.table, &id);
	waiter->tasks++;
}

static bool has_ended(pid_t id)
{
	siginfo_t child = {};

	if (!waitid(P_PID, id, &child, WEXITED | WNOHANG | WNOWAIT))
		return child.si_pid;
	return kill(id, 0) && errno == ESRCH;
}

static bool all_tasks_ended(struct waiter *waiter)
{
	for (uint32_t i = POLLED_TASKS; i < waiter->polled.end; i++) {
		struct pollfd *task = &waiter->polled.at[i];

		if (!task->revents)
			continue;
		close(task->fd);
		*task = (struct pollfd){ .fd = -1 };
		waiter->tasks_ended++;
	}
	while (waiter->unpolled.end > 1 &&
	       has_ended(waiter->unpolled.at[waiter->unpolled.end - 1])) {
		waiter->unpolled.end--;
		waiter->tasks_ended++;
	}
	return waiter->tasks && waiter->tasks_ended == waiter->tasks;
}

static bool has_come(uint64_t *time)
{
	if (!*time || now_ns() < *time)
		return false;
	*time = 0;
	return true;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a && (!b || a < b) ? a : b;
}

/* Returns false if a signal's handler ran. */
static bool sleep_once(struct waiter *waiter)
{
	uint64_t now = now_ns(), until = earlier(waiter->deadline, waiter->tick), left;
	struct timespec timeout;

	if (waiter->unpolled.end > 1)
		until = earlier(until, now + UNPOLLED_CHECK_NS);
	left = until > now ? until - now : 0;
	timeout = (struct timespec){ left / NSEC_PER_SEC, left % NSEC_PER_SEC };
	waiter->polled.at[POLLED_INPUT].fd = waiter->input;
	if (ppoll(waiter->polled.at + 1, waiter->polled.end - 1, until ? &timeout : NULL, NULL) >=
	    0)
		return true;
	if (errno != EINTR)
		err(EXIT_FAILURE, "cannot wait");
	return false;
}

static bool take_signal(struct waiter *waiter)
{
	const struct pollfd *signals = &waiter->polled.at[POLLED_SIGNALS];
	struct signalfd_siginfo signal = { .ssi_signo = SIGHUP };

	/* Under nohup, a terminal that went away sends no signal. */
	if (!(waiter->polled.at[POLLED_INPUT].revents & ~POLLIN) &&
	    (!signals->revents || read(signals->fd, &signal, sizeof(signal)) < 0))
		return false;
	waiter->signal = signal.ssi_signo;
	waiter->signal_from_terminal = signal.ssi_signo == SIGINT && signal.ssi_code == SI_KERNEL;
	return true;
}

enum wake waiter_wait(struct waiter *waiter)
{
	while (!all_tasks_ended(waiter)) {
		if (has_come(&waiter->deadline))
			return WAKE_DEADLINE;
		if (!sleep_once(waiter))
			return WAKE_INPUT;
		if (take_signal(waiter))
			return WAKE_SIGNAL;
		if (waiter->polled.at[POLLED_INPUT].revents)
			return WAKE_INPUT;
		if (has_come(&waiter->tick))
			return WAKE_TICK;
	}
	return WAKE_TASKS_ENDED;
}
