// SPDX-License-Identifier: GPL-2.0-only
#include <linux/export.h>
#include <linux/rculist.h>
#include <kprof/scope.h>

#include "scope.h"

DEFINE_STATIC_KEY_FALSE(kprof_timing_on);
EXPORT_SYMBOL_GPL(kprof_timing_on);

/* Stands in where no timing is quick. The hooks read no further than its one, busy, stack. */
static DEFINE_PER_CPU(struct kprof_shadow *, no_shadows);
static struct kprof_timing no_timing = { .cpu = (struct kprof_timing_cpu __percpu *)&no_shadows };
static_assert(!offsetof(struct kprof_timing_cpu, shadows));

static DEFINE_MUTEX(listeners_lock);
static struct kprof_listeners attached = { RCU_INITIALIZER(&no_timing),
					   LIST_HEAD_INIT(attached.all) };

/*
 * With preemption off, and only if rcu_is_watching(): a stop could not wait for a CPU that is deep
 * in idle, or going offline.
 */
#define for_each_timing(timing, listeners) \
	list_for_each_entry_rcu(timing, &(listeners)->all, link, true)

/* Older kernels do not relocate the initial values of a module's per-CPU variables. */
void __init kprof_scopes_init(void)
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

void kprof_scopes_attach(struct kprof_timing *timing)
{
	mutex_lock(&listeners_lock);
	kprof_listeners_add(&attached, timing);
	mutex_unlock(&listeners_lock);
	static_branch_inc(&kprof_timing_on);
}

/* Hooks may use @timing until a grace period has passed. */
void kprof_scopes_detach(struct kprof_timing *timing)
{
	mutex_lock(&listeners_lock);
	list_del_rcu(&timing->link);
	choose_quick(&attached);
	mutex_unlock(&listeners_lock);
	static_branch_dec(&kprof_timing_on);
}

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

	if (rcu_is_watching())
		for_each_timing(timing, listeners)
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

static const char *scope_of(const struct kprof_call *call)
{
	return call->depth ? call->tally->node->function->scope : NULL;
}

/* Only where every call is seen does an end without a beginning mean a mistake. */
static void count_stray_end(struct kprof_timing *timing)
{
	if (!READ_ONCE(timing->session->selective))
		kprof_count(timing->session, KPROF_STAT_UNBALANCED);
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

/* Looks among the scopes of the innermost timed function. With no @name, takes the innermost. */
static struct kprof_call *find_scope(struct kprof_shadow *shadow, const char *name)
{
	struct kprof_call *call;

	for (call = shadow->top; scope_of(call); call = call->outer)
		if (!name || !strncmp(scope_of(call), name, KPROF_SCOPE_NAME_MAX))
			return call;
	return NULL;
}

/* Names are kept innermost first, each after its module's, and end at an empty one. */
static bool save_scopes(struct kprof_shadow *shadow, struct kprof_call *last, char *saved)
{
	struct kprof_call *call;
	size_t used = 0;

	for (call = shadow->top; call != last->outer; call = call->outer) {
		used += snprintf(saved + used, KPROF_SAVED_SIZE - used, "%s%c%s",
				 call->tally->node->function->module, '\0', scope_of(call)) +
			1;
		if (used >= KPROF_SAVED_SIZE) {
			saved[0] = '\0';
			return false;
		}
	}
	saved[used] = '\0';
	return true;
}

static void end_scope(struct kprof_timing *timing, struct kprof_shadow *shadow, const char *name,
		      enum kprof_ending ending, char *saved)
{
	struct kprof_call *call;

	if (shadow == &kprof_no_shadow)
		count_stray_end(timing);
	if (!kprof_shadow_take(shadow))
		return;
	call = find_scope(shadow, name);
	if ((ending != KPROF_END_UPTO || !call) && kprof_shadow_unskip(shadow)) {
		/* It was never open. */
	} else if (!call) {
		count_stray_end(timing);
	} else {
		if ((ending == KPROF_END_NAMED && call != shadow->top) ||
		    (saved && !saved[0] && !save_scopes(shadow, call, saved)))
			kprof_count(timing->session, KPROF_STAT_UNBALANCED);
		kprof_shadow_close_until(timing, shadow, call);
	}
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
		end_scope(timing, shadow, (const char *)key, KPROF_END_NAMED, NULL);
	else
		leave_function(timing, shadow, key);
}

static noinline void leave_slowly(unsigned long key, bool is_scope,
				  struct kprof_listeners *listeners)
{
	struct kprof_timing *timing;

	if (rcu_is_watching())
		for_each_timing(timing, listeners)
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
		enter_all(&attached, (unsigned long)function, NULL, (unsigned long)site);
}
EXPORT_SYMBOL_GPL(__cyg_profile_func_enter);

void __cyg_profile_func_exit(void *function, void *site)
{
	if (static_branch_likely(&kprof_timing_on))
		leave_all(&attached, (unsigned long)function, false);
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
	enter_all(&attached, (unsigned long)constant, module, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__kprof_begin);

void __kprof_end_constant(const char *constant)
{
	leave_all(&attached, (unsigned long)constant, true);
}
EXPORT_SYMBOL_GPL(__kprof_end_constant);

/* The profile's copy of the name serves as a constant. */
static void begin_copy(const char *module, const char *name, unsigned long site)
{
	struct kprof_timing *timing;

	if (!rcu_is_watching())
		return;
	for_each_timing(timing, &attached) {
		struct kprof_entry_point entry = { 0, module, name, current_stack_pointer, site };

		if (READ_ONCE(timing->session->selective) && !kprof_timing_admits(timing, false))
			continue;
		/* If there is no room for the name, there is none for the call, which notes that. */
		entry.key = KPROF_NO_KEY + 1;
		if (kprof_generated_scope(&timing->profile->generated, &entry.module, &entry.scope))
			entry.key = (unsigned long)entry.scope;
		kprof_call_enter(timing, &entry, false);
	}
}

void __kprof_beginf(const char *module, const char *format, ...)
{
	char name[KPROF_SCOPE_NAME_MAX + 1];
	va_list args;

	va_start(args, format);
	vsnprintf(name, sizeof(name), format, args);
	va_end(args);
	preempt_disable_notrace();
	begin_copy(module, name, _RET_IP_);
	preempt_enable_notrace();
}
EXPORT_SYMBOL_GPL(__kprof_beginf);

static void end_in_all(const char *name, enum kprof_ending ending, char *saved)
{
	struct kprof_timing *timing;

	if (!rcu_is_watching())
		return;
	preempt_disable_notrace();
	for_each_timing(timing, &attached)
		end_scope(timing, kprof_shadow_here(timing, false), name, ending, saved);
	preempt_enable_notrace();
}

void __kprof_end(const char *name, enum kprof_ending ending)
{
	end_in_all(name, ending, NULL);
}
EXPORT_SYMBOL_GPL(__kprof_end);

void __kprof_suspend(const char *name, char saved[KPROF_SAVED_SIZE])
{
	end_in_all(name, KPROF_END_UPTO, saved);
}
EXPORT_SYMBOL_GPL(__kprof_suspend);

void __kprof_restore(const char saved[KPROF_SAVED_SIZE])
{
	u8 starts[KPROF_SAVED_SIZE / 3];
	unsigned int count = 0;
	size_t at = 0, name;

	/* Bounded, in case it was never filled in. */
	while (at < KPROF_SAVED_SIZE && saved[at]) {
		name = at + strnlen(saved + at, KPROF_SAVED_SIZE - at) + 1;
		if (name >= KPROF_SAVED_SIZE || !memchr(saved + name, 0, KPROF_SAVED_SIZE - name))
			return;
		starts[count++] = at;
		at = name + strlen(saved + name) + 1;
	}
	preempt_disable_notrace();
	while (count--)
		begin_copy(saved + starts[count],
			   saved + starts[count] + strlen(saved + starts[count]) + 1, _RET_IP_);
	preempt_enable_notrace();
}
EXPORT_SYMBOL_GPL(__kprof_restore);
