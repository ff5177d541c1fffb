// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "adopt.h"
#include "waits.h"

static unsigned long switches_of(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

static bool is_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	return READ_ONCE(task->on_cpu);
#else
	return task == current;
#endif
}

static void adopt(struct kprof_session *session, struct task_struct *task,
		  kprof_task_left_fn *task_left)
{
	unsigned long switches = switches_of(task);
	struct kprof_wait *wait;
	unsigned int state;

	raw_spin_lock_irq(&task->pi_lock);
	state = READ_ONCE(task->__state);
	if (!is_on_cpu(task) && !(state & TASK_NEW) &&
	    !kprof_wait_find(session, (unsigned long)task) &&
	    (!session->selective || kprof_session_selects(session, task))) {
		task_left(session, task, state, 0);
		/* One that was runnable may have run meanwhile. */
		smp_mb();
		wait = is_on_cpu(task) || switches != switches_of(task) ?
			       kprof_wait_find_locked(session, (unsigned long)task) :
			       NULL;
		if (wait)
			kprof_wait_discard(session, wait);
	}
	raw_spin_unlock_irq(&task->pi_lock);
}

/* A task passes its hook just before it is on the CPU, and may have been adopted in between. */
static void disown_if_running(struct kprof_session *session, struct task_struct *task, u64 adopted)
{
	struct kprof_wait *wait;

	local_irq_disable();
	wait = kprof_wait_find_locked(session, (unsigned long)task);
	if (wait && wait->opened <= adopted && is_on_cpu(task))
		kprof_wait_discard(session, wait);
	else if (wait)
		kprof_wait_unlock(wait);
	local_irq_enable();
}

/* Returns the number of tasks, and takes a reference to each of the first @room. */
static size_t list_tasks(struct task_struct **tasks, size_t room)
{
	struct task_struct *process, *task;
	size_t count = 0;

	rcu_read_lock();
	for_each_process_thread(process, task)
		if (count++ < room)
			tasks[count - 1] = get_task_struct(task);
	rcu_read_unlock();
	return count;
}

/* Tasks that are added meanwhile come last in the list, and the hooks see them anyway. */
int kprof_adopt_waits(struct kprof_session *session, kprof_task_left_fn *task_left)
{
	size_t room = list_tasks(NULL, 0) + 1024, count, i;
	struct task_struct **tasks = kvcalloc(room, sizeof(*tasks), GFP_KERNEL);
	u64 adopted;

	if (!tasks)
		return -ENOMEM;
	count = min(list_tasks(tasks, room), room);
	for (i = 0; i < count; i++) {
		adopt(session, tasks[i], task_left);
		cond_resched();
	}
	adopted = kprof_wait_clock();
	/* Interrupts are off from that hook until the task is on the CPU. */
	kick_all_cpus_sync();
	for (i = 0; i < count; i++) {
		disown_if_running(session, tasks[i], adopted);
		put_task_struct(tasks[i]);
		cond_resched();
	}
	kvfree(tasks);
	return 0;
}
