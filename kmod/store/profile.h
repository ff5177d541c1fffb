/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The counts of one interval of one run. Each sample's weight is in exactly one counter: a tally
 * if its stack was stored, else a PC bucket or a marker's. So any copy adds up, even one that is
 * made while samples arrive.
 */
#ifndef KPROF_STORE_PROFILE_H
#define KPROF_STORE_PROFILE_H

#include <linux/kref.h>
#include <linux/spinlock.h>
#include <linux/uuid.h>
#include <asm/local64.h>

#include "code/modules.h"
#include "calls.h"
#include "generated.h"
#include "ranges.h"
#include "rings.h"
#include "stacks.h"

/* Documentation/files.md says what these mean. */
enum kprof_stat {
	KPROF_STAT_KERNEL = KPROF_LOC_NONE,
	KPROF_STAT_USER = KPROF_LOC_USER,
	KPROF_STAT_IDLE = KPROF_LOC_IDLE,
	KPROF_STAT_BLIND = KPROF_LOC_BLIND,
	KPROF_STAT_UNKNOWN = KPROF_LOC_UNKNOWN,
	KPROF_STAT_WEIGHT,
	KPROF_STAT_TAKEN,
	KPROF_STAT_LEFT_OUT, /* as TAKEN, for the samples that were not counted */
	KPROF_STAT_IDLE_HIDDEN,
	KPROF_STAT_FILTERED,
	KPROF_STAT_FILTERED_KERNEL,
	KPROF_STAT_LATE,
	KPROF_STAT_TRUNCATED,
	KPROF_STAT_UNLABELLED,
	KPROF_STAT_DROPPED,
	KPROF_STAT_MISSED,
	KPROF_STAT_THROTTLED,
	KPROF_STAT_UNWIND_CHECKED,
	KPROF_STAT_UNWIND_DIFFERENCES,
	KPROF_STAT_SHORT,
	KPROF_STAT_OPEN,
	KPROF_STAT_UNBALANCED,
	KPROF_STAT_TIMELINE_LOST,
	KPROF_STATS
};

struct kprof_profile_cpu {
	local64_t stats[KPROF_STATS];
	local64_t markers[KPROF_LOC_LEAF_MARKERS];

	/* For whoever has the scratch space. */
	struct kprof_last_task last_task;
	struct kprof_site *user_site; /* all samples in user mode have the same stack */
};

/* What is the same in all intervals of a run. */
struct kprof_profile_spec {
	uuid_t id;
	char event[24];
	const char *unit, *unwinder;
	const char *bias; /* a note for reports, or NULL */
	const char *options;
	bool counts_samples; /* the weight is in samples */
	bool stacks, calls, allocs;
	unsigned int hz, divisor;
	u64 period;
	size_t memory, memory_outside; /* the limit, and what of it the run holds elsewhere */
	size_t memory_shares; /* the parts of the limit that sources get in proportion to it */
	size_t ring_memory; /* 0 without a timeline */
};

/* What event=calls has to say about its hooks. Reports copy it while it may change. */
struct kprof_hook_facts {
	u32 timed, untimed;
	u32 hook_inner_ns, hook_outer_ns, probe_inner_ns, probe_outer_ns;
	u64 missed; /* as the kernel has counted */
	size_t unused_memory; /* of memory_outside */
	char untimed_names[160];
};

struct kprof_times {
	u64 elapsed_ns, cpu_ns;
	u64 begin_ns, end_ns; /* wall clock */
	bool running;
	bool settled; /* stopped, and no event is still on its way */
};

struct kprof_profile {
	struct kprof_profile_cpu __percpu *cpu;
	struct kprof_pool pool;
	struct kprof_generated generated;
	struct kprof_tasks tasks;
	struct kprof_stacks stacks;
	struct kprof_ranges ranges;
	struct kprof_calls calls;
	struct kprof_rings rings;

	/*
	 * Open calls point into the call tree, so it cannot be replaced. A closed interval of one is a
	 * copy of the counters, with nothing but the fields from here on.
	 */
	struct kprof_profile *origin;
	struct kprof_calls_copy *calls_copy;
	s64 stat_offsets[KPROF_STATS];
	struct kprof_hook_facts hooks;

	struct kref references;
	struct kprof_code_user code_user;
	struct kprof_profile_spec spec;
	u64 interval;

	spinlock_t times_lock; /* for the rest */
	struct kprof_times times;
	ktime_t counted_until, deadline;
	unsigned int cpus;
};

/* A source gets a @share of the limit, of which it takes @bytes. */
static inline void kprof_spec_set_aside(struct kprof_profile_spec *spec, size_t share, size_t bytes)
{
	spec->memory_shares += share;
	spec->memory_outside += bytes;
}

size_t kprof_profile_least_memory(const struct kprof_profile_spec *spec);
u64 kprof_profile_enough_memory(const struct kprof_profile_spec *spec);
struct kprof_profile *kprof_profile_new(const struct kprof_profile_spec *spec, u64 interval);
struct kprof_profile *kprof_profile_split(struct kprof_profile *profile);
void kprof_profile_stats(struct kprof_profile *profile, u64 stats[KPROF_STATS]);
struct kprof_profile *kprof_profile_get(struct kprof_profile *profile);
void kprof_profile_put(struct kprof_profile *profile);
size_t kprof_profile_bytes(const struct kprof_profile *profile);

void kprof_profile_run(struct kprof_profile *profile, unsigned int cpus, ktime_t deadline);
void kprof_profile_halt(struct kprof_profile *profile);
void kprof_profile_settle(struct kprof_profile *profile);
struct kprof_times kprof_profile_times(struct kprof_profile *profile);

/* The class of samples that a location belongs to. */
static __always_inline enum kprof_stat kprof_stat_of(u32 loc)
{
	return loc <= KPROF_LOC_UNKNOWN ? (enum kprof_stat)loc : KPROF_STAT_KERNEL;
}

/* Adds weight that has no stack. Returns false if it had to go to the marker [dropped]. */
static __always_inline bool kprof_profile_add(struct kprof_profile *profile,
					      struct kprof_profile_cpu *cpu, u32 loc, u64 weight)
{
	if (loc >= KPROF_LOC_CORE) {
		if (likely(kprof_ranges_add(&profile->ranges, &profile->pool, loc, weight)))
			return true;
		loc = KPROF_LOC_DROPPED;
	}
	local64_add(weight, &cpu->markers[loc]);
	return loc != KPROF_LOC_DROPPED;
}

#endif
