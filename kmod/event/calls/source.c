// SPDX-License-Identifier: GPL-2.0-only
/* event=calls: brings the engine, its hooks and its calibration together. */
#include <linux/security.h>
#include <linux/slab.h>
#include <trace/events/kmem.h>
#include <trace/events/sched.h>

#include "calibrate.h"
#include "event/tracepoint.h"
#include "listeners.h"
#include "probes.h"

static void end_calls_of_dying(struct kprof_timing *timing, struct kprof_shadow *shadow)
{
	if (shadow->top == &shadow->base || !kprof_shadow_take(shadow))
		return;
	kprof_shadow_close_until(timing, shadow, shadow->base.deeper);
	kprof_shadow_put(shadow);
}

/* The last switch of a task ends the calls that it will never return from. */
static void switched(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct kprof_timing *timing = data;
	struct kprof_shadow *shadow = kprof_shadow_of(timing, prev);

	if (shadow && prev_state & TASK_DEAD && !preempt)
		end_calls_of_dying(timing, shadow);
	else if (shadow && shadow->top != &shadow->base)
		shadow->left_at = kprof_timing_ticks(timing);
	shadow = kprof_shadow_of(timing, next);
	if (shadow && shadow->left_at) {
		kprof_call_add_sleep(shadow->top,
				     max_t(s64, kprof_timing_ticks(timing) - shadow->left_at, 0));
		shadow->left_at = 0;
	}
}

static void task_freed(void *timing, struct task_struct *task)
{
	preempt_disable_notrace();
	kprof_shadow_release(timing, task);
	preempt_enable_notrace();
}

static const struct kprof_hook task_hooks[] = {
	KPROF_HOOK(sched_process_free, task_freed),
	KPROF_HOOK(sched_switch, switched),
	{},
};

/* A kmalloc() object's size is only asked for inside a timed call. */
static void count_bytes(struct kprof_timing *timing, const void *object, size_t bytes, bool freed)
{
	struct kprof_shadow *shadow;

	if (ZERO_OR_NULL_PTR(object))
		return;
	preempt_disable_notrace();
	shadow = kprof_shadow_here(timing, false);
	if (shadow != &kprof_no_shadow && shadow->top != &shadow->base)
		*(freed ? &shadow->freed : &shadow->allocated) += bytes ?: ksize(object);
	preempt_enable_notrace();
}

static void on_kmalloc(void *timing, unsigned long call_site, const void *object, size_t asked,
		       size_t bytes, gfp_t flags, int node)
{
	count_bytes(timing, object, bytes, false);
}

static void on_cache_alloc(void *timing, unsigned long call_site, const void *object,
			   struct kmem_cache *cache, gfp_t flags, int node)
{
	count_bytes(timing, object, kmem_cache_size(cache), false);
}

static void on_kfree(void *timing, unsigned long call_site, const void *object)
{
	count_bytes(timing, object, 0, true);
}

static void on_cache_free(void *timing, unsigned long call_site, const void *object,
			  const struct kmem_cache *cache)
{
	count_bytes(timing, object, kmem_cache_size((struct kmem_cache *)cache), true);
}

static const struct kprof_hook alloc_hooks[] = {
	KPROF_HOOK(kmalloc, on_kmalloc),
	KPROF_HOOK(kmem_cache_alloc, on_cache_alloc),
	KPROF_HOOK(kfree, on_kfree),
	KPROF_HOOK(kmem_cache_free, on_cache_free),
	{},
};

static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	struct kprof_timing *timing = container_of(block, struct kprof_timing, notifier);

	if (timing->probes)
		kprof_probes_module_changed(timing->probes, state, mod);
	if (state != MODULE_STATE_COMING)
		kprof_timing_forget_code(timing);
	return NOTIFY_DONE;
}

static size_t probe_memory(size_t memory)
{
	return memory / 2;
}

static int calls_check(struct kprof_session *session, const struct kprof_options *options,
		       struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	if (options->min && !options->timeline)
		return kprof_refuse(reply, -EINVAL,
				    "min= only thins the timeline; add the option 'timeline'");
	if (options->functions && security_locked_down(LOCKDOWN_KPROBES))
		return kprof_refuse(reply, -EPERM, "lockdown forbids kprobes; use scopes instead");
	spec->stacks = true;
	spec->calls = true;
	spec->allocs = options->allocs;
	spec->ring_memory = options->timeline ? spec->memory / 4 : 0;
	kprof_spec_set_aside(spec, kprof_task_table_memory(spec->memory),
			     kprof_timing_bytes(spec->memory));
	if (options->functions)
		kprof_spec_set_aside(spec, probe_memory(spec->memory), probe_memory(spec->memory));
	return 0;
}

static int calls_prepare(struct kprof_session *session, const struct kprof_options *options,
			 struct kprof_reply *reply)
{
	struct kprof_profile *profile = kprof_session_profile(session);
	struct kprof_timing *timing = session->source_state;

	timing->session = session;
	timing->profile = profile;
	timing->cpu = session->source_cpu;
	timing->timeline = options->timeline;
	timing->allocs = options->allocs;
	timing->extras = options->timeline || options->allocs;
	timing->plain_timeline = options->timeline && !options->allocs && !options->min;
	timing->raw_clock = kprof_cycles_are_global();
	profile->calls.ticks_khz = timing->raw_clock ? kprof_cycles_khz() : NSEC_PER_MSEC;
	timing->min_ticks = mul_u64_u64_div_u64(options->min, profile->calls.ticks_khz,
						NSEC_PER_MSEC);
	timing->notifier.notifier_call = module_changed;
	timing->notifier.priority = KPROF_MODULES_PRIORITY - 1;
	if (kprof_timing_init(timing, profile->spec.memory))
		return kprof_refuse_memory(reply);
	if (!options->functions)
		return 0;
	return kprof_probes_new(timing, options, probe_memory(profile->spec.memory), reply);
}

static void calls_release(struct kprof_session *session)
{
	struct kprof_timing *timing = session->source_state;

	if (timing->probes)
		kprof_probes_free(timing->probes);
	kprof_live_destroy(&timing->tasks);
}

static void count_unfinished(struct kprof_session *session)
{
	struct kprof_timing *timing = session->source_state;

	if (timing->probes)
		kprof_probes_count_misses(timing->probes);
	kprof_timing_count_open(timing);
}

static void unhook(struct kprof_timing *timing)
{
	if (timing->probes)
		kprof_probes_disarm(timing->probes);
	unregister_module_notifier(&timing->notifier);
	if (timing->allocs)
		kprof_hooks_detach(alloc_hooks, timing);
	kprof_hooks_detach(task_hooks, timing);
	synchronize_rcu();
}

static void calls_detach(struct kprof_session *session)
{
	kprof_listeners_detach(session->source_state);
	unhook(session->source_state);
	count_unfinished(session);
}

static int attach_tracepoints(struct kprof_timing *timing, struct kprof_reply *reply)
{
	int error = kprof_hooks_attach(task_hooks, timing, reply);

	if (error || !timing->allocs)
		return error;
	error = kprof_hooks_attach(alloc_hooks, timing, reply);
	if (error)
		kprof_hooks_detach(task_hooks, timing);
	return error;
}

static int calls_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	struct kprof_timing *timing = session->source_state;
	int error;

	error = timing->hook_cost.outer ? 0 : kprof_calibrate(timing, reply);
	if (error)
		return error;
	kprof_timing_forget_calls(timing);
	error = attach_tracepoints(timing, reply);
	if (error)
		return error;
	register_module_notifier(&timing->notifier);
	error = timing->probes ? kprof_probes_arm(timing->probes, reply) : 0;
	if (error)
		unhook(timing);
	else
		kprof_listeners_attach(timing);
	return error;
}

const struct kprof_source kprof_calls_source = {
	.unit = "ns",
	.takes = KPROF_TAKES_CALLS | KPROF_TAKES_MIN,
	.size = sizeof(struct kprof_timing),
	.cpu_size = sizeof(struct kprof_timing_cpu),
	.check = calls_check,
	.prepare = calls_prepare,
	.release = calls_release,
	.attach = calls_attach,
	.detach = calls_detach,
	.before_copy = count_unfinished,
};
