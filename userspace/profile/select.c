// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/match.h"
#include "profile/select.h"

#define CGROUP_MOUNT "/sys/fs/cgroup"
#define COMM_MAX 15

static const char *const kind_names[SELECT_KINDS] = {
	[SELECT_TASK] = "task",	    [SELECT_PID] = "pid",	    [SELECT_TID] = "tid",
	[SELECT_CGROUP] = "cgroup", [SELECT_CPU] = "cpu",	    [SELECT_CONTEXT] = "context",
	[SELECT_MODULE] = "module", [SELECT_FUNCTION] = "function",
};

static int parse_range(struct criterion *criterion)
{
	char *end = criterion->text;

	if (isdigit((unsigned char)*end)) {
		criterion->first = strtoul(end, &end, 10);
		criterion->last = criterion->first;
		end += strspn(end, " ");
		if (*end == '-' && end[1])
			criterion->last = strtoul(end + 1, &end, 10);
	}
	if (*end || criterion->first > criterion->last || criterion->last > INT32_MAX)
		return fail("bad %s '%s'; give numbers or ranges, such as 0-3,8",
			    kind_names[criterion->by], criterion->text);
	return 0;
}

static int parse_context(struct criterion *criterion)
{
	for (int context = KPROF_CONTEXT_TASK; context <= KPROF_CONTEXT_HARDIRQ; context++) {
		if (!strcasecmp(criterion->text, context_name(context))) {
			criterion->first = context;
			criterion->last = context;
			return 0;
		}
	}
	return fail("unknown context '%s'; choose from task, softirq and hardirq", criterion->text);
}

static int add_criterion(struct selection *selection, enum select_by by, const char *text)
{
	struct criterion *criterion;

	if (!*text)
		return fail("--%s has an empty value", kind_names[by]);
	selection->criteria = xreallocarray(selection->criteria, selection->count + 1,
					    sizeof(*criterion));
	criterion = &selection->criteria[selection->count++];
	*criterion = (struct criterion){ .by = by, .text = xstrdup(text) };
	if (by == SELECT_PID || by == SELECT_TID || by == SELECT_CPU)
		return parse_range(criterion);
	return by == SELECT_CONTEXT ? parse_context(criterion) : 0;
}

int selection_add(struct selection *selection, enum select_by by, const char *list)
{
	char *copy = xstrdup(list), *rest = copy;
	int error = 0;

	while (rest && !error)
		error = add_criterion(selection, by, trim(strsep(&rest, ",")));
	free(copy);
	return error;
}

void selection_free(struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		free(selection->criteria[i].text);
	free(selection->criteria);
}

static bool in_range(const struct criterion *criterion, uint32_t number)
{
	return number >= criterion->first && number <= criterion->last;
}

static bool in_cgroup(const char *ancestor, const char *path)
{
	size_t length;

	if (!strncmp(ancestor, CGROUP_MOUNT, strlen(CGROUP_MOUNT)))
		ancestor += strlen(CGROUP_MOUNT);
	ancestor += strspn(ancestor, "/");
	for (length = strlen(ancestor); length && ancestor[length - 1] == '/';)
		length--;
	if (*path++ != '/')
		return false;
	return !length ||
	       (!strncmp(ancestor, path, length) && (!path[length] || path[length] == '/'));
}

static bool task_meets(const struct profile *profile, const struct task *task,
		       const struct criterion *criterion)
{
	const char *comm = profile_string(profile, task->comm);

	switch (criterion->by) {
	case SELECT_TASK:
		/* The kernel keeps only the start of a long name. */
		return match_name(criterion->text, comm, true) ||
		       (strlen(comm) == COMM_MAX && !strncasecmp(criterion->text, comm, COMM_MAX));
	case SELECT_PID:
		return in_range(criterion, task->pid);
	case SELECT_TID:
		return in_range(criterion, task->tid);
	default:
		return in_cgroup(criterion->text, profile_string(profile, task->cgroup));
	}
}

/* For each task, a bit for each kind of criterion that it meets. */
static uint8_t *judge_tasks(const struct profile *profile, const struct selection *selection)
{
	uint8_t *met = xcalloc(profile->tasks.end, sizeof(*met));

	for (size_t i = 0; i < selection->count; i++) {
		const struct criterion *criterion = &selection->criteria[i];

		for (uint32_t task = 1; criterion->by <= SELECT_CGROUP && task < profile->tasks.end;
		     task++)
			if (task_meets(profile, &profile->tasks.at[task], criterion))
				met[task] |= BIT(criterion->by);
	}
	return met;
}

/* The same for each frame. */
static uint8_t *judge_frames(const struct profile *profile, const struct selection *selection)
{
	bool *functions = xcalloc(profile->symbols.end, sizeof(*functions));
	bool *modules = xcalloc(profile->modules.end, sizeof(*modules));
	uint8_t *met = xcalloc(profile->frames.end, sizeof(*met));

	for (size_t i = 0; i < selection->count; i++) {
		const struct criterion *criterion = &selection->criteria[i];

		if (criterion->by == SELECT_FUNCTION)
			match_functions(profile, criterion->text, functions);
		for (uint32_t j = 1; criterion->by == SELECT_MODULE && j < profile->modules.end;
		     j++)
			modules[j] |=
				match_module(criterion->text,
					     profile_string(profile, profile->modules.at[j].name));
	}
	for (uint32_t i = 1; i < profile->frames.end; i++) {
		const struct function *function =
			&profile->functions.at[profile->frames.at[i].function];

		met[i] = functions[function->symbol] << SELECT_FUNCTION | modules[function->module]
										  << SELECT_MODULE;
	}
	free(functions);
	free(modules);
	return met;
}

/* A stack meets what any of its frames does. */
static uint8_t *judge_stacks(const struct profile *profile, const uint8_t *frames)
{
	uint8_t *met = xcalloc(profile->stacks.end, sizeof(*met));

	for (uint32_t i = 1; i < profile->stacks.end; i++)
		met[i] = met[profile->stacks.at[i].parent] | frames[profile->stacks.at[i].frame];
	return met;
}

static unsigned int judge_row(const struct row *row, const struct selection *selection)
{
	unsigned int met = 0;

	for (size_t i = 0; i < selection->count; i++) {
		const struct criterion *criterion = &selection->criteria[i];

		if ((criterion->by == SELECT_CPU && row->cpu &&
		     in_range(criterion, row->cpu - 1)) ||
		    (criterion->by == SELECT_CONTEXT && in_range(criterion, row->context)))
			met |= BIT(criterion->by);
	}
	return met;
}

static void record_selection(struct profile *profile, const struct selection *selection)
{
	uint64_t before = profile->weight + profile_number(profile, "unselected");

	for (size_t i = 0; i < selection->count; i++) {
		const struct criterion *criterion = &selection->criteria[i];
		const char *earlier = profile_text(profile, "selection");
		char *text;

		if (i && criterion->by == criterion[-1].by)
			text = xasprintf("%s,%s", earlier, criterion->text);
		else
			text = xasprintf("%s%s%s=%s", earlier, *earlier ? " " : "",
					 kind_names[criterion->by], criterion->text);
		profile_set_text(profile, "selection", text);
		free(text);
	}
	profile_sum_rows(profile);
	profile_set_number(profile, "unselected", before - profile->weight);
	profile_set_number(profile, "weight", profile->weight);
	profile_set_number(profile, "taken", profile->count);
	/* It is no longer a picture of its whole interval, and must not stand in for one. */
	profile_remove_fact(profile, "profile");
	profile->intervals.end = 1;
}

struct judge {
	const struct selection *selection;
	unsigned int needed;
	uint8_t *tasks, *frames;
};

static void select_rows(struct profile *profile, const struct judge *judge)
{
	uint8_t *fates = xcalloc(profile->symbols.end, sizeof(*fates));
	uint8_t *stacks = judge_stacks(profile, judge->frames);
	uint32_t kept = 1;

	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		bool meets = (judge->tasks[row->task] | stacks[row->stack] |
			      judge_row(row, judge->selection)) == judge->needed;

		fates[profile_frame_symbol(profile, profile->stacks.at[row->stack].frame)] |=
			meets ? ROW_KEPT : ROW_REMOVED;
		if (meets)
			profile->rows.at[kept++] = *row;
	}
	profile->rows.end = kept;
	select_spreads(profile, fates);
	free(stacks);
	free(fates);
}

static bool event_meets(const struct timeline_event *event, const void *context)
{
	struct row labels = { .cpu = event->cpu + 1, .context = event->context };
	const struct judge *judge = context;

	return (judge->tasks[event->task] | judge->frames[event->frame] |
		judge_row(&labels, judge->selection)) == judge->needed;
}

void profile_select(struct profile *profile, const struct selection *selection)
{
	struct judge judge = { .selection = selection };

	if (!selection->count)
		return;
	for (size_t i = 0; i < selection->count; i++)
		judge.needed |= BIT(selection->criteria[i].by);
	judge.tasks = judge_tasks(profile, selection);
	judge.frames = judge_frames(profile, selection);
	select_rows(profile, &judge);
	select_events(profile, event_meets, &judge);
	free(judge.tasks);
	free(judge.frames);
	record_selection(profile, selection);
}
