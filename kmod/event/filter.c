// SPDX-License-Identifier: GPL-2.0-only
/* Targets are resolved in the writer's namespaces, while its write is being checked. */
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <trace/events/sched.h>

#include "code/pattern.h"
#include "filter.h"
#include "session.h"
#include "tracepoint.h"

#define PROCESSES_SIZE (sizeof(struct kprof_processes) + PID_MAX_LIMIT / 8)

static int refuse_task(struct kprof_reply *reply, const char *option, u32 id)
{
	return kprof_refuse(reply, -ESRCH, "no task with %s %u; check the number with ps", option,
			    id);
}

static int find_processes(struct kprof_filter *filter, const struct kprof_ids *pids,
			  struct kprof_reply *reply)
{
	struct task_struct *task;
	unsigned int i;

	filter->processes = kvzalloc(PROCESSES_SIZE, GFP_KERNEL);
	if (!filter->processes)
		return kprof_refuse_memory(reply);
	filter->followed_until = ktime_get_ns();
	for (i = 0; i < pids->count; i++) {
		rcu_read_lock();
		task = pid_task(find_vpid(pids->ids[i]), PIDTYPE_PID);
		if (task)
			__set_bit(task->tgid, filter->processes->tgids);
		rcu_read_unlock();
		if (!task)
			return refuse_task(reply, "pid", pids->ids[i]);
	}
	return 0;
}

static int find_threads(struct kprof_filter *filter, const struct kprof_ids *tids,
			struct kprof_reply *reply)
{
	unsigned int i;

	filter->threads = kcalloc(tids->count, sizeof(*filter->threads), GFP_KERNEL);
	if (!filter->threads)
		return kprof_refuse_memory(reply);
	for (i = 0; i < tids->count; i++) {
		struct pid *pid = find_get_pid(tids->ids[i]);

		filter->threads[filter->thread_count++] = pid;
		if (!pid || !pid_has_task(pid, PIDTYPE_PID))
			return refuse_task(reply, "tid", tids->ids[i]);
	}
	return 0;
}

static int copy_comm(struct kprof_filter *filter, const char *comm, struct kprof_reply *reply)
{
	size_t plain = strcspn(comm, "*?[\\");

	if (!IS_ENABLED(CONFIG_GLOB) && comm[plain])
		return kprof_refuse_glob(reply);
	/* The kernel cuts names short, so a longer one could never match. */
	filter->comm = plain >= TASK_COMM_LEN ? kstrndup(comm, TASK_COMM_LEN - 1, GFP_KERNEL) :
						kstrdup(comm, GFP_KERNEL);
	return filter->comm ? 0 : kprof_refuse_memory(reply);
}

static int find_cgroup(struct kprof_filter *filter, const char *name, struct kprof_reply *reply)
{
	struct cgroup *cgroup = kprof_cgroup_get_by_path(name);

	if (IS_ERR(cgroup))
		return kprof_refuse(reply, -ENOENT,
				    "no cgroup '%.256s'; give a v2 path, as in /proc/PID/cgroup",
				    name);
	filter->cgroup = cgroup;
	return 0;
}

/* Call kprof_filter_destroy() even if this fails. */
int kprof_filter_init(struct kprof_filter *filter, const struct kprof_options *options,
		      struct kprof_reply *reply)
{
	int error = 0;

	filter->active = options->pids.count || options->tids.count || options->comm ||
			 options->cgroup || filter->cpus;
	if (options->pids.count)
		error = find_processes(filter, &options->pids, reply);
	if (!error && options->pids.count && !options->tids.count)
		filter->required = filter->processes->tgids;
	if (!error && options->tids.count)
		error = find_threads(filter, &options->tids, reply);
	if (!error && options->comm)
		error = copy_comm(filter, options->comm, reply);
	if (!error && options->cgroup)
		error = find_cgroup(filter, options->cgroup, reply);
	return error;
}

static void free_once_unhooked(struct work_struct *work)
{
	tracepoint_synchronize_unregister();
	kvfree(container_of(work, struct kprof_processes, freeing));
}

/* The hook may still be running. Waiting here would be most of the time that a stop takes. */
static void free_processes(struct kprof_processes *processes)
{
	if (!processes)
		return;
	INIT_WORK(&processes->freeing, free_once_unhooked);
	queue_work(kprof_workqueue, &processes->freeing);
}

void kprof_filter_destroy(struct kprof_filter *filter)
{
	while (filter->thread_count)
		put_pid(filter->threads[--filter->thread_count]);
	kfree(filter->threads);
	free_processes(filter->processes);
	kfree(filter->comm);
	kprof_cgroup_put(filter->cgroup);
}

size_t kprof_filter_bytes(const struct kprof_filter *filter)
{
	return (filter->processes ? PROCESSES_SIZE : 0) +
	       filter->thread_count * sizeof(*filter->threads);
}

/* Every new process takes its parent's bit, which also clears that of a pid's earlier owner. */
static void inherit(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct kprof_processes *processes = data;
	bool followed = test_bit(parent->tgid, processes->tgids);

	if (followed != test_bit(child->tgid, processes->tgids))
		assign_bit(child->tgid, processes->tgids, followed);
}

static const struct kprof_hook hooks[] = {
	KPROF_HOOK(sched_process_fork, inherit),
	{},
};

/* For the processes that were born while the hook was off. Parents come first in the list. */
static void catch_up(struct kprof_filter *filter, u64 until)
{
	struct task_struct *task;

	rcu_read_lock();
	for_each_process(task)
		if (task->start_time > filter->followed_until && task->start_time <= until)
			inherit(filter->processes, rcu_dereference(task->real_parent), task);
	rcu_read_unlock();
}

int kprof_filter_attach(struct kprof_filter *filter, struct kprof_reply *reply)
{
	int error;

	if (!filter->processes)
		return 0;
	error = kprof_hooks_attach(hooks, filter->processes, reply);
	if (!error)
		catch_up(filter, ktime_get_ns());
	return error;
}

void kprof_filter_detach(struct kprof_filter *filter)
{
	if (!filter->processes)
		return;
	filter->followed_until = ktime_get_ns();
	kprof_hooks_unhook(hooks, filter->processes);
}

static bool is_named(const struct kprof_filter *filter, struct task_struct *task)
{
	unsigned int i;

	if (filter->processes && test_bit(task->tgid, filter->processes->tgids))
		return true;
	for (i = 0; i < filter->thread_count; i++)
		if (filter->threads[i] == task_pid(task))
			return true;
	return !filter->processes && !filter->threads;
}

bool kprof_filter_passes(const struct kprof_filter *filter, struct task_struct *task)
{
	return is_named(filter, task) &&
	       (!filter->cpus || cpumask_test_cpu(task_cpu(task), filter->cpus)) &&
	       (!filter->cgroup || task_under_cgroup_hierarchy(task, filter->cgroup)) &&
	       (!filter->comm || kprof_glob_match(filter->comm, task->comm));
}
