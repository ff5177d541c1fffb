/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When the last few device interrupt handlers ran on each CPU. A timer cannot interrupt them, so
 * it looks here for the one that was running when it fell due.
 */
#ifndef KPROF_EVENT_IRQ_LOG_H
#define KPROF_EVENT_IRQ_LOG_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>

#include "reply.h"

#define KPROF_IRQ_LOG_SIZE 16
#define KPROF_IRQ_NESTING 4

/* Touched only by its CPU, with interrupts off. Times are kprof_cycles(). */
struct kprof_irq_log {
	u64 last_end;
	unsigned int next, depth;
	struct kprof_irq_run {
		u64 begin, end;
		unsigned long handler;
	} open[KPROF_IRQ_NESTING], runs[KPROF_IRQ_LOG_SIZE];
};

DECLARE_PER_CPU(struct kprof_irq_log, kprof_irq_log);

/* The sampling timer's callback, which is left out of the log. */
enum hrtimer_restart kprof_timer_fire(struct hrtimer *timer);

int kprof_irq_log_get(struct kprof_reply *reply);
void kprof_irq_log_put(void);
void kprof_irq_log_widen(void);
unsigned long kprof_irq_log_search(u64 when);

static __always_inline bool kprof_irq_ended_after(u64 when)
{
	return raw_cpu_read(kprof_irq_log.last_end) > when;
}

/* Returns the address of the handler that was running at @when, or 0. */
static inline unsigned long kprof_irq_handler_at(u64 when)
{
	return kprof_irq_ended_after(when) ? kprof_irq_log_search(when) : 0;
}

#endif
