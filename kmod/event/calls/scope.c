// SPDX-License-Identifier: GPL-2.0-only
#include <linux/export.h>
#include <linux/rculist.h>
#include <kprof/scope.h>

#include "scope.h"

DEFINE_STATIC_KEY_FALSE(kprof_timing_on);
EXPORT_SYMBOL_GPL(kprof_timing_on);

static DEFINE_MUTEX(timings_lock);
static LIST_HEAD(timings);

/* With preemption off. */
#define for_each_timing(timing, list) list_for_each_entry_rcu(timing, list, link, true)

void kprof_scopes_attach(struct kprof_timing *timing)
{
	mutex_lock(&timings_lock);
	list_add_tail_rcu(&timing->link, &timings);
	mutex_unlock(&timings_lock);
	static_branch_inc(&kprof_timing_on);
}

/* Hooks may use @timing until a grace period has passed. */
void kprof_scopes_detach(struct kprof_timing *timing)
{
	static_branch_dec(&kprof_timing_on);
	mutex_lock(&timings_lock);
	list_del_rcu(&timing->link);
	mutex_unlock(&timings_lock);
}

static __always_inline void enter_all(struct list_head *list, struct kprof_entry_point entry)
{
	struct kprof_timing *timing;

	preempt_disable_notrace();
	for_each_timing(timing, list)
		kprof_call_enter(timing, &entry, false);
	preempt_enable_notrace();
}

static const char *scope_of(const struct kprof_call *call)
{
	return call->depth ? call->node->function->scope : NULL;
}

/* Only where every call is seen does an end without a beginning mean a mistake. */
static void count_stray_end(struct kprof_timing *timing)
{
	if (!READ_ONCE(timing->session->selective))
		kprof_count(timing->session, KPROF_STAT_UNBALANCED);
}

/* Returns the stack, taken; or NULL if this is the end of a call that got no frame. */
static struct kprof_shadow *take_for_end(struct kprof_timing *timing, struct kprof_shadow *shadow)
{
	if (kprof_shadow_take(shadow))
		return shadow;
	if (!(shadow->blocked & 1))
		shadow->blocked -= 2;
	return NULL;
}

/* A function's calls began before the start if they are not there. Its scopes end with it. */
static noinline void leave_function(struct kprof_timing *timing, struct kprof_shadow *shadow,
				    unsigned long key)
{
	struct kprof_call *call;

	if (!take_for_end(timing, shadow))
		return;
	for (call = shadow->top; scope_of(call); call = call->outer)
		;
	if (call->depth && call->key == key) {
		local64_add(shadow->top->depth - call->depth,
			    &kprof_session_cpu(timing->session)->stats[KPROF_STAT_UNBALANCED]);
		kprof_shadow_close_until(timing, shadow, call);
	}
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
				 call->node->function->module, '\0', scope_of(call)) +
			1;
		if (used >= KPROF_SAVED_SIZE) {
			saved[0] = '\0';
			return false;
		}
	}
	saved[used] = '\0';
	return true;
}

static noinline void end_scope(struct kprof_timing *timing, struct kprof_shadow *shadow,
			       const char *name, enum kprof_ending ending, char *saved)
{
	struct kprof_call *call;

	if (shadow == &kprof_no_shadow)
		count_stray_end(timing);
	if (!take_for_end(timing, shadow))
		return;
	call = find_scope(shadow, name);
	if (!call) {
		count_stray_end(timing);
	} else {
		if ((ending == KPROF_END_NAMED && call != shadow->top) ||
		    (saved && !saved[0] && !save_scopes(shadow, call, saved)))
			kprof_count(timing->session, KPROF_STAT_UNBALANCED);
		kprof_shadow_close_until(timing, shadow, call);
	}
	kprof_shadow_put(shadow);
}

static __always_inline void leave_all(struct list_head *list, unsigned long key, bool is_scope)
{
	struct kprof_timing *timing;

	preempt_disable_notrace();
	for_each_timing(timing, list) {
		struct kprof_shadow *shadow = kprof_shadow_here(timing, false);

		if (likely(kprof_shadow_take(shadow))) {
			struct kprof_call *call = shadow->top;
			bool innermost = call->key == key;

			if (likely(innermost))
				kprof_call_close(timing, shadow, call, &timing->hook_cost);
			kprof_shadow_put(shadow);
			if (likely(innermost))
				continue;
		}
		if (is_scope)
			end_scope(timing, shadow, (const char *)key, KPROF_END_NAMED, NULL);
		else
			leave_function(timing, shadow, key);
	}
	preempt_enable_notrace();
}

#define ENTRY_POINT(...) ((struct kprof_entry_point){ .sp = current_stack_pointer, __VA_ARGS__ })

void __cyg_profile_func_enter(void *function, void *site)
{
	if (static_branch_unlikely(&kprof_timing_on))
		enter_all(&timings,
			  ENTRY_POINT(.key = (unsigned long)function, .site = (unsigned long)site));
}
EXPORT_SYMBOL_GPL(__cyg_profile_func_enter);

void __cyg_profile_func_exit(void *function, void *site)
{
	if (static_branch_unlikely(&kprof_timing_on))
		leave_all(&timings, (unsigned long)function, false);
}
EXPORT_SYMBOL_GPL(__cyg_profile_func_exit);

void kprof_trial_enter(void *function, struct list_head *list)
{
	enter_all(list, ENTRY_POINT(.key = (unsigned long)function, .site = _RET_IP_));
}

void kprof_trial_exit(void *function, struct list_head *list)
{
	leave_all(list, (unsigned long)function, false);
}

void __kprof_begin(const char *constant, const char *module)
{
	enter_all(&timings, ENTRY_POINT(.key = (unsigned long)constant, .module = module,
					.scope = constant, .site = _RET_IP_));
}
EXPORT_SYMBOL_GPL(__kprof_begin);

void __kprof_end_constant(const char *constant)
{
	leave_all(&timings, (unsigned long)constant, true);
}
EXPORT_SYMBOL_GPL(__kprof_end_constant);

/* The profile's copy of the name serves as a constant. */
static void begin_copy(const char *module, const char *name, unsigned long site)
{
	struct kprof_timing *timing;

	for_each_timing(timing, &timings) {
		struct kprof_entry_point entry = ENTRY_POINT(.module = module, .scope = name,
							     .site = site);

		if (READ_ONCE(timing->session->selective) && !kprof_timing_admits(timing))
			continue;
		if (kprof_generated_scope(&timing->profile->generated, &entry.module,
					  &entry.scope)) {
			entry.key = (unsigned long)entry.scope;
			kprof_call_enter(timing, &entry, false);
		} else {
			kprof_timing_refuse(timing, kprof_shadow_here(timing, true), false);
		}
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

	preempt_disable_notrace();
	for_each_timing(timing, &timings)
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
