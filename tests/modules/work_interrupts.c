// SPDX-License-Identifier: GPL-2.0-only
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/irq.h>

#include "compat.h"
#include "work.h"

static known void with_irqs_off(unsigned int us)
{
	static DEFINE_RAW_SPINLOCK(lock);
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	spin_us(us);
	raw_spin_unlock_irqrestore(&lock, flags);
}

static known void with_irqs_on(unsigned int us)
{
	spin_us(us);
}

void work_irqoff(ktime_t end, unsigned int section_us)
{
	while (ktime_get() < end) {
		with_irqs_off(section_us);
		with_irqs_on(section_us);
	}
}

struct burst {
	struct hrtimer timer;
	unsigned int us;
	int irq;
};

static void repeat_while_asleep(struct burst *burst, enum hrtimer_restart (*fire)(struct hrtimer *),
				enum hrtimer_mode mode, ktime_t end)
{
	hrtimer_setup(&burst->timer, fire, CLOCK_MONOTONIC, mode);
	hrtimer_start(&burst->timer, 0, mode);
	set_current_state(TASK_UNINTERRUPTIBLE);
	schedule_hrtimeout(&end, HRTIMER_MODE_ABS);
	hrtimer_cancel(&burst->timer);
}

static __always_inline enum hrtimer_restart burn(struct hrtimer *timer)
{
	hrtimer_forward_now(timer, NSEC_PER_MSEC);
	spin_us(container_of(timer, struct burst, timer)->us);
	return HRTIMER_RESTART;
}

static known enum hrtimer_restart soft_burst(struct hrtimer *timer)
{
	return burn(timer);
}

static known enum hrtimer_restart timer_burst(struct hrtimer *timer)
{
	return burn(timer);
}

void work_softirq(ktime_t end, unsigned int percent)
{
	static struct burst burst;

	burst.us = 10 * percent;
	repeat_while_asleep(&burst, soft_burst, HRTIMER_MODE_REL_PINNED_SOFT, end);
}

void work_hardtimer(ktime_t end, unsigned int percent)
{
	static struct burst burst;

	burst.us = 10 * percent;
	repeat_while_asleep(&burst, timer_burst, HRTIMER_MODE_REL_PINNED_HARD, end);
}

static known irqreturn_t device_handler(int irq, void *data)
{
	struct burst *burst = data;

	if (burst->us)
		spin_us(burst->us);
	return IRQ_HANDLED;
}

static enum hrtimer_restart raise_device(struct hrtimer *timer)
{
	hrtimer_forward_now(timer, 10 * NSEC_PER_MSEC);
	generic_handle_irq(container_of(timer, struct burst, timer)->irq);
	return HRTIMER_RESTART;
}

static bool plug_device(struct burst *burst)
{
	burst->irq = irq_alloc_desc(NUMA_NO_NODE);
	if (WARN_ON(burst->irq < 0))
		return false;
	irq_set_chip_and_handler(burst->irq, &dummy_irq_chip, handle_simple_irq);
	irq_clear_status_flags(burst->irq, IRQ_NOREQUEST);
	return !WARN_ON(request_irq(burst->irq, device_handler, IRQF_NO_THREAD, "kpwork", burst));
}

static void unplug_device(struct burst *burst)
{
	free_irq(burst->irq, burst);
	irq_free_desc(burst->irq);
}

void work_device(ktime_t end, unsigned int busy_us)
{
	static struct burst burst;

	burst.us = busy_us;
	if (!plug_device(&burst))
		return;
	repeat_while_asleep(&burst, raise_device, HRTIMER_MODE_REL_PINNED_HARD, end);
	unplug_device(&burst);
}

void work_interrupts(ktime_t end, unsigned int count)
{
	struct burst burst = {};

	if (!plug_device(&burst))
		return;
	while (count--)
		generic_handle_irq_safe(burst.irq);
	unplug_device(&burst);
}
