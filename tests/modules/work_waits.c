// SPDX-License-Identifier: GPL-2.0-only
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/semaphore.h>

#include "work.h"

static __always_inline void sleep_until(ktime_t end, unsigned int state)
{
	set_current_state(state);
	schedule_hrtimeout(&end, HRTIMER_MODE_ABS_HARD);
}

static known void sleep_70(ktime_t end)
{
	sleep_until(end, TASK_UNINTERRUPTIBLE);
}

static known void sleep_30(ktime_t end)
{
	sleep_until(end, TASK_INTERRUPTIBLE);
}

void work_sleep(ktime_t end, unsigned int unused)
{
	sleep_70(end - div_u64(end - ktime_get(), 10) * 3);
	sleep_30(end);
}

void work_naps(ktime_t end, unsigned int us)
{
	while (ktime_get() < end)
		sleep_until(ktime_get() + us * NSEC_PER_USEC, TASK_UNINTERRUPTIBLE);
}

static DECLARE_COMPLETION(awaited);

void work_await(ktime_t end, unsigned int unused)
{
	if (wait_for_completion_interruptible(&awaited))
		pr_debug("interrupted\n");
}

void work_wake(ktime_t end, unsigned int unused)
{
	complete(&awaited);
}

enum {
	MUTEX,
	RWSEM,
	SEMAPHORE,
	SPINLOCK
};

static DEFINE_MUTEX(mutex);
static DECLARE_RWSEM(rwsem);
static DEFINE_SPINLOCK(spinlock);
static struct semaphore semaphore = __SEMAPHORE_INITIALIZER(semaphore, 1);

struct rival {
	unsigned int kind;
	ktime_t end;
	bool holds;
	struct completion done;
};

static known void take_and_hold(unsigned int kind, ktime_t end, bool *holds)
{
	if (kind == SPINLOCK) {
		spin_lock(&spinlock);
		WRITE_ONCE(*holds, true);
		spin_until(end);
		spin_unlock(&spinlock);
		return;
	}
	if (kind == MUTEX)
		mutex_lock(&mutex);
	else if (kind == RWSEM)
		down_write(&rwsem);
	else
		down(&semaphore);
	WRITE_ONCE(*holds, true);
	if (end)
		sleep_until(end, TASK_UNINTERRUPTIBLE);
	if (kind == MUTEX)
		mutex_unlock(&mutex);
	else if (kind == RWSEM)
		up_write(&rwsem);
	else
		up(&semaphore);
}

static int rival_main(void *data)
{
	struct rival *rival = data;

	take_and_hold(rival->kind, rival->end, &rival->holds);
	kthread_complete_and_exit(&rival->done, 0);
}

static void start_rival(struct rival *rival, unsigned int kind, ktime_t end, unsigned int cpu)
{
	*rival = (struct rival){ kind, end };
	init_completion(&rival->done);
	if (IS_ERR(kthread_run_on_cpu(rival_main, rival, cpu % num_online_cpus(), "rival/%u")))
		complete(&rival->done);
}

/* The first to wait for a spinlock passes no tracepoint. So that takes CPUs 0 to 2, from CPU 0. */
void work_contend(ktime_t end, unsigned int kind)
{
	struct rival holder, first;
	bool holds;

	start_rival(&holder, kind, end, 1);
	while (!READ_ONCE(holder.holds))
		sleep_until(ktime_get() + 100 * NSEC_PER_USEC, TASK_UNINTERRUPTIBLE);
	if (kind == SPINLOCK) {
		start_rival(&first, kind, 0, 2);
		while (!IS_ENABLED(CONFIG_PREEMPT_RT) && !spin_is_contended(&spinlock) &&
		       ktime_get() < end)
			cond_resched();
	}
	take_and_hold(kind, 0, &holds);
	wait_for_completion(&holder.done);
	if (kind == SPINLOCK)
		wait_for_completion(&first.done);
}

struct turns {
	unsigned int count;
	struct completion done;
};

/* Whoever holds the mutex gives the CPU to the other, who then has to wait for it. */
static known void take_turns(unsigned int count)
{
	while (count--) {
		mutex_lock(&mutex);
		yield();
		mutex_unlock(&mutex);
		yield();
	}
}

static int turns_main(void *data)
{
	struct turns *turns = data;

	take_turns(turns->count);
	kthread_complete_and_exit(&turns->done, 0);
}

void work_handoffs(ktime_t end, unsigned int count)
{
	struct task_struct *threads[2];
	struct turns turns[2];
	unsigned int i;

	/* Above the two, until both are there. */
	sched_set_fifo(current);
	for (i = 0; i < ARRAY_SIZE(turns); i++) {
		turns[i].count = count / 2;
		init_completion(&turns[i].done);
	}
	for (i = 0; i < ARRAY_SIZE(turns); i++) {
		threads[i] = kthread_create_on_cpu(turns_main, &turns[i], 0, "turns/%u");
		if (IS_ERR(threads[i]))
			complete(&turns[i].done);
	}
	for (i = 0; i < ARRAY_SIZE(turns); i++) {
		if (!IS_ERR(threads[i])) {
			sched_set_fifo_low(threads[i]);
			wake_up_process(threads[i]);
		}
	}
	for (i = 0; i < ARRAY_SIZE(turns); i++)
		wait_for_completion(&turns[i].done);
	sched_set_normal(current, 0);
}
