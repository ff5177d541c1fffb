// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live/child.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static void run_when_released(int gate, char *const *argv, bool spare_stdout)
{
	char released;
	int error;

	if (read(gate, &released, sizeof(released)) <= 0)
		_exit(EXIT_FAILURE);
	if (spare_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	execvp(argv[0], argv);
	error = errno;
	send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

void child_prepare(struct child *child, char *const *argv, bool spare_stdout)
{
	int ends[2];

	child->name = argv[0];
	child->pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
	if (child->pid < 0)
		err(EXIT_FAILURE, "cannot start %s", child->name);
	if (!child->pid) {
		close(ends[0]);
		run_when_released(ends[1], argv, spare_stdout);
	}
	close(ends[1]);
	child->gate = ends[0];
}

int child_release(struct child *child)
{
	int error = 0;

	/* A successful exec closes the other end. */
	if (send(child->gate, "", 1, MSG_NOSIGNAL) < 0 ||
	    read(child->gate, &error, sizeof(error)) < 0)
		error = errno;
	if (error == ENOENT && !strchr(child->name, '/'))
		return fail(
			"cannot run %s: it is not on the PATH, which sudo changes; give its path",
			child->name);
	return error ? fail("cannot run %s: %s", child->name, strerror(error)) : 0;
}

int child_finish(struct child *child)
{
	int status;

	close(child->gate);
	if (TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0)) < 0)
		err(EXIT_FAILURE, "cannot wait for %s", child->name);
	return WIFSIGNALED(status) ? EXIT_SIGNAL(WTERMSIG(status)) : WEXITSTATUS(status);
}
