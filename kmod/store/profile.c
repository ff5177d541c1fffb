// SPDX-License-Identifier: GPL-2.0-only
#include <linux/math64.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "profile.h"

#define LEAST_POOL (SZ_64K + 2 * PAGE_SIZE)

static size_t base_bytes(const struct kprof_profile_spec *spec)
{
	return spec->memory_outside + sizeof(struct kprof_profile) +
	       (spec->ring_memory ? kprof_rings_bytes(spec->ring_memory) : 0) +
	       num_possible_cpus() * sizeof(struct kprof_profile_cpu);
}

static size_t bytes_outside_pool(const struct kprof_profile *profile)
{
	return base_bytes(&profile->spec) + kprof_table_bytes(&profile->generated.names) +
	       kprof_tasks_bytes(&profile->tasks) + kprof_stacks_bytes(&profile->stacks) +
	       kprof_calls_bytes(&profile->calls);
}

size_t kprof_profile_least_memory(const struct kprof_profile_spec *spec)
{
	/* The heads of the hash tables take less than an eighth. */
	return ALIGN((base_bytes(spec) + LEAST_POOL) / 7 * 8, SZ_64K);
}

/* A limit that is sure to do, though the shares grow with it. */
u64 kprof_profile_enough_memory(const struct kprof_profile_spec *spec)
{
	u64 usable = spec->memory / 8 * 7, least = kprof_profile_least_memory(spec) + SZ_64K;

	return ALIGN(div64_u64(least * usable, usable - spec->memory_shares - spec->ring_memory),
		     SZ_64K);
}

size_t kprof_profile_bytes(const struct kprof_profile *profile)
{
	profile = profile->origin ?: profile;
	return bytes_outside_pool(profile) + kprof_pool_bytes(&profile->pool) -
	       profile->hooks.unused_memory;
}

static void free_profile(struct kprof_profile *profile)
{
	kprof_calls_copy_free(profile->calls_copy);
	kprof_rings_destroy(&profile->rings);
	kprof_calls_destroy(&profile->calls);
	kprof_stacks_destroy(&profile->stacks);
	kprof_tasks_destroy(&profile->tasks);
	kprof_table_destroy(&profile->generated.names);
	free_percpu(profile->cpu);
	kfree(profile->spec.options);
	kvfree(profile);
}

static struct kprof_profile *new_bare(const struct kprof_profile_spec *spec, u64 interval)
{
	struct kprof_profile *profile = kvzalloc(sizeof(*profile), GFP_KERNEL);

	if (!profile)
		return NULL;
	kref_init(&profile->references);
	spin_lock_init(&profile->times_lock);
	profile->interval = interval;
	profile->spec = *spec;
	profile->spec.options = kstrdup(spec->options, GFP_KERNEL);
	if (profile->spec.options)
		return profile;
	kvfree(profile);
	return NULL;
}

static int make_tables(struct kprof_profile *profile)
{
	const struct kprof_profile_spec *spec = &profile->spec;

	if (kprof_table_init(&profile->generated.names, spec->memory / (spec->calls ? 256 : 2048)))
		return -ENOMEM;
	if (!spec->stacks)
		return 0;
	if (kprof_tasks_init(&profile->tasks, spec->memory))
		return -ENOMEM;
	if (!spec->calls)
		return kprof_stacks_init(&profile->stacks, &profile->tasks, spec->memory);
	if (spec->ring_memory && kprof_rings_init(&profile->rings, spec->ring_memory))
		return -ENOMEM;
	return kprof_calls_init(&profile->calls, &profile->pool, spec->memory);
}

struct kprof_profile *kprof_profile_new(const struct kprof_profile_spec *spec, u64 interval)
{
	struct kprof_profile *profile = new_bare(spec, interval);

	if (!profile)
		return NULL;
	profile->ranges.shift = ilog2(spec->divisor);
	profile->generated.pool = &profile->pool;
	profile->cpu = alloc_percpu(struct kprof_profile_cpu);
	if (!profile->cpu || make_tables(profile))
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

	if (profile->origin) {
		kprof_profile_put(profile->origin);
	} else {
		kprof_code_put(&profile->code_user);
		kprof_pool_destroy(&profile->pool);
	}
	free_profile(profile);
}

/* May sleep. */
void kprof_profile_put(struct kprof_profile *profile)
{
	if (profile)
		kref_put(&profile->references, release_profile);
}

static void count_time(struct kprof_profile *profile)
{
	struct kprof_times *times = &profile->times;
	ktime_t now = ktime_get();

	lockdep_assert_held(&profile->times_lock);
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
	spin_lock(&profile->times_lock);
	count_time(profile);
	profile->times.running = true;
	profile->times.settled = false;
	profile->cpus = cpus;
	profile->deadline = max(deadline, profile->counted_until);
	spin_unlock(&profile->times_lock);
}

void kprof_profile_halt(struct kprof_profile *profile)
{
	spin_lock(&profile->times_lock);
	count_time(profile);
	profile->times.running = false;
	spin_unlock(&profile->times_lock);
}

struct kprof_times kprof_profile_times(struct kprof_profile *profile)
{
	struct kprof_times times;

	spin_lock(&profile->times_lock);
	count_time(profile);
	times = profile->times;
	spin_unlock(&profile->times_lock);
	return times;
}

void kprof_profile_settle(struct kprof_profile *profile)
{
	spin_lock(&profile->times_lock);
	profile->times.settled = true;
	spin_unlock(&profile->times_lock);
}

void kprof_profile_stats(struct kprof_profile *profile, u64 stats[KPROF_STATS])
{
	unsigned int stat;
	int cpu;

	for (stat = 0; stat < KPROF_STATS; stat++)
		stats[stat] = profile->stat_offsets[stat];
	stats[KPROF_STAT_MISSED] += profile->origin ? 0 : profile->hooks.missed;
	for_each_possible_cpu(cpu)
		for (stat = 0; profile->cpu && stat < KPROF_STATS; stat++)
			stats[stat] += local64_read(&per_cpu_ptr(profile->cpu, cpu)->stats[stat]);
}

/* Moves what a call tree has counted into a new profile, and begins its next interval. */
struct kprof_profile *kprof_profile_split(struct kprof_profile *profile)
{
	struct kprof_profile *closed = new_bare(&profile->spec, profile->interval);
	unsigned int stat;

	if (!closed)
		return NULL;
	closed->calls_copy = kprof_calls_copy(&profile->calls, true);
	if (!closed->calls_copy) {
		free_profile(closed);
		return NULL;
	}
	closed->origin = kprof_profile_get(profile);
	closed->hooks = profile->hooks;
	kprof_profile_stats(profile, (u64 *)closed->stat_offsets);
	for (stat = 0; stat < KPROF_STATS; stat++)
		profile->stat_offsets[stat] -= closed->stat_offsets[stat];

	spin_lock(&profile->times_lock);
	count_time(profile);
	closed->times = profile->times;
	closed->times.running = false;
	profile->times.begin_ns = profile->times.end_ns;
	profile->times.elapsed_ns = 0;
	profile->times.cpu_ns = 0;
	profile->interval++;
	spin_unlock(&profile->times_lock);
	return closed;
}
