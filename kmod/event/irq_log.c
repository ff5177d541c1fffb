// SPDX-License-Identifier: GPL-2.0-only
#include <linux/interrupt.h>
#include <linux/mutex.h>
#include <trace/events/irq.h>

#include "cycles.h"
#include "irq_log.h"
#include "tracepoint.h"

DEFINE_PER_CPU(struct kprof_irq_log, kprof_irq_log);

static DEFINE_MUTEX(users_lock);
static unsigned int users;

/* Handlers nest where one demultiplexes to others. */
static void handler_began(void *data, int irq, struct irqaction *action)
{
	struct kprof_irq_log *log = this_cpu_ptr(&kprof_irq_log);

	log->begins[log->depth++ % KPROF_IRQ_NESTING] = kprof_cycles();
}

static void handler_ended(void *data, int irq, struct irqaction *action, int result)
{
	struct kprof_irq_log *log = this_cpu_ptr(&kprof_irq_log);
	u64 *begin = &log->begins[--log->depth % KPROF_IRQ_NESTING];

	/* The hooks came in halfway through this handler. */
	if (!*begin)
		return;
	log->last_end = kprof_cycles();
	log->runs[log->next++ % KPROF_IRQ_LOG_SIZE] =
		(struct kprof_irq_run){ *begin, log->last_end, (unsigned long)action->handler };
	*begin = 0;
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

static int hook(struct kprof_reply *reply)
{
	int error, cpu;

	/* The cycle counter may have been reset since the last use. */
	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&kprof_irq_log, cpu), 0, sizeof(struct kprof_irq_log));
	error = kprof_hook(irq_handler_exit, handler_ended, NULL, reply);
	if (error)
		return error;
	error = kprof_hook(irq_handler_entry, handler_began, NULL, reply);
	if (error)
		kprof_unhook(irq_handler_exit, handler_ended, NULL);
	return error;
}

int kprof_irq_log_get(struct kprof_reply *reply)
{
	int error;

	mutex_lock(&users_lock);
	error = users ? 0 : hook(reply);
	users += !error;
	mutex_unlock(&users_lock);
	return error;
}

/* Does not wait for the probes: they touch nothing that goes before the module does. */
void kprof_irq_log_put(void)
{
	mutex_lock(&users_lock);
	if (!--users) {
		kprof_unhook(irq_handler_entry, handler_began, NULL);
		kprof_unhook(irq_handler_exit, handler_ended, NULL);
	}
	mutex_unlock(&users_lock);
}
