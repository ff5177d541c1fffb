// SPDX-License-Identifier: GPL-2.0-only
#include <linux/export.h>
#include <kprof/scope.h>

#include "hooks.h"
#include "scope.h"

/*
 * The hooks first try the case in which everything is at hand. It calls nothing until its end, so
 * it has next to no registers to save, which is a fifth of the cost.
 */
static __always_inline bool take_quickly(struct kprof_timing_cpu __percpu *cpu,
					 struct kprof_shadow **shadow)
{
	*shadow = raw_cpu_read(cpu->shadows[0]);
	/* It may be the stack of a task that now runs elsewhere, which never matches. */
	if (unlikely(!in_task() || data_race((*shadow)->claim) != (unsigned long)current))
		return false;
	barrier();
	(*shadow)->claim |= KPROF_BUSY;
	barrier();
	return true;
}

/* Turns preemption back on, as leave_slowly() does. */
static noinline void enter_slowly(unsigned long key, const char *module,
				  struct kprof_listeners *listeners, unsigned long site,
				  unsigned long sp)
{
	const struct kprof_entry_point entry = { key, module, module ? (char *)key : NULL, sp,
						 site };
	struct kprof_timing *timing;

	kprof_for_each_listener(timing, listeners)
		kprof_call_enter(timing, &entry, false);
	preempt_enable_notrace();
}

/* With a @module, @key is a scope's name. */
static __always_inline void enter_all(struct kprof_listeners *listeners, unsigned long key,
				      const char *module, unsigned long site)
{
	struct kprof_timing_cpu __percpu *cpu;
	struct kprof_timing *timing;
	struct kprof_shadow *shadow;

	preempt_disable_notrace();
	timing = rcu_dereference_sched(listeners->quick);
	cpu = timing->cpu;
	if (take_quickly(cpu, &shadow)) {
		struct kprof_call *outer = shadow->top;
		struct kprof_call_tally *tally;

		if (likely((unlikely(outer->depth) || !kprof_root_is_stale(shadow)) &&
			   kprof_call_is_ready(cpu, outer, key, &tally) &&
			   kprof_stack_use_is_known(tally,
						    shadow->stack_end - current_stack_pointer))) {
			kprof_call_open(timing, shadow, key, tally, site, &timing->hook_cost, true);
			kprof_shadow_put(shadow);
			preempt_enable_notrace();
			return;
		}
		kprof_shadow_put(shadow);
	}
	enter_slowly(key, module, listeners, site, current_stack_pointer);
}

/* A call that is not there began before the start. Whatever is open inside it ends with it. */
static void leave_function(struct kprof_timing *timing, struct kprof_shadow *shadow,
			   unsigned long key)
{
	struct kprof_call *call;

	if (!kprof_shadow_take(shadow))
		return;
	call = kprof_shadow_unskip(shadow) ? &shadow->base : shadow->top;
	while (call->depth && (call->key == KPROF_NO_KEY ? call->own_key : call->key) != key)
		call = call->outer;
	if (call->depth)
		kprof_shadow_close_abandoned(timing, shadow, call);
	kprof_shadow_put(shadow);
}

static void leave_one(struct kprof_timing *timing, unsigned long key, bool is_scope)
{
	struct kprof_shadow *shadow = kprof_shadow_here(timing, false);

	if (kprof_shadow_take(shadow)) {
		bool innermost = shadow->top->key == key;

		if (innermost)
			kprof_call_close(timing, shadow, shadow->top, &timing->hook_cost,
					 kprof_timing_ticks(timing));
		kprof_shadow_put(shadow);
		if (innermost)
			return;
	}
	if (is_scope)
		kprof_scope_end(timing, shadow, (const char *)key, KPROF_END_NAMED, NULL);
	else
		leave_function(timing, shadow, key);
}

static noinline void leave_slowly(unsigned long key, bool is_scope,
				  struct kprof_listeners *listeners)
{
	struct kprof_timing *timing;

	kprof_for_each_listener(timing, listeners)
		leave_one(timing, key, is_scope);
	preempt_enable_notrace();
}

static __always_inline void leave_all(struct kprof_listeners *listeners, unsigned long key,
				      bool is_scope)
{
	struct kprof_timing *timing;
	struct kprof_shadow *shadow;

	preempt_disable_notrace();
	timing = rcu_dereference_sched(listeners->quick);
	if (take_quickly(timing->cpu, &shadow)) {
		if (likely(shadow->top->key == key)) {
			kprof_call_close(timing, shadow, shadow->top, &timing->hook_cost,
					 kprof_cycles());
			kprof_shadow_put(shadow);
			preempt_enable_notrace();
			return;
		}
		kprof_shadow_put(shadow);
	}
	leave_slowly(key, is_scope, listeners);
}

void __cyg_profile_func_enter(void *function, void *site)
{
	if (static_branch_likely(&kprof_timing_on))
		enter_all(&kprof_attached, (unsigned long)function, NULL, (unsigned long)site);
}
EXPORT_SYMBOL_GPL(__cyg_profile_func_enter);

void __cyg_profile_func_exit(void *function, void *site)
{
	if (static_branch_likely(&kprof_timing_on))
		leave_all(&kprof_attached, (unsigned long)function, false);
}
EXPORT_SYMBOL_GPL(__cyg_profile_func_exit);

void kprof_trial_enter(void *function, struct kprof_listeners *listeners)
{
	enter_all(listeners, (unsigned long)function, NULL, _RET_IP_);
}

void kprof_trial_exit(void *function, struct kprof_listeners *listeners)
{
	leave_all(listeners, (unsigned long)function, false);
}

void __kprof_begin(const char *constant, const char *module)
{
	enter_all(&kprof_attached, (unsigned long)constant, module, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__kprof_begin);

void __kprof_end_constant(const char *constant)
{
	leave_all(&kprof_attached, (unsigned long)constant, true);
}
EXPORT_SYMBOL_GPL(__kprof_end_constant);
