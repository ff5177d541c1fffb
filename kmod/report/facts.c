// SPDX-License-Identifier: GPL-2.0-only
#include <linux/math64.h>

#include "facts.h"
#include "unwind/cached.h"

/* LEFT_OUT has no key: it only serves achieved_hz. */
static const char *const stat_keys[KPROF_STATS] = {
	[KPROF_STAT_KERNEL] = "kernel",
	[KPROF_STAT_USER] = "user",
	[KPROF_STAT_IDLE] = "idle",
	[KPROF_STAT_BLIND] = "blind",
	[KPROF_STAT_UNKNOWN] = "unknown",
	[KPROF_STAT_WEIGHT] = "weight",
	[KPROF_STAT_TAKEN] = "taken",
	[KPROF_STAT_IDLE_HIDDEN] = "idle_hidden",
	[KPROF_STAT_FILTERED] = "filtered",
	[KPROF_STAT_FILTERED_KERNEL] = "filtered_kernel",
	[KPROF_STAT_LATE] = "late",
	[KPROF_STAT_TRUNCATED] = "truncated",
	[KPROF_STAT_UNLABELLED] = "unlabelled",
	[KPROF_STAT_DROPPED] = "dropped",
	[KPROF_STAT_MISSED] = "missed",
	[KPROF_STAT_THROTTLED] = "throttled",
	[KPROF_STAT_UNWIND_CHECKED] = "unwind_checked",
	[KPROF_STAT_UNWIND_DIFFERENCES] = "unwind_differences",
};

/* @profile may be NULL. facts->spec.options is valid for as long as the profile is. */
void kprof_facts_read(struct kprof_facts *facts, struct kprof_profile *profile)
{
	unsigned int stat;
	int cpu;

	*facts = (struct kprof_facts){
		.empty = !profile,
		.spec = { .unit = "samples", .unwinder = "none", .options = "" },
		.shared_bytes = kprof_kernel_bytes() + kprof_code_bytes() + kprof_rules_bytes(),
	};
	if (!profile)
		return;
	facts->spec = profile->spec;
	facts->interval = profile->interval;
	facts->memory_bytes = kprof_profile_bytes(profile);
	facts->times = kprof_profile_times(profile);
	for_each_possible_cpu(cpu)
		for (stat = 0; stat < KPROF_STATS; stat++)
			facts->stats[stat] +=
				local64_read(&per_cpu_ptr(profile->cpu, cpu)->stats[stat]);
}

u64 kprof_facts_samples(const struct kprof_facts *facts)
{
	unsigned int stat;
	u64 samples = 0;

	for (stat = KPROF_STAT_KERNEL; stat <= KPROF_STAT_UNKNOWN; stat++)
		samples += facts->stats[stat];
	return samples;
}

u64 kprof_facts_achieved_hz(const struct kprof_facts *facts)
{
	u64 fired = facts->stats[KPROF_STAT_TAKEN] + facts->stats[KPROF_STAT_LEFT_OUT];

	if (!facts->times.cpu_ns)
		return 0;
	return (mul_u64_u64_div_u64(fired, 2 * NSEC_PER_SEC, facts->times.cpu_ns) + 1) / 2;
}

void kprof_facts_visit(const struct kprof_facts *facts, kprof_fact_fn *visit, void *data)
{
	const struct kprof_profile_spec *spec = &facts->spec;
	unsigned int stat;

	visit(data, "state", facts->empty ? "empty" : facts->times.running ? "running" : "stopped",
	      0);
	visit(data, "options", spec->options, 0);
	visit(data, "event", spec->event, 0);
	visit(data, "unit", spec->unit, 0);
	visit(data, "hz", NULL, spec->hz);
	visit(data, "divisor", NULL, spec->divisor);
	visit(data, "stacks", NULL, spec->stacks);
	visit(data, "unwinder", spec->unwinder, 0);
	visit(data, "elapsed_ns", NULL, facts->times.elapsed_ns);
	visit(data, "cpu_ns", NULL, facts->times.cpu_ns);
	visit(data, "achieved_hz", NULL, kprof_facts_achieved_hz(facts));
	visit(data, "samples", NULL, kprof_facts_samples(facts));
	for (stat = 0; stat < KPROF_STATS; stat++)
		if (stat_keys[stat])
			visit(data, stat_keys[stat], NULL, facts->stats[stat]);
	visit(data, "memory_bytes", NULL, facts->memory_bytes);
	visit(data, "memory_limit", NULL, spec->memory);
	visit(data, "shared_bytes", NULL, facts->shared_bytes);
}
