// SPDX-License-Identifier: GPL-2.0-only
/*
 * event=lock. The stack is walked as the wait begins, when the CPU has nothing better to do, and
 * not while the lock is held. A mutex begins several times for one end, and a lock's own inner
 * spinlock can be contended meanwhile: only the outermost beginning counts.
 */
#include <trace/events/lock.h>

#include "waits.h"

static __always_inline unsigned long key_here(void)
{
	return (unsigned long)current + interrupt_context_level();
}

static enum kprof_marker kind_of(unsigned int flags)
{
	if (flags & LCB_F_MUTEX)
		return KPROF_LOC_MUTEX;
	if (flags & (LCB_F_READ | LCB_F_WRITE))
		return flags & LCB_F_SPIN ? KPROF_LOC_RWLOCK : KPROF_LOC_RWSEM;
	if (flags & LCB_F_RT)
		return KPROF_LOC_RTMUTEX;
	return flags & LCB_F_SPIN ? KPROF_LOC_SPINLOCK : KPROF_LOC_SEMAPHORE;
}

static noinline void open_wait(struct kprof_session *session, void *lock, unsigned int flags)
{
	const struct kprof_origin origin = {
		.task = current,
		.context = kprof_interrupted_context(0),
		.kind = kind_of(flags),
		.trim = KPROF_TRIM_WAITING,
	};
	struct kprof_wait *wait = NULL;
	unsigned long irq_flags;

	local_irq_save(irq_flags);
	if (in_nmi())
		kprof_count(session, KPROF_STAT_MISSED);
	else if (!kprof_wait_find(session, key_here()))
		wait = kprof_wait_open(session, key_here(), &origin, true);
	if (wait)
		wait->contended = lock;
	local_irq_restore(irq_flags);
}

static void began(void *data, void *lock, unsigned int flags)
{
	preempt_disable_notrace();
	if (kprof_hook_admits(data, current))
		open_wait(data, lock, flags);
	preempt_enable_notrace();
}

static void ended(void *data, void *lock, int result)
{
	unsigned long key = key_here(), irq_flags;
	struct kprof_wait *wait = kprof_wait_find(data, key);

	if (!wait || wait->contended != lock)
		return;
	local_irq_save(irq_flags);
	if (kprof_wait_lock(wait, key))
		kprof_wait_close(data, wait);
	local_irq_restore(irq_flags);
}

static const struct kprof_hook hooks[] = {
	KPROF_HOOK(contention_end, ended),
	KPROF_HOOK(contention_begin, began),
	{},
};

static int lock_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	return kprof_waits_attach(session, hooks, reply);
}

const struct kprof_source kprof_lock_source = {
	.unit = "ns",
	.bias = "the first waiter for a spinlock passes no tracepoint, nor does any in some guests; event=cpu shows them",
	.takes = KPROF_TAKES_MIN | KPROF_TAKES_WALKS,
	.hooked = true,
	.size = sizeof(struct kprof_waits),
	.check = kprof_waits_check,
	.attach = lock_attach,
	.detach = kprof_waits_detach,
	.before_copy = kprof_waits_before_copy,
	.after_copy = kprof_waits_after_copy,
	.rotated = kprof_waits_rotated,
};
