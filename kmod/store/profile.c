// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "profile.h"

#define LEAST_POOL (SZ_64K + 2 * PAGE_SIZE)

static size_t base_bytes(const struct kprof_profile_spec *spec)
{
	return spec->memory_outside + sizeof(struct kprof_profile) +
	       num_possible_cpus() * sizeof(struct kprof_profile_cpu);
}

static size_t bytes_outside_pool(const struct kprof_profile *profile)
{
	return base_bytes(&profile->spec) + kprof_table_bytes(&profile->generated.names) +
	       kprof_stacks_bytes(&profile->stacks);
}

size_t kprof_profile_least_memory(const struct kprof_profile_spec *spec)
{
	/* The heads of the hash tables take less than an eighth. */
	return ALIGN((base_bytes(spec) + LEAST_POOL) / 7 * 8, SZ_64K);
}

size_t kprof_profile_bytes(const struct kprof_profile *profile)
{
	return bytes_outside_pool(profile) + kprof_pool_bytes(&profile->pool);
}

static void free_profile(struct kprof_profile *profile)
{
	kprof_stacks_destroy(&profile->stacks);
	kprof_table_destroy(&profile->generated.names);
	free_percpu(profile->cpu);
	kfree(profile->spec.options);
	kvfree(profile);
}

struct kprof_profile *kprof_profile_new(const struct kprof_profile_spec *spec, u64 interval)
{
	struct kprof_profile *profile = kvzalloc(sizeof(*profile), GFP_KERNEL);

	if (!profile)
		return NULL;
	kref_init(&profile->references);
	spin_lock_init(&profile->times_lock);
	profile->spec = *spec;
	profile->spec.options = kstrdup(spec->options, GFP_KERNEL);
	profile->interval = interval;
	profile->ranges.shift = ilog2(spec->divisor);
	profile->generated.pool = &profile->pool;
	profile->cpu = alloc_percpu(struct kprof_profile_cpu);
	if (!profile->spec.options || !profile->cpu ||
	    kprof_table_init(&profile->generated.names, spec->memory / 2048) ||
	    (spec->stacks && kprof_stacks_init(&profile->stacks, spec->memory)))
		goto free;
	if (kprof_pool_init(&profile->pool, spec->memory - bytes_outside_pool(profile)) ||
	    kprof_code_get(&profile->code_user))
		goto pool;
	kprof_stacks_use_pool(&profile->stacks, &profile->pool);
	return profile;

pool:
	kprof_pool_destroy(&profile->pool);
free:
	free_profile(profile);
	return NULL;
}

struct kprof_profile *kprof_profile_get(struct kprof_profile *profile)
{
	if (profile)
		kref_get(&profile->references);
	return profile;
}

static void release_profile(struct kref *references)
{
	struct kprof_profile *profile = container_of(references, struct kprof_profile, references);

	kprof_code_put(&profile->code_user);
	kprof_pool_destroy(&profile->pool);
	free_profile(profile);
}

/* May sleep. */
void kprof_profile_put(struct kprof_profile *profile)
{
	if (profile)
		kref_put(&profile->references, release_profile);
}

static void lock_and_count_time(struct kprof_profile *profile)
{
	struct kprof_times *times = &profile->times;
	ktime_t now;

	spin_lock(&profile->times_lock);
	now = ktime_get();
	if (times->running) {
		now = min(now, profile->deadline);
		times->elapsed_ns += now - profile->counted_until;
		times->cpu_ns += (now - profile->counted_until) * profile->cpus;
	}
	if (times->running || !times->begin_ns)
		times->end_ns = ktime_mono_to_real(now);
	if (!times->begin_ns)
		times->begin_ns = times->end_ns;
	profile->counted_until = now;
}

/* From now until @deadline, @cpus CPUs are sampled. */
void kprof_profile_run(struct kprof_profile *profile, unsigned int cpus, ktime_t deadline)
{
	lock_and_count_time(profile);
	profile->times.running = true;
	profile->cpus = cpus;
	profile->deadline = max(deadline, profile->counted_until);
	spin_unlock(&profile->times_lock);
}

void kprof_profile_halt(struct kprof_profile *profile)
{
	lock_and_count_time(profile);
	profile->times.running = false;
	spin_unlock(&profile->times_lock);
}

struct kprof_times kprof_profile_times(struct kprof_profile *profile)
{
	struct kprof_times times;

	lock_and_count_time(profile);
	times = profile->times;
	spin_unlock(&profile->times_lock);
	return times;
}
