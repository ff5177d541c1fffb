// SPDX-License-Identifier: GPL-2.0-only
#include <linux/export.h>
#include <kprof/scope.h>

#include "listeners.h"

DEFINE_STATIC_KEY_FALSE(kprof_timing_on);
EXPORT_SYMBOL_GPL(kprof_timing_on);

/* Stands in where no timing is quick. The hooks read no further than its one, busy, stack. */
static DEFINE_PER_CPU(struct kprof_shadow *, no_shadows);
static struct kprof_timing no_timing = { .cpu = (struct kprof_timing_cpu __percpu *)&no_shadows };
static_assert(!offsetof(struct kprof_timing_cpu, shadows));

static DEFINE_MUTEX(listeners_lock);
struct kprof_listeners kprof_attached = { RCU_INITIALIZER(&no_timing),
					  LIST_HEAD_INIT(kprof_attached.all) };

/* Older kernels do not relocate the initial values of a module's per-CPU variables. */
void __init kprof_listeners_init(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(no_shadows, cpu) = &kprof_no_shadow;
}

static void choose_quick(struct kprof_listeners *listeners)
{
	struct kprof_timing *timing = list_first_entry(&listeners->all, struct kprof_timing, link);
	bool quick = list_is_singular(&listeners->all) && timing->raw_clock &&
		     !timing->session->filter.active && !timing->session->gate.in_use &&
		     !timing->session->duration;

	rcu_assign_pointer(listeners->quick, quick ? timing : &no_timing);
}

void kprof_listeners_add(struct kprof_listeners *listeners, struct kprof_timing *timing)
{
	list_add_tail_rcu(&timing->link, &listeners->all);
	choose_quick(listeners);
}

void kprof_listeners_attach(struct kprof_timing *timing)
{
	mutex_lock(&listeners_lock);
	kprof_listeners_add(&kprof_attached, timing);
	mutex_unlock(&listeners_lock);
	static_branch_inc(&kprof_timing_on);
}

/* Hooks may use @timing until a grace period has passed. */
void kprof_listeners_detach(struct kprof_timing *timing)
{
	mutex_lock(&listeners_lock);
	list_del_rcu(&timing->link);
	choose_quick(&kprof_attached);
	mutex_unlock(&listeners_lock);
	static_branch_dec(&kprof_timing_on);
}
