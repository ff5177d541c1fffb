// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ctype.h>
#include <linux/perf_event.h>

#include "event.h"

#define HOOKED(name, source)                                             \
	{                                                                \
		name, PTR_IF(IS_ENABLED(CONFIG_TRACEPOINTS), &(source)), \
			KPROF_NEEDS(CONFIG_TRACEPOINTS)                  \
	}
#define PERF(name, type, config)                                                  \
	{                                                                         \
		name, PTR_IF(IS_ENABLED(CONFIG_PERF_EVENTS), &kprof_perf_source), \
			KPROF_NEEDS(CONFIG_PERF_EVENTS), type, config             \
	}
#define HARDWARE(name, id) PERF(name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id)
#define SOFTWARE(name, id) PERF(name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id)

static const struct kprof_event raw_event = PERF("", PERF_TYPE_RAW, 0);

static const struct kprof_event events[] = {
	{ "cpu", &kprof_timer_source },
	HOOKED("tick", kprof_tick_source),
	HOOKED("offcpu", kprof_offcpu_source),
	HOOKED("runq", kprof_runq_source),
	HOOKED("lock", kprof_lock_source),
	{ "irqoff", &kprof_irqoff_source },
	HOOKED("alloc", kprof_alloc_source),
	HOOKED("inuse", kprof_inuse_source),
	HOOKED("calls", kprof_calls_source),
	HARDWARE("cycles", CPU_CYCLES),
	HARDWARE("instructions", INSTRUCTIONS),
	HARDWARE("cache-references", CACHE_REFERENCES),
	HARDWARE("cache-misses", CACHE_MISSES),
	HARDWARE("branches", BRANCH_INSTRUCTIONS),
	HARDWARE("branch-misses", BRANCH_MISSES),
	HARDWARE("bus-cycles", BUS_CYCLES),
	HARDWARE("ref-cycles", REF_CPU_CYCLES),
	HARDWARE("stalled-cycles-frontend", STALLED_CYCLES_FRONTEND),
	HARDWARE("stalled-cycles-backend", STALLED_CYCLES_BACKEND),
	SOFTWARE("page-faults", PAGE_FAULTS),
	SOFTWARE("minor-faults", PAGE_FAULTS_MIN),
	SOFTWARE("major-faults", PAGE_FAULTS_MAJ),
	SOFTWARE("context-switches", CONTEXT_SWITCHES),
	SOFTWARE("cpu-migrations", CPU_MIGRATIONS),
};

/* Other names that perf has for the same events. */
static const char *const aliases[][2] = {
	{ "cpu-clock", "cpu" },
	{ "cpu-cycles", "cycles" },
	{ "branch-instructions", "branches" },
	{ "faults", "page-faults" },
	{ "cs", "context-switches" },
	{ "migrations", "cpu-migrations" },
};

static int look_up(struct kprof_event *event, const char *name, struct kprof_reply *reply)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(aliases); i++)
		if (!strcasecmp(name, aliases[i][0]))
			name = aliases[i][1];
	for (i = 0; i < ARRAY_SIZE(events); i++) {
		if (!strcasecmp(name, events[i].name)) {
			*event = events[i];
			return 0;
		}
	}
	*event = raw_event;
	if (tolower(name[0]) != 'r' || !strpbrk(name, "0123456789") ||
	    kstrtou64(name + 1, 16, &event->config))
		return kprof_refuse(reply, -EINVAL, "unknown event '%.64s'; see the help file",
				    name);
	snprintf(event->name, sizeof(event->name), "r%llx", event->config);
	return 0;
}

int kprof_event_find(struct kprof_event *event, const char *name, struct kprof_reply *reply)
{
	int error = look_up(event, name, reply);

	return !error && event->lacks ? kprof_refuse_lack(reply, event->name, event->lacks) : error;
}

void kprof_events_list(struct seq_file *seq)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(events); i++)
		seq_printf(seq, "%s%s", i % 5 ? " " : "\n  ", events[i].name);
	seq_puts(seq, " rNNNN\n");
}
