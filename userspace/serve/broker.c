// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live/waiter.h"
#include "serve/job.h"
#include "serve/serve.h"

/* Each takes one of the module's 64 instances, or three for wall. */
#define JOBS_MAX 8

/* Twice the time after which Prometheus holds a series to be stale. */
#define METRICS_WANTED_NS (600 * NSEC_PER_SEC)

struct broker {
	pid_t front;
	int socket, children;
	struct waiter waiter;
	struct metrics metrics;

	struct job {
		pid_t pid;
		uint64_t id;
		int body;
	} jobs[JOBS_MAX];
	unsigned int job_count;
};

/* Takes @body over. */
static void answer(struct broker *broker, uint64_t id, enum outcome outcome, int body)
{
	answer_send(broker->socket, &(struct answer){ id, outcome }, body);
	close(body);
}

static void end_job(struct broker *broker, struct job *job, int status)
{
	if (WIFSIGNALED(status) && !ftruncate(job->body, 0) && !lseek(job->body, 0, SEEK_SET))
		dprintf(job->body, "the profile was cut short: %s\n", strsignal(WTERMSIG(status)));
	answer(broker, job->id, WIFEXITED(status) ? WEXITSTATUS(status) : OUTCOME_FAILED,
	       job->body);
	*job = broker->jobs[--broker->job_count];
}

static void reap_jobs(struct broker *broker)
{
	struct signalfd_siginfo signal;
	int status;

	if (read(broker->children, &signal, sizeof(signal)) < 0)
		return;
	for (unsigned int i = broker->job_count; i--;)
		if (waitpid(broker->jobs[i].pid, &status, WNOHANG) > 0)
			end_job(broker, &broker->jobs[i], status);
}

/* It keeps its place until it has ended, which is when its instance is gone. */
static void cancel_job(struct broker *broker, uint64_t id)
{
	for (unsigned int i = 0; i < broker->job_count; i++)
		if (broker->jobs[i].id == id)
			kill(broker->jobs[i].pid, SIGKILL);
}

static void serve_profile(struct broker *broker, const struct order *order, int body)
{
	pid_t pid;

	if (broker->job_count == JOBS_MAX) {
		dprintf(body, "%d profiles are being taken, which is the limit; try again later\n",
			JOBS_MAX);
		answer(broker, order->id, OUTCOME_BUSY, body);
		return;
	}
	pid = job_start(order, body, broker->metrics.of_jobs);
	if (pid < 0) {
		dprintf(body, "cannot start a process: %m\n");
		answer(broker, order->id, OUTCOME_FAILED, body);
		return;
	}
	broker->jobs[broker->job_count++] = (struct job){ pid, order->id, body };
}

static int update_metrics(struct broker *broker)
{
	broker->waiter.tick = now_ns() + METRICS_WANTED_NS;
	return metrics_update(&broker->metrics);
}

static void serve_metrics(struct broker *broker, const struct order *order, int body)
{
	FILE *out = fdopen(dup(body), "w");

	if (!out)
		err(EXIT_FAILURE, "cannot write metrics");
	/* A failure shows in the rate of sampling, and the other metrics still hold. */
	update_metrics(broker);
	metrics_print(out, &broker->metrics, broker->front, broker->job_count);
	answer(broker, order->id, fclose(out) ? OUTCOME_FAILED : OUTCOME_DONE, body);
}

static int new_body(void)
{
	int body = memfd_create("kprof", 0);

	if (body < 0)
		err(EXIT_FAILURE, "cannot make a file in memory");
	return body;
}

/* Returns 0, or -1 after a message if the front is no longer to be worked with. */
static int take_order(struct broker *broker)
{
	struct order order;
	ssize_t size = recv(broker->socket, &order, sizeof(order), MSG_DONTWAIT | MSG_TRUNC);

	if (size < 0 && errno == EAGAIN)
		return 0;
	if (size != sizeof(order))
		return fail("the HTTP process has ended");
	if (order.kind == ORDER_CANCEL)
		cancel_job(broker, order.id);
	else if (order.kind == ORDER_METRICS)
		serve_metrics(broker, &order, new_body());
	else if (order.kind == ORDER_PROFILE && order_is_sound(&order))
		serve_profile(broker, &order, new_body());
	else
		return fail("the HTTP process has sent a bad order");
	return 0;
}

static void watch_front_and_jobs(struct broker *broker)
{
	struct epoll_event readable = { .events = EPOLLIN };
	int both = epoll_create1(0);
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	broker->children = signalfd(-1, &signals, SFD_NONBLOCK);
	if (epoll_ctl(both, EPOLL_CTL_ADD, broker->socket, &readable) ||
	    epoll_ctl(both, EPOLL_CTL_ADD, broker->children, &readable))
		err(EXIT_FAILURE, "cannot wait");
	waiter_init(&broker->waiter);
	broker->waiter.input = both;
}

/* This comes first, so that the front inherits nothing of the module's. */
static int start_front(struct broker *broker, struct service *service)
{
	int listener = address_listen(&service->address), ends[2];
	struct order order;

	broker->front = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) ? -1 : fork();
	if (broker->front < 0)
		err(EXIT_FAILURE, "cannot start the HTTP process");
	if (!broker->front) {
		close(ends[0]);
		front_run(service, listener, ends[1]);
	}
	close(ends[1]);
	close(listener);
	broker->socket = ends[0];
	/* If it is not ready, it has said why. */
	return recv(broker->socket, &order, sizeof(order), 0) > 0 ? 0 : -1;
}

static int start(struct broker *broker, struct service *service)
{
	struct instance *trial;
	char *address;

	if (start_front(broker, service))
		return -1;
	/* This loads the module, while that is still allowed. */
	trial = instance_new();
	if (!trial)
		return -1;
	instance_free(trial);
	privilege_keep_profiling();
	watch_front_and_jobs(broker);
	metrics_init(&broker->metrics, service->metrics_hz);
	if (update_metrics(broker))
		return -1;
	address = address_text(&service->address);
	warnx("serving %s://%s/ to clients with the token in %s",
	      service->key_path ? "https" : "http", address, service->token_path);
	free(address);
	return 0;
}

static void stop(struct broker *broker)
{
	/* This process may not signal the front, which ends when its socket does. */
	close(broker->socket);
	for (unsigned int i = 0; i < broker->job_count; i++) {
		kill(broker->jobs[i].pid, SIGKILL);
		waitpid(broker->jobs[i].pid, NULL, 0);
	}
	metrics_rest(&broker->metrics);
	waitpid(broker->front, NULL, 0);
}

int broker_run(struct service *service)
{
	struct broker broker = {};
	enum wake wake;
	int error;

	closefrom(STDERR_FILENO + 1);
	error = start(&broker, service);
	while (!error && (wake = waiter_wait(&broker.waiter)) < WAKE_SIGNAL) {
		if (wake == WAKE_TICK)
			metrics_rest(&broker.metrics);
		reap_jobs(&broker);
		error = take_order(&broker);
	}
	stop(&broker);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
