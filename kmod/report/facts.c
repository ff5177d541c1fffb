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
	[KPROF_STAT_SHORT] = "short",
	[KPROF_STAT_OPEN] = "open",
	[KPROF_STAT_UNBALANCED] = "unbalanced",
	[KPROF_STAT_TIMELINE_LOST] = "timeline_lost",
};

static void add_node(struct kprof_facts *facts, const struct kprof_calls *calls,
		     const struct kprof_node_copy *copy)
{
	u64 count = copy->counters[KPROF_CALL_COUNT];

	facts->stats[KPROF_STAT_KERNEL] += count;
	facts->stats[KPROF_STAT_TAKEN] += count;
	facts->stats[KPROF_STAT_DROPPED] += copy->node->context ? 0 : count;
	facts->stats[KPROF_STAT_WEIGHT] += kprof_calls_ns(calls, copy->counters[KPROF_CALL_SELF]);
	facts->stats[KPROF_STAT_OPEN] += copy->open;
}

/* The hooks keep no totals, which would cost each call something. */
void kprof_facts_total_calls(struct kprof_facts *facts, const struct kprof_calls *calls,
			     const struct kprof_calls_copy *copy)
{
	u32 id;

	for (id = 0; id < copy->node_count; id++) {
		if (copy->nodes[id].node)
			add_node(facts, calls, &copy->nodes[id]);
		cond_resched();
	}
}

/* @profile may be NULL. facts->spec.options is valid for as long as the profile is. */
void kprof_facts_read(struct kprof_facts *facts, struct kprof_profile *profile)
{
	*facts = (struct kprof_facts){
		.empty = !profile,
		.spec = { .unit = "samples", .unwinder = "none", .options = "" },
	};
	if (!profile)
		return;
	facts->spec = profile->spec;
	facts->interval = profile->interval;
	facts->memory_bytes = kprof_profile_bytes(profile);
	facts->times = kprof_profile_times(profile);
	facts->hooks = profile->hooks;
	facts->hooks.untimed_names[sizeof(facts->hooks.untimed_names) - 1] = '\0';
	kprof_profile_stats(profile, facts->stats);
}

/* This waits for other reports, so the caller must not hold the instance's lock. */
void kprof_facts_add_shared(struct kprof_facts *facts)
{
	facts->shared_bytes = kprof_kernel_bytes() + kprof_code_bytes() + kprof_rules_bytes();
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

	visit(data, "state",
	      facts->empty	   ? "empty" :
	      facts->times.running ? "running" :
				     "stopped",
	      0);
	visit(data, "options", spec->options, 0);
	visit(data, "event", spec->event, 0);
	visit(data, "unit", spec->unit, 0);
	visit(data, "hz", NULL, spec->hz);
	visit(data, "period", NULL, spec->period);
	visit(data, "divisor", NULL, spec->divisor);
	visit(data, "stacks", NULL, spec->stacks);
	visit(data, "unwinder", spec->unwinder, 0);
	if (spec->bias)
		visit(data, "bias", spec->bias, 0);
	visit(data, "elapsed_ns", NULL, facts->times.elapsed_ns);
	visit(data, "cpu_ns", NULL, facts->times.cpu_ns);
	visit(data, "achieved_hz", NULL, kprof_facts_achieved_hz(facts));
	visit(data, "samples", NULL, kprof_facts_samples(facts));
	for (stat = 0; stat < KPROF_STATS; stat++)
		if (stat_keys[stat])
			visit(data, stat_keys[stat], NULL, facts->stats[stat]);
	if (spec->calls) {
		visit(data, "timed_functions", NULL, facts->hooks.timed);
		visit(data, "untimed_functions", NULL, facts->hooks.untimed);
		visit(data, "hook_inner_ns", NULL, facts->hooks.hook_inner_ns);
		visit(data, "hook_outer_ns", NULL, facts->hooks.hook_outer_ns);
		visit(data, "probe_inner_ns", NULL, facts->hooks.probe_inner_ns);
		visit(data, "probe_outer_ns", NULL, facts->hooks.probe_outer_ns);
	}
	visit(data, "memory_bytes", NULL, facts->memory_bytes);
	visit(data, "memory_limit", NULL, spec->memory);
	visit(data, "shared_bytes", NULL, facts->shared_bytes);
}
