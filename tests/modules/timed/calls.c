// SPDX-License-Identifier: GPL-2.0-only
/* Calls of known number and length. "echo NAME MILLISECONDS [ARGUMENT] >/proc/kptimed" */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/slab.h>
#include <linux/timer.h>

#include "timed.h"

static LIST_HEAD(kept_objects);

static known void t_empty(void)
{
	barrier();
}

static known void t_also_empty(void)
{
	barrier();
}

static known void t_two_empty(void)
{
	t_empty();
	t_also_empty();
}

static known void t_100us(void)
{
	spin_exactly_us(100);
}

static known void t_inner(void)
{
	spin_exactly_us(1000);
}

static known void t_outer(void)
{
	spin_exactly_us(10000);
	t_inner();
}

static known void t_many_empty(void)
{
	unsigned int i;

	spin_exactly_us(100);
	for (i = 0; i < 100; i++)
		t_empty();
}

static known void t_recurse(unsigned int depth)
{
	spin_exactly_us(100);
	if (depth > 1)
		t_recurse(depth - 1);
}

static known void t_spread(unsigned int tens_of_us)
{
	spin_exactly_us(10 * tens_of_us);
}

static known void t_sleep(ktime_t end)
{
	spin_exactly_us(100);
	set_current_state(TASK_INTERRUPTIBLE);
	schedule_hrtimeout(&end, HRTIMER_MODE_ABS);
}

static known void t_allocate(void)
{
	void *kept = kmalloc(1024, GFP_KERNEL);

	kfree(kmalloc(256, GFP_KERNEL));
	if (kept)
		list_add(kept, &kept_objects);
}

static known void t_twin(void)
{
	spin_exactly_us(300);
}

/* The kernel's __cold can be empty. */
static noinline untimed __attribute__((__cold__)) void say_one_is_kept(void)
{
	pr_info("one object is kept\n");
}

/* Named as the compiler names its special copies. On x86 it also gets a .cold part. */
static known void t_cloned(void) asm("t_cloned.isra.0");
static known void t_cloned(void)
{
	if (list_is_singular(&kept_objects))
		say_one_is_kept();
}

static known notrace untimed void t_notrace(void)
{
	barrier();
}

static untimed void run_basics(ktime_t end, unsigned int count)
{
	while (count--) {
		undisturbed(t_empty());
		undisturbed(t_100us());
		t_outer();
		undisturbed(t_many_empty());
	}
}

static untimed void run_empty(ktime_t end, unsigned int count)
{
	while (count--)
		t_empty();
}

/* Four calls to a round, no two of them alike. */
static untimed void run_varied(ktime_t end, unsigned int count)
{
	for (; count >= 4; count -= 4) {
		t_empty();
		t_two_empty();
	}
}

static untimed void run_recurse(ktime_t end, unsigned int depth)
{
	undisturbed(t_recurse(depth));
}

static untimed void run_spread(ktime_t end, unsigned int count)
{
	while (count)
		undisturbed(t_spread(count--));
}

static untimed void run_sleep(ktime_t end, unsigned int unused)
{
	t_sleep(end);
}

static untimed void run_allocate(ktime_t end, unsigned int count)
{
	while (count--)
		t_allocate();
}

static untimed void run_names(ktime_t end, unsigned int unused)
{
	undisturbed(t_twin());
	undisturbed(other_twin());
	t_cloned();
	t_notrace();
}

static untimed void in_timer(struct timer_list *timer)
{
	undisturbed(t_100us());
}

/* A timer's function runs in the middle of t_outer(). */
static untimed void run_interrupted(ktime_t end, unsigned int unused)
{
	static DEFINE_TIMER(timer, in_timer);

	mod_timer(&timer, jiffies + 1);
	while (timer_pending(&timer)) {
		t_outer();
		/* Some kernels may have left the timer to ksoftirqd. */
		cond_resched();
	}
	timer_delete_sync(&timer);
}

static known void t_exit(struct completion *done)
{
	spin_exactly_us(100);
	if (done)
		kthread_complete_and_exit(done, 0);
}

static untimed int exiting_main(void *done)
{
	t_exit(done);
	return 0;
}

static untimed void run_exits(ktime_t end, unsigned int count)
{
	DECLARE_COMPLETION_ONSTACK(done);

	while (count-- && !IS_ERR(kthread_run(exiting_main, &done, "exiting")))
		wait_for_completion(&done);
}

static const struct work works[] = {
	{ "basics", run_basics },
	{ "empty", run_empty },
	{ "varied", run_varied },
	{ "recurse", run_recurse },
	{ "spread", run_spread },
	{ "sleep", run_sleep },
	{ "allocate", run_allocate },
	{ "names", run_names },
	{ "interrupted", run_interrupted },
	{ "exits", run_exits },
	{ "scopes", run_scopes },
	{ "odd_scopes", run_odd_scopes },
	{ "unbalanced", run_unbalanced },
	{ "empty_scopes", run_empty_scopes },
	{ "no_scopes", run_no_scopes },
	{ "gated", run_gated },
	{ "paused_scope", run_paused_scope },
};

#include "runner.h"

static unsigned int init_calls;
module_param(init_calls, uint, 0);

static known int __init t_init(void)
{
	run_empty(0, init_calls);
	return proc_create("kptimed", 0200, NULL, &operations) ? 0 : -ENOMEM;
}

static untimed void __exit timed_exit(void)
{
	struct list_head *object, *next;

	remove_proc_entry("kptimed", NULL);
	list_for_each_safe(object, next, &kept_objects)
		kfree(object);
}

known_init(t_init);
module_exit(timed_exit);
MODULE_DESCRIPTION("Calls of known number and length");
MODULE_LICENSE("GPL");
