// SPDX-License-Identifier: GPL-2.0-only
/*
 * event=offcpu and event=runq. A task that leaves the CPU is blocked until it is woken, and then
 * runnable until it is back; one that is preempted is runnable at once. Both have the stack at
 * which it left. These probes run with interrupts off, under the scheduler's locks.
 */
#include <linux/mm_types.h> /* which the next one forgets */
#include <trace/events/sched.h>

#include "adopt.h"
#include "waits.h"

static bool is_runq(const struct kprof_session *session)
{
	return session->event.source == &kprof_runq_source;
}

/* Unless the user has picked the task. */
static bool only_waits_for_work(const struct kprof_session *session, struct task_struct *task,
				unsigned int state)
{
	const struct kprof_filter *filter = &session->filter;

	if (session->idle || filter->processes || filter->threads || filter->comm)
		return false;
	return task->flags & PF_KTHREAD &&
	       (state & (TASK_NOLOAD | TASK_UNINTERRUPTIBLE)) != TASK_UNINTERRUPTIBLE;
}

/* @state is TASK_RUNNING if the task stays runnable. */
static noinline void task_left(struct kprof_session *session, struct task_struct *task,
			       unsigned int state, u32 leaf)
{
	struct kprof_origin origin = {
		.task = task,
		.context = KPROF_CONTEXT_TASK,
		.trim = KPROF_TRIM_WAITING,
		.leaf = leaf,
	};

	if (state & TASK_DEAD || is_idle_task(task))
		return;
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && state & TASK_RTLOCK_WAIT)
		state = TASK_UNINTERRUPTIBLE;
	if (is_runq(session)) {
		origin.kind = state || leaf ? KPROF_LOC_WOKEN : KPROF_LOC_PREEMPTED;
		kprof_wait_open(session, (unsigned long)task, &origin, !state);
	} else if (state && only_waits_for_work(session, task, state)) {
		kprof_count(session, KPROF_STAT_IDLE_HIDDEN);
	} else if (state) {
		origin.kind = state & TASK_UNINTERRUPTIBLE ? KPROF_LOC_UNINTERRUPTIBLE :
							     KPROF_LOC_INTERRUPTIBLE;
		kprof_wait_open(session, (unsigned long)task, &origin, true);
	}
}

/* A wake-up can come just before the task has left, and so before there was a wait to tell. */
static noinline void task_returned(struct kprof_session *session, struct kprof_wait *wait,
				   struct task_struct *task)
{
	if (!kprof_wait_lock(wait, (unsigned long)task))
		return;
	if (!is_runq(session)) {
		kprof_wait_discard(session, wait);
		return;
	}
	wait->begin = wait->begin ?: wait->opened;
	/* The CPU that matters is the one that it waited for. */
	if (wait->capture.labels & KPROF_LABEL_CPU)
		u64p_replace_bits(&wait->capture.labels, smp_processor_id() + 1, KPROF_LABEL_CPU);
	kprof_wait_close(session, wait);
}

static void switched(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct kprof_session *session = data;
	struct kprof_wait *wait = kprof_wait_find(session, (unsigned long)next);

	if (wait)
		task_returned(session, wait, next);
	/* Only if it came back just as the start found it off the CPU. */
	wait = kprof_wait_find_locked(session, (unsigned long)prev);
	if (wait)
		kprof_wait_discard(session, wait);
	if (kprof_hook_admits(session, prev))
		task_left(session, prev, preempt ? TASK_RUNNING : prev_state, 0);
}

static void note_waker(struct kprof_session *session, struct kprof_capture *capture)
{
	struct kprof_stacks *stacks = &capture->profile->stacks;
	u32 waker = KPROF_WAKER_INTERRUPT;

	if (!kprof_stacks_keep(stacks, KPROF_KEEP_THREAD))
		return;
	if (in_task())
		waker = kprof_stacks_task(stacks, current, &session->viewpoint);
	u64p_replace_bits(&capture->labels, waker, KPROF_LABEL_WAKER);
}

static void note_wake_up(struct kprof_session *session, struct kprof_wait *wait)
{
	if (!is_runq(session)) {
		note_waker(session, &wait->capture);
		kprof_wait_close(session, wait);
		return;
	}
	if (!wait->begin) {
		note_waker(session, &wait->capture);
		wait->begin = kprof_wait_clock();
	}
	kprof_wait_unlock(wait);
}

/* A task can wake itself with interrupts on. */
static noinline void task_woken(struct kprof_session *session, struct kprof_wait *wait,
				struct task_struct *task)
{
	unsigned long flags;

	local_irq_save(flags);
	if (kprof_wait_lock(wait, (unsigned long)task))
		note_wake_up(session, wait);
	local_irq_restore(flags);
}

static void waking(void *data, struct task_struct *task)
{
	struct kprof_wait *wait = kprof_wait_find(data, (unsigned long)task);

	if (wait)
		task_woken(data, wait, task);
}

static void first_woken(void *data, struct task_struct *task)
{
	if (is_runq(data) && kprof_hook_admits(data, task) &&
	    !kprof_wait_find(data, (unsigned long)task))
		task_left(data, task, TASK_RUNNING, KPROF_LOC_NEW_TASK);
}

/* The end of a wait is hooked before its beginning. */
static const struct kprof_hook hooks[] = {
	KPROF_HOOK(sched_waking, waking),
	KPROF_HOOK(sched_switch, switched),
	KPROF_HOOK(sched_wakeup_new, first_woken),
	{},
};

static int sched_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	return kprof_waits_attach(session, hooks, reply);
}

static int sched_started(struct kprof_session *session, struct kprof_reply *reply)
{
	return kprof_adopt_waits(session, task_left) ? kprof_refuse_memory(reply) : 0;
}

#define SCHED_SOURCE                                                                            \
	{                                                                                       \
		.unit = "ns", .takes = KPROF_TAKES_MIN | KPROF_TAKES_WALKS, .hooked = true,     \
		.size = sizeof(struct kprof_waits), .check = kprof_waits_check,                 \
		.attach = sched_attach, .detach = kprof_waits_detach, .started = sched_started, \
		.before_copy = kprof_waits_before_copy, .after_copy = kprof_waits_after_copy,   \
		.rotated = kprof_waits_rotated,                                                 \
	}

const struct kprof_source kprof_offcpu_source = SCHED_SOURCE;
const struct kprof_source kprof_runq_source = SCHED_SOURCE;
