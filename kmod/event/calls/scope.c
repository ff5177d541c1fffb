// SPDX-License-Identifier: GPL-2.0-only
#include <linux/export.h>

#include "listeners.h"
#include "scope.h"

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

void kprof_scope_end(struct kprof_timing *timing, struct kprof_shadow *shadow, const char *name,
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

/* The profile's copy of the name serves as a constant. */
static void begin_copy(const char *module, const char *name, unsigned long site)
{
	struct kprof_timing *timing;

	kprof_for_each_listener(timing, &kprof_attached) {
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

	preempt_disable_notrace();
	kprof_for_each_listener(timing, &kprof_attached)
		kprof_scope_end(timing, kprof_shadow_here(timing, false), name, ending, saved);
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
