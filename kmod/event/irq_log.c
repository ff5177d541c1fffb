// SPDX-License-Identifier: GPL-2.0-only
#include <linux/interrupt.h>
#include <linux/mutex.h>
#include <trace/events/irq.h>
#include <trace/events/timer.h>
#ifdef KPROF_HAVE_CSD_TRACEPOINTS
#include <trace/events/csd.h>
#endif

#include "compat.h"
#include "cycles.h"
#include "irq_log.h"
#include "tracepoint.h"

DEFINE_PER_CPU(struct kprof_irq_log, kprof_irq_log);

static DEFINE_MUTEX(users_lock);
static unsigned int users;
static bool widened, wants_widening;

/* Handlers nest where one demultiplexes to others. @handler is NULL for one that is not logged. */
static __always_inline void begin(void *handler)
{
	struct kprof_irq_log *log = this_cpu_ptr(&kprof_irq_log);
	struct kprof_irq_run *run = &log->open[log->depth++ % KPROF_IRQ_NESTING];

	run->handler = (unsigned long)handler;
	if (handler)
		run->begin = kprof_cycles();
}

static __always_inline void end(void)
{
	struct kprof_irq_log *log = this_cpu_ptr(&kprof_irq_log);
	struct kprof_irq_run *run = &log->open[--log->depth % KPROF_IRQ_NESTING];

	/* Also if the hooks came in halfway through it. */
	if (!run->handler)
		return;
	log->last_end = kprof_cycles();
	log->runs[log->next++ % KPROF_IRQ_LOG_SIZE] =
		(struct kprof_irq_run){ run->begin, log->last_end, run->handler };
	run->handler = 0;
}

static void handler_began(void *data, int irq, struct irqaction *action)
{
	begin(action->handler);
}

static void handler_ended(void *data, int irq, struct irqaction *action, int result)
{
	end();
}

/* Ends are hooked before beginnings, and unhooked after them. */
static const struct kprof_hook device_hooks[] = {
	KPROF_HOOK(irq_handler_exit, handler_ended),
	KPROF_HOOK(irq_handler_entry, handler_began),
	{},
};

/* Soft timers can be sampled like any softirq. */
static void timer_began(void *data, struct hrtimer *timer, kprof_expire_time now)
{
	void *function = kprof_hrtimer_function(timer);

	if (in_hardirq())
		begin(function == kprof_timer_fire ? NULL : function);
}

static void timer_ended(void *data, struct hrtimer *timer)
{
	if (in_hardirq())
		end();
}

#ifdef KPROF_HAVE_CSD_TRACEPOINTS
static void call_began(void *data, smp_call_func_t function, call_single_data_t *csd)
{
	if (in_hardirq())
		begin(function);
}

static void call_ended(void *data, smp_call_func_t function, call_single_data_t *csd)
{
	if (in_hardirq())
		end();
}
#endif

static const struct kprof_hook wider_hooks[] = {
	KPROF_HOOK(hrtimer_expire_exit, timer_ended),
	KPROF_HOOK(hrtimer_expire_entry, timer_began),
#ifdef KPROF_HAVE_CSD_TRACEPOINTS
	KPROF_HOOK(csd_function_exit, call_ended),
	KPROF_HOOK(csd_function_entry, call_began),
#endif
	{},
};

static void widen(struct work_struct *work)
{
	mutex_lock(&users_lock);
	if (users && !widened)
		widened = !kprof_hooks_attach(wider_hooks, NULL, NULL);
	WRITE_ONCE(wants_widening, widened);
	mutex_unlock(&users_lock);
}

static DECLARE_WORK(widening, widen);

/*
 * Also logs timer callbacks and cross-CPU calls from now on. That costs each of our own samples
 * something, so it waits for a sign that such work is there. Not from an NMI.
 */
void kprof_irq_log_widen(void)
{
	if (READ_ONCE(wants_widening))
		return;
	WRITE_ONCE(wants_widening, true);
	schedule_work(&widening);
}

/* Of nested handlers the innermost ends first, so it is found first. */
unsigned long kprof_irq_log_search(u64 when)
{
	struct kprof_irq_log *log = this_cpu_ptr(&kprof_irq_log);
	unsigned int i;

	for (i = 0; i < KPROF_IRQ_LOG_SIZE; i++) {
		struct kprof_irq_run *run = &log->runs[(log->next + i) % KPROF_IRQ_LOG_SIZE];

		if (when >= run->begin && when < run->end)
			return run->handler;
	}
	return 0;
}

int kprof_irq_log_get(struct kprof_reply *reply)
{
	int error = 0, cpu;

	mutex_lock(&users_lock);
	if (!users) {
		/* The cycle counter may have been reset since the last use. */
		for_each_possible_cpu(cpu)
			memset(per_cpu_ptr(&kprof_irq_log, cpu), 0, sizeof(struct kprof_irq_log));
		WRITE_ONCE(wants_widening, false);
		error = kprof_hooks_attach(device_hooks, NULL, reply);
	}
	users += !error;
	mutex_unlock(&users_lock);
	return error;
}

/* Does not wait for the probes: they touch nothing that goes before the module does. */
void kprof_irq_log_put(void)
{
	flush_work(&widening);
	mutex_lock(&users_lock);
	if (!--users) {
		kprof_hooks_unhook(device_hooks, NULL);
		if (widened)
			kprof_hooks_unhook(wider_hooks, NULL);
		widened = false;
	}
	mutex_unlock(&users_lock);
}
