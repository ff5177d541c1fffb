// SPDX-License-Identifier: GPL-2.0-only
/* A timeline as Chrome's trace events, for Perfetto and speedscope. */
#include <inttypes.h>
#include <json.h>
#include <stdlib.h>

#include "output/output.h"
#include "profile/timeline.h"

/* Above every real ID. Tracks that are no thread are numbered from here, in this "process". */
#define PSEUDO_ID (1U << 22)

struct lane {
	uint32_t pid, tid;
	const struct timeline_event *latest; /* names it */
};

struct trace {
	FILE *out;
	const struct profile *profile;
	uint64_t origin;
	bool has_allocations;
	char **names, **sites; /* as JSON, by frame; made on demand */

	TABLE(struct lane) lanes; /* by track */
};

/* Frees @text. json-c takes too long to build millions of events, so it only quotes. */
static char *quote(char *text)
{
	json_object *string = json_object_new_string(text);
	char *quoted =
		xstrdup(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));

	json_object_put(string);
	free(text);
	return quoted;
}

static const struct lane *find_lane(struct trace *trace, const struct call *call)
{
	const struct timeline_event *event = call->leave ?: call->enter;
	const struct task *task = &trace->profile->tasks.at[event->task];
	bool is_thread = task->tid && event->context <= KPROF_CONTEXT_TASK &&
			 event->kind != KPROF_EVENT_LOST;
	struct lane *lane;

	while (trace->lanes.end <= call->track)
		table_append(&trace->lanes.table, &(struct lane){});
	lane = &trace->lanes.at[call->track];
	if (!lane->latest) {
		lane->pid = is_thread ? task->pid ?: task->tid : PSEUDO_ID;
		lane->tid = is_thread ? task->tid : PSEUDO_ID + call->track;
	}
	if (!lane->latest || lane->latest->ns < event->ns)
		lane->latest = event;
	return lane;
}

static void put_details(struct trace *trace, const struct call *call)
{
	const struct timeline_event *event = call_event(call);
	const struct profile *profile = trace->profile;
	char **name = &trace->names[event->frame], **site = &trace->sites[event->site];

	if (!*name)
		*name = quote(
			profile_symbol_name(profile, profile_frame_symbol(profile, event->frame)));
	if (!*site)
		*site = quote(site_name(profile, event->site));
	fprintf(trace->out, "\"name\":%s,\"args\":{\"cpu\":%u", *name, event->cpu);
	if (event->site)
		fprintf(trace->out, ",\"site\":%s", *site);
	if (!call->enter || !call->leave)
		fprintf(trace->out, ",\"missing\":\"%s\"", call->enter ? "leave" : "enter");
	else if (trace->has_allocations)
		fprintf(trace->out, ",\"allocated\":%" PRIu64, call_allocated(call));
	fputs("}},\n", trace->out);
}

static void put_call(const struct call *call, void *context)
{
	struct trace *trace = context;
	const struct lane *lane = find_lane(trace, call);
	uint64_t begin = call->begin - trace->origin, length = call->end - call->begin;

	/* In microseconds. */
	fprintf(trace->out,
		"{\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ".%03u,\"dur\":%" PRIu64
		".%03u,",
		lane->pid, lane->tid, begin / 1000, (unsigned int)(begin % 1000), length / 1000,
		(unsigned int)(length % 1000));
	if (call_event(call)->kind == KPROF_EVENT_LOST)
		fprintf(trace->out, "\"name\":\"[%" PRIu64 " events lost]\"},\n",
			call->leave->value);
	else
		put_details(trace, call);
}

static void put_name(FILE *out, const char *what, const struct lane *lane, char *name)
{
	name = quote(name);
	fprintf(out, "{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"%s\",\"args\":{\"name\":%s}}",
		lane->pid, lane->tid, what, name);
	free(name);
}

static void put_lane_names(const struct trace *trace)
{
	const struct profile *profile = trace->profile;

	for (uint32_t i = 1; i < trace->lanes.end; i++) {
		const struct lane *lane = &trace->lanes.at[i];

		put_name(trace->out, "thread_name", lane, event_actor_name(profile, lane->latest));
		fputs(",\n", trace->out);
		if (lane->pid != lane->tid)
			continue;
		put_name(trace->out, "process_name", lane,
			 profile_task_name(profile, lane->latest->task));
		fputs(",\n", trace->out);
	}
	put_name(trace->out, "process_name", &(struct lane){ .pid = PSEUDO_ID, .tid = PSEUDO_ID },
		 xstrdup("CPUs"));
}

int output_trace(FILE *out, const struct profile *profile)
{
	struct trace trace = {
		.out = out,
		.profile = profile,
		.origin = timeline_origin(profile),
		.has_allocations = profile_has_flag(profile, "allocs"),
	};

	if (!timeline_require(profile))
		return -1;
	trace.names = xcalloc(profile->frames.end, sizeof(*trace.names));
	trace.sites = xcalloc(profile->frames.end, sizeof(*trace.sites));
	TABLE_INIT(&trace.lanes, 0);

	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", out);
	timeline_walk(profile, put_call, &trace);
	put_lane_names(&trace);
	fputs("\n]}\n", out);

	for (uint32_t i = 0; i < profile->frames.end; i++) {
		free(trace.names[i]);
		free(trace.sites[i]);
	}
	free(trace.names);
	free(trace.sites);
	table_free(&trace.lanes.table);
	return 0;
}
