// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hrtimer.h>
#include <linux/sched.h>
#include <kprof/scope.h>

#include "timed.h"

static known void t_twin(void)
{
	spin_exactly_us(100);
}

untimed void other_twin(void)
{
	t_twin();
}

/*
 * In each round, in us:
 *   request 100	parse 200
 *			queue N 300 (N is 0 or 1)
 *   a 100		b 100		c 100, and all three once more after 1000 outside
 */
untimed void run_scopes(ktime_t end, unsigned int count)
{
	struct kprof_saved saved;

	while (count--) {
		/* An interrupt's time would count too. */
		local_irq_disable();
		kprof_begin("request");
		spin_exactly_us(100);
		{
			KPROF_SCOPE("parse");
			spin_exactly_us(200);
		}
		kprof_beginf("queue %u", count % 2);
		spin_exactly_us(300);
		kprof_end_last();
		kprof_end("request");

		kprof_begin("a");
		spin_exactly_us(100);
		kprof_begin("b");
		spin_exactly_us(100);
		kprof_begin("c");
		spin_exactly_us(100);
		kprof_suspend("a", &saved);
		spin_exactly_us(1000);
		kprof_restore(&saved);
		spin_exactly_us(100);
		kprof_end_upto("a");
		local_irq_enable();
	}
}

untimed void run_odd_scopes(ktime_t end, unsigned int unused)
{
	char name[8] = "first";

	/* One buffer, two names. */
	kprof_begin(name);
	kprof_end(name);
	strscpy(name, "second", sizeof(name));
	kprof_begin(name);
	kprof_end(name);

	kprof_beginf("%s", "[user];\n");
	kprof_end_last();
	kprof_beginf("%0200d", 0);
	kprof_end_last();
}

/* Four mistakes, and then so many scopes that never end. */
untimed void run_unbalanced(ktime_t end, unsigned int count)
{
	kprof_end("never begun");
	kprof_end_last();
	kprof_begin("outer");
	kprof_begin("inner");
	kprof_end("outer");
	kprof_end(NULL);
	while (count--)
		kprof_begin("endless");
}

untimed void run_empty_scopes(ktime_t end, unsigned int count)
{
	while (count--) {
		kprof_begin("empty");
		barrier();
		kprof_end("empty");
	}
}

untimed void run_no_scopes(ktime_t end, unsigned int count)
{
	while (count--)
		barrier();
}

/* The scope "outer" lasts 1000 us, whether or not the one inside it is counted. */
untimed void run_paused_scope(ktime_t end, unsigned int unused)
{
	local_irq_disable();
	kprof_resume();
	kprof_begin("outer");
	kprof_pause();
	kprof_beginf("paused %d", 1);
	kprof_end_last();
	kprof_resume();
	spin_exactly_us(1000);
	kprof_end("outer");
	local_irq_enable();
}

static known void t_ungated(void)
{
	spin_us(100000);
}

static known void t_gated(void)
{
	spin_us(100000);
}

/* Opens the gate for 100 ms of its own work, and then for a sleep until @end. */
untimed void run_gated(ktime_t end, unsigned int caller_only)
{
	t_ungated();
	if (kprof_enabled())
		return;
	if (caller_only)
		kprof_resume_task();
	else
		kprof_resume();
	if (kprof_enabled())
		t_gated();
	set_current_state(TASK_UNINTERRUPTIBLE);
	schedule_hrtimeout(&end, HRTIMER_MODE_ABS);
	kprof_pause();
	t_ungated();
}
