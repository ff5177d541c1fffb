// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/highmem.h>
#include <linux/pid_namespace.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "sample.h"
#include "tracepoint.h"

struct workqueue_struct *kprof_workqueue;

static DEFINE_MUTEX(running_lock); /* inside the CPU hotplug lock */
static LIST_HEAD(running);
static enum cpuhp_state hotplug_state;

static bool uses_rules(const struct kprof_session *session)
{
	return session->unwinder >= KPROF_UNWINDER_CACHED;
}

static void choose_unwinder(struct kprof_session *session, const struct kprof_options *options)
{
	if (!options->stacks || !(options->event.source->takes & KPROF_TAKES_WALKS))
		session->unwinder = KPROF_UNWINDER_NONE;
	else if (options->unwind == KPROF_UNWIND_KERNEL || !IS_ENABLED(CONFIG_UNWINDER_ORC))
		session->unwinder = KPROF_UNWINDER_KERNEL;
	else if (options->unwind == KPROF_UNWIND_CHECK)
		session->unwinder = KPROF_UNWINDER_CHECK;
	else
		session->unwinder = KPROF_UNWINDER_CACHED;
}

static int make_profile(struct kprof_session *session, struct kprof_profile_spec *spec,
			struct kprof_reply *reply)
{
	static const char *const unwinders[] = { "none", "kernel", "cached", "check" };
	const struct kprof_source *source = session->event.source;

	spec->unwinder = unwinders[session->unwinder];
	spec->hz = session->hz;
	spec->period = session->period;
	spec->memory_outside +=
		sizeof(*session) + source->size + kprof_filter_bytes(&session->filter) +
		num_possible_cpus() * (source->cpu_size + kprof_scratch_bytes(session));
	if (spec->memory < kprof_profile_least_memory(spec))
		return kprof_refuse(reply, -EINVAL,
				    "memory= is too small for these options; give %lluK",
				    kprof_profile_enough_memory(spec) / SZ_1K);
	strscpy(spec->event, session->event.name, sizeof(spec->event));
	uuid_gen(&spec->id);
	RCU_INIT_POINTER(session->profile, kprof_profile_new(spec, 0));
	return kprof_session_profile(session) ? 0 : kprof_refuse_memory(reply);
}

static enum hrtimer_restart expire(struct hrtimer *timer)
{
	struct kprof_session *session = container_of(timer, struct kprof_session, expiry);

	WRITE_ONCE(session->expired, true);
	WRITE_ONCE(session->selective, true);
	schedule_work(session->on_expiry);
	return HRTIMER_NORESTART;
}

/* Nobody waits for a reply, so a refusal only reaches the log. */
static void settle_after_hotplug(struct work_struct *work)
{
	struct kprof_session *session = container_of(work, struct kprof_session, settle_work);

	session->event.source->settle(session, NULL);
}

static void take_options(struct kprof_session *session, const struct kprof_options *options)
{
	const struct kprof_source *source = options->event.source;

	session->counts_samples = !strcmp(source->unit, "samples");
	session->idle = options->idle;
	session->irqtask = options->irqtask;
	session->gate.in_use = options->gated;
	session->depth = options->depth;
	session->period = options->period;
	session->hz = source->takes & KPROF_TAKES_HZ && !options->period ? options->hz : 0;
	session->min = options->min;
	session->duration = options->duration;
	cpumask_copy(&session->cpus,
		     cpumask_empty(&options->cpus) ? cpu_possible_mask : &options->cpus);
	if (!(source->takes & KPROF_TAKES_HZ) && !cpumask_empty(&options->cpus))
		session->filter.cpus = &session->cpus;
	choose_unwinder(session, options);
}

static int allocate_state(struct kprof_session *session)
{
	const struct kprof_source *source = session->event.source;

	if (source->cpu_size) {
		session->source_cpu = __alloc_percpu(source->cpu_size, sizeof(u64));
		if (!session->source_cpu)
			return -ENOMEM;
	}
	session->source_state = kzalloc(source->size, GFP_KERNEL);
	return session->source_state ? kprof_scratch_init(session) : -ENOMEM;
}

/* Half of what the kernel can use for itself. */
static size_t most_memory(void)
{
	return (totalram_pages() - totalhigh_pages()) / 2 * PAGE_SIZE;
}

static int set_up(struct kprof_session *session, const struct kprof_options *options,
		  struct kprof_reply *reply)
{
	const struct kprof_source *source = options->event.source;
	struct kprof_profile_spec spec = {
		.unit = source->unit,
		.bias = source->bias,
		.options = options->text,
		.stacks = options->stacks,
		.divisor = options->divisor,
		.memory = options->memory ?:
					    min_t(size_t, SZ_16M + num_possible_cpus() * SZ_256K,
						  most_memory() / 2),
	};
	int error;

	if (spec.memory > most_memory())
		return kprof_refuse(reply, -ERANGE,
				    "memory= is over half of this machine's; give at most %zuM",
				    most_memory() / SZ_1M);
	take_options(session, options);
	spec.counts_samples = session->counts_samples;
	if (allocate_state(session))
		return kprof_refuse_memory(reply);
	error = source->check ? source->check(session, options, &spec, reply) : 0;
	if (!error)
		error = kprof_filter_init(&session->filter, options, reply);
	if (!error)
		error = make_profile(session, &spec, reply);
	if (!error && source->prepare)
		error = source->prepare(session, options, reply);
	return error;
}

/* Takes the namespaces of the current task. Nothing is sampled until kprof_session_start(). */
struct kprof_session *kprof_session_new(const struct kprof_options *options,
					struct kprof_reply *reply)
{
	struct kprof_session *session = kzalloc(sizeof(*session), GFP_KERNEL);
	int error;

	if (!session)
		return ERR_PTR(kprof_refuse_memory(reply));
	session->event = options->event;
	hrtimer_setup(&session->expiry, expire, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
	INIT_WORK(&session->settle_work, settle_after_hotplug);
	session->viewpoint.pid_ns = get_pid_ns(task_active_pid_ns(current));
	session->viewpoint.cgroup_root = kprof_cgroup_get_root();
	error = set_up(session, options, reply);
	if (error) {
		kprof_session_free(session);
		return ERR_PTR(error);
	}
	return session;
}

void kprof_session_free(struct kprof_session *session)
{
	if (!session)
		return;
	kprof_session_stop(session);
	if (session->source_state && session->event.source->release)
		session->event.source->release(session);
	kprof_profile_put(kprof_session_profile(session));
	free_percpu(session->scratch);
	kfree(session->source_state);
	free_percpu(session->source_cpu);
	kprof_filter_destroy(&session->filter);
	kprof_cgroup_put(session->viewpoint.cgroup_root);
	put_pid_ns(session->viewpoint.pid_ns);
	kfree(session);
}

static void run_clock(struct kprof_session *session)
{
	lockdep_assert_held(&running_lock);
	kprof_profile_run(kprof_session_profile(session), cpumask_weight(&session->started_cpus),
			  session->deadline);
}

static void start_cpu(struct kprof_session *session, unsigned int cpu)
{
	if (!cpumask_test_cpu(cpu, &session->cpus) || cpumask_test_cpu(cpu, &session->started_cpus))
		return;
	if (session->event.source->cpu_start)
		session->event.source->cpu_start(session, cpu);
	cpumask_set_cpu(cpu, &session->started_cpus);
	run_clock(session);
}

static void stop_cpu(struct kprof_session *session, unsigned int cpu)
{
	if (!cpumask_test_and_clear_cpu(cpu, &session->started_cpus))
		return;
	if (session->event.source->cpu_stop)
		session->event.source->cpu_stop(session, cpu);
	run_clock(session);
}

static int cpu_came(unsigned int cpu)
{
	struct kprof_session *session;

	mutex_lock(&running_lock);
	list_for_each_entry(session, &running, link) {
		start_cpu(session, cpu);
		if (session->event.source->settle)
			queue_work(kprof_workqueue, &session->settle_work);
	}
	mutex_unlock(&running_lock);
	return 0;
}

static int cpu_goes(unsigned int cpu)
{
	struct kprof_session *session;

	mutex_lock(&running_lock);
	list_for_each_entry(session, &running, link)
		stop_cpu(session, cpu);
	mutex_unlock(&running_lock);
	return 0;
}

/* From this CPU, not through the hotplug threads: those cannot run on a CPU that is stuck. */
static void start_cpus(struct kprof_session *session)
{
	unsigned int cpu;

	cpus_read_lock();
	mutex_lock(&running_lock);
	list_add(&session->link, &running);
	if (session->duration)
		session->deadline = ktime_get() + (session->time_left ?: session->duration);
	run_clock(session);
	WRITE_ONCE(session->selective, session->filter.active || session->gate.in_use);
	WRITE_ONCE(session->expired, false);
	if (session->duration)
		hrtimer_start(&session->expiry, session->deadline, HRTIMER_MODE_ABS_HARD);
	for_each_online_cpu(cpu)
		start_cpu(session, cpu);
	mutex_unlock(&running_lock);
	cpus_read_unlock();
}

static void stop_cpus(struct kprof_session *session)
{
	unsigned int cpu;

	cpus_read_lock();
	mutex_lock(&running_lock);
	for_each_cpu(cpu, &session->started_cpus)
		stop_cpu(session, cpu);
	list_del(&session->link);
	kprof_profile_halt(kprof_session_profile(session));
	hrtimer_cancel(&session->expiry);
	if (session->duration)
		session->time_left = max_t(s64, session->deadline - ktime_get(), 0);
	session->deadline = min(session->deadline, ktime_get());
	/* A source that is not tied to CPUs goes on for a moment. */
	WRITE_ONCE(session->expired, true);
	WRITE_ONCE(session->selective, true);
	mutex_unlock(&running_lock);
	cpus_read_unlock();
}

static int get_rules(struct kprof_session *session, struct kprof_reply *reply)
{
	struct kprof_profile *profile = kprof_session_profile(session);

	if (!uses_rules(session))
		return 0;
	if (kprof_rules_get())
		return kprof_refuse_memory(reply);
	if (session->unwinder == KPROF_UNWINDER_CACHED &&
	    !kprof_walk_cached_works(&profile->generated)) {
		pr_notice("cached unwind rules do not fit this kernel; using its own unwinder\n");
		kprof_rules_put();
		session->unwinder = KPROF_UNWINDER_KERNEL;
		profile->spec.unwinder = "kernel";
	}
	return 0;
}

/* Once the duration is over, nothing more is counted and @on_expiry is queued to call the stop. */
int kprof_session_start(struct kprof_session *session, struct work_struct *on_expiry,
			struct kprof_reply *reply)
{
	const struct kprof_source *source = session->event.source;
	int error;

	session->on_expiry = on_expiry;
	/* Hooks count nothing until the profile's clock runs. */
	session->expired = true;
	session->selective = true;
	session->deadline = KTIME_MAX;
	error = get_rules(session, reply);
	if (error)
		return error;
	error = kprof_filter_attach(&session->filter, reply);
	if (error)
		goto rules;
	kprof_gate_attach(&session->gate);
	error = source->attach ? source->attach(session, reply) : 0;
	if (error)
		goto filter;
	session->running = true;
	start_cpus(session);
	error = source->settle ? source->settle(session, reply) : 0;
	if (!error && source->started)
		error = source->started(session, reply);
	if (error)
		kprof_session_stop(session);
	return error;

filter:
	kprof_gate_detach(&session->gate);
	kprof_filter_detach(&session->filter);
rules:
	if (uses_rules(session))
		kprof_rules_put();
	return error;
}

void kprof_session_stop(struct kprof_session *session)
{
	if (!session->running)
		return;
	session->running = false;
	stop_cpus(session);
	cancel_work_sync(&session->settle_work);
	if (session->event.source->detach)
		session->event.source->detach(session);
	kprof_profile_settle(kprof_session_profile(session));
	kprof_gate_detach(&session->gate);
	kprof_filter_detach(&session->filter);
	if (uses_rules(session))
		kprof_rules_put();
}

void kprof_session_before_copy(struct kprof_session *session)
{
	if (session->running && session->event.source->before_copy)
		session->event.source->before_copy(session);
}

void kprof_session_after_copy(struct kprof_session *session)
{
	if (session->running && session->event.source->after_copy)
		session->event.source->after_copy(session);
}

/* Returns the closed profile, or NULL if there is no memory for a new one. */
struct kprof_profile *kprof_session_rotate(struct kprof_session *session)
{
	struct kprof_profile *closed = kprof_session_profile(session), *fresh;

	if (closed->spec.calls) {
		kprof_session_before_copy(session);
		closed = kprof_profile_split(closed);
		kprof_session_after_copy(session);
		return closed;
	}
	fresh = kprof_profile_new(&closed->spec, closed->interval + 1);
	if (!fresh)
		return NULL;
	mutex_lock(&running_lock);
	rcu_assign_pointer(session->profile, fresh);
	kprof_profile_halt(closed);
	if (session->running)
		run_clock(session);
	mutex_unlock(&running_lock);
	/* Each sample reads the pointer once, so it lands whole on one side. */
	synchronize_rcu();
	if (session->running && session->event.source->rotated)
		session->event.source->rotated(session, closed);
	return closed;
}

int __init kprof_sessions_init(void)
{
	int state;

	kprof_workqueue = alloc_workqueue("kprofiler", WQ_UNBOUND | WQ_HIGHPRI, 0);
	if (!kprof_workqueue)
		return -ENOMEM;
	state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "kprofiler:online", cpu_came,
					  cpu_goes);
	if (state < 0) {
		destroy_workqueue(kprof_workqueue);
		return state;
	}
	hotplug_state = state;
	return 0;
}

void kprof_sessions_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	destroy_workqueue(kprof_workqueue);
	tracepoint_synchronize_unregister();
}
