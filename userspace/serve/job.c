// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "live/instance.h"
#include "output/output.h"
#include "serve/job.h"

static int set_options(struct settings *settings, const struct order *order)
{
	const struct served_event *event = &served_events[order->event];

	settings_add(settings, "event", event->name);
	settings_add(settings, "stacks", NULL);
	settings_add_number(settings, "duration", order->seconds, "s");
	if (event->takes_hz)
		settings_add_number(settings, "hz", order->hz, "");
	for (int i = 0; i < ORDER_FILTERS; i++)
		if (*order->filters[i] &&
		    settings_add(settings, order_filters[i], order->filters[i]))
			return -1;
	return 0;
}

static uint32_t if_kept(uint32_t labels, enum order_label label, uint32_t value)
{
	return labels & BIT(label) ? value : 0;
}

/* Rows that then agree become one. */
static void keep_labels(struct profile *profile, uint32_t labels)
{
	TABLE(struct row) merged;

	TABLE_INIT(&merged, offsetof(struct row, sums));
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		const struct task *whole = &profile->tasks.at[row->task];
		struct task task = {
			.comm = if_kept(labels, ORDER_COMM, whole->comm),
			.pid = if_kept(labels, ORDER_PID, whole->pid),
			.tid = if_kept(labels, ORDER_TID, whole->tid),
			.cgroup = if_kept(labels, ORDER_CGROUP, whole->cgroup),
		};
		struct row key = {
			.stack = row->stack,
			.task = table_intern(&profile->tasks.table, &task),
			.cpu = if_kept(labels, ORDER_CPU, row->cpu),
			.context = if_kept(labels, ORDER_CONTEXT, row->context),
			.waker = if_kept(labels, ORDER_WAKER, row->waker),
		};
		uint32_t place = table_intern(&merged.table, &key);

		merged.at[place].weight += row->weight;
		merged.at[place].count += row->count;
	}
	table_free(&profile->rows.table);
	profile->rows.table = merged.table;
}

/* Such as a task or cgroup that is not there, or an event that this machine lacks. */
static bool is_fault_of_order(int error)
{
	return error == -EINVAL || error == -ERANGE || error == -ESRCH || error == -ENOENT ||
	       error == -EOPNOTSUPP;
}

static enum outcome take_profile(const struct order *order, struct losses *losses)
{
	struct settings settings = {};
	struct instance *instance;
	struct profile *profile;
	int error;

	if (set_options(&settings, order))
		return OUTCOME_BAD_ORDER;
	instance = instance_new();
	if (!instance)
		return OUTCOME_FAILED;
	error = instance_start(instance, &settings);
	if (error)
		return is_fault_of_order(error) ? OUTCOME_BAD_ORDER : OUTCOME_FAILED;
	sleep(order->seconds);
	profile = instance_stop(instance) ? NULL : instance_snapshot(instance);
	instance_free(instance);
	if (!profile)
		return OUTCOME_FAILED;
	losses_add(losses, profile);
	keep_labels(profile, order->labels);
	/* Warnings on the way must not become part of the profile. */
	rewind(stdout);
	if (ftruncate(STDOUT_FILENO, 0) || output_pprof(stdout, profile) || fflush(stdout) ||
	    ferror(stdout))
		return OUTCOME_FAILED;
	return OUTCOME_DONE;
}

pid_t job_start(const struct order *order, int body, struct losses *losses)
{
	pid_t broker = getpid(), pid = fork();

	if (pid)
		return pid;
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != broker ||
	    dup2(body, STDOUT_FILENO) < 0 || dup2(body, STDERR_FILENO) < 0)
		_exit(OUTCOME_FAILED);
	closefrom(STDERR_FILENO + 1);
	_exit(take_profile(order, losses));
}
