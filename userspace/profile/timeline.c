// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "profile/timeline.h"

/* How many calls one leave can end. It bounds the cost of a leave that has no enter. */
#define UNWIND_MAX 64

struct track {
	uint32_t tid, task, cpu, context; /* the key; what does not tell tracks apart is 0 */
	uint32_t innermost; /* the enter of an open call */
	uint32_t last; /* its latest event */
	uint32_t last_turn; /* that event's place in time order */
	uint64_t known_since;
};

struct cpu {
	uint32_t last; /* its latest event */
	uint32_t loss_turn;
};

struct walk {
	const struct profile *profile;
	const struct timeline_event *events;
	void (*visit)(const struct call *call, void *context);
	void *context;
	uint32_t *caller; /* for each enter */
	struct cpu *cpus;

	TABLE(struct track) tracks;
};

/* Events of one moment stay in file order. */
static int earliest_first(const void *first, const void *second, void *events)
{
	const uint32_t *a = first, *b = second;
	const struct timeline_event *at = events;

	return COMPARE(at[*a].ns, at[*b].ns) ?: COMPARE(*a, *b);
}

/* A thread keeps its track when exec() renames it. */
static uint32_t find_track(struct walk *walk, const struct timeline_event *event)
{
	struct track track = { .known_since = event->ns };

	if (event->kind == KPROF_EVENT_LOST) {
		track.cpu = event->cpu + 1;
	} else if (event->context > KPROF_CONTEXT_TASK) {
		track.cpu = event->cpu + 1;
		track.context = event->context;
	} else {
		track.tid = walk->profile->tasks.at[event->task].tid;
		track.task = track.tid ? 0 : event->task;
	}
	return table_intern(&walk->tracks.table, &track);
}

static void end_innermost(struct walk *walk, uint32_t number, const struct timeline_event *leave,
			  uint64_t end)
{
	struct track *track = &walk->tracks.at[number];
	const struct timeline_event *enter = &walk->events[track->innermost];

	track->innermost = walk->caller[track->innermost];
	walk->visit(&(struct call){ enter, leave, enter->ns, end, number }, walk->context);
}

static void end_all(struct walk *walk, uint32_t number)
{
	const struct track *track = &walk->tracks.at[number];

	while (track->innermost)
		end_innermost(walk, number, NULL, walk->events[track->last].ns);
}

static uint32_t find_enter(const struct walk *walk, uint32_t enter,
			   const struct timeline_event *leave)
{
	uint32_t symbol = profile_frame_symbol(walk->profile, leave->frame);

	for (int i = 0; enter && i < UNWIND_MAX; i++, enter = walk->caller[enter])
		if (profile_frame_symbol(walk->profile, walk->events[enter].frame) == symbol)
			return enter;
	return 0;
}

static void take_leave(struct walk *walk, uint32_t number, const struct timeline_event *leave)
{
	const struct track *track = &walk->tracks.at[number];
	uint32_t enter = find_enter(walk, track->innermost, leave);

	if (!enter) {
		uint64_t begin = track->innermost ? walk->events[track->innermost].ns :
						    track->known_since;

		walk->visit(&(struct call){ NULL, leave, begin, leave->ns, number }, walk->context);
		return;
	}
	while (track->innermost != enter)
		end_innermost(walk, number, NULL, leave->ns);
	end_innermost(walk, number, leave, leave->ns);
}

static bool may_have_lost(const struct walk *walk, const struct track *track,
			  const struct timeline_event *event)
{
	return walk->cpus[event->cpu].loss_turn > track->last_turn ||
	       walk->cpus[walk->events[track->last].cpu].loss_turn > track->last_turn;
}

static void take_event(struct walk *walk, uint32_t index, uint32_t turn)
{
	const struct timeline_event *event = &walk->events[index];
	uint32_t number = find_track(walk, event);
	struct track *track = &walk->tracks.at[number];
	struct cpu *cpu = &walk->cpus[event->cpu];

	/* A leave after a loss may be that of a later call, and would make up a slow one. */
	if (may_have_lost(walk, track, event)) {
		end_all(walk, number);
		track->known_since = event->ns;
	}
	if (event->kind == KPROF_EVENT_ENTER) {
		walk->caller[index] = track->innermost;
		track->innermost = index;
	} else if (event->kind == KPROF_EVENT_LEAVE) {
		take_leave(walk, number, event);
	} else {
		uint64_t begin = walk->events[cpu->last ?: index].ns;

		cpu->loss_turn = turn;
		walk->visit(&(struct call){ NULL, event, begin, event->ns, number }, walk->context);
	}
	track->last = index;
	track->last_turn = turn;
	cpu->last = index;
}

void timeline_walk(const struct profile *profile, void (*visit)(const struct call *, void *),
		   void *context)
{
	uint32_t end = profile->events.end, *order = xcalloc(end, sizeof(*order));
	struct walk walk = {
		.profile = profile,
		.events = profile->events.at,
		.visit = visit,
		.context = context,
		.caller = xcalloc(end, sizeof(uint32_t)),
		.cpus = xcalloc(EVENT_CPU_MAX + 1, sizeof(struct cpu)),
	};

	TABLE_INIT(&walk.tracks, offsetof(struct track, innermost));
	for (uint32_t i = 1; i < end; i++)
		order[i] = i;
	qsort_r(order + 1, end - 1, sizeof(*order), earliest_first, profile->events.at);
	for (uint32_t turn = 1; turn < end; turn++)
		take_event(&walk, order[turn], turn);
	for (uint32_t track = 1; track < walk.tracks.end; track++)
		end_all(&walk, track);
	table_free(&walk.tracks.table);
	free(walk.cpus);
	free(walk.caller);
	free(order);
}

bool timeline_require(const struct profile *profile)
{
	if (profile->events.end > 1 || profile_number(profile, "timeline"))
		return true;
	warnx("this recording has no timeline; make one with 'kprof time --timeline'");
	return false;
}

uint64_t timeline_origin(const struct profile *profile)
{
	uint64_t origin = UINT64_MAX;

	for (uint32_t i = 1; i < profile->events.end; i++)
		origin = MIN(origin, profile->events.at[i].ns);
	return origin;
}

struct contest {
	struct slowest *slowest;
	size_t limit;
	uint64_t least; /* that a call must last to stand a chance */
};

static int slowest_first(const void *first, const void *second)
{
	const struct call *a = first, *b = second;

	return COMPARE(b->end - b->begin, a->end - a->begin) ?: COMPARE(a->enter, b->enter);
}

static void keep_slowest(struct contest *contest)
{
	struct slowest *slowest = contest->slowest;

	qsort(slowest->at + 1, slowest->end - 1, sizeof(*slowest->at), slowest_first);
	if (slowest->end - 1 <= contest->limit)
		return;
	slowest->end = contest->limit + 1;
	contest->least = slowest->at[contest->limit].end - slowest->at[contest->limit].begin;
}

static void compete(const struct call *call, void *context)
{
	struct contest *contest = context;
	struct slowest *slowest = contest->slowest;

	if (!call->enter || !call->leave) {
		slowest->partial += call_event(call)->kind != KPROF_EVENT_LOST;
		return;
	}
	slowest->whole++;
	if (call->end - call->begin >= contest->least &&
	    table_append(&slowest->table, call) / 2 >= contest->limit)
		keep_slowest(contest);
}

void timeline_slowest(const struct profile *profile, size_t limit, struct slowest *slowest)
{
	struct contest contest = { .slowest = slowest, .limit = limit ?: SIZE_MAX };

	*slowest = (struct slowest){ .origin = timeline_origin(profile) };
	TABLE_INIT(slowest, 0);
	timeline_walk(profile, compete, &contest);
	keep_slowest(&contest);
}

char *event_actor_name(const struct profile *profile, const struct timeline_event *event)
{
	uint32_t tid = profile->tasks.at[event->task].tid;
	char *name;

	if (event->kind == KPROF_EVENT_LOST)
		return xasprintf("[lost] CPU %u", event->cpu);
	if (event->context > KPROF_CONTEXT_TASK)
		return xasprintf("[%s] CPU %u", context_name(event->context), event->cpu);
	name = profile_task_name(profile, event->task);
	if (tid)
		append(&name, " %u", tid);
	return name;
}

char *site_name(const struct profile *profile, uint32_t site)
{
	const struct symbol *symbol = &profile->symbols.at[profile_frame_symbol(profile, site)];
	char *name;

	if (!site)
		return xstrdup("[unknown]");
	name = profile_symbol_name(profile, symbol - profile->symbols.at);
	if (symbol->module_name && !symbol->file && !symbol->inlined)
		append(&name, "+%#x", profile->frames.at[site].offset);
	return name;
}

void call_names_init(struct call_names *names, const struct profile *profile,
		     const struct call *call)
{
	names->function = profile_symbol_name(profile,
					      profile_frame_symbol(profile, call->enter->frame));
	names->task = event_actor_name(profile, call->enter);
	names->site = site_name(profile, call->enter->site);
}

void call_names_free(struct call_names *names)
{
	free(names->function);
	free(names->task);
	free(names->site);
}
