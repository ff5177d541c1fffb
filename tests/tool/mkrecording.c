// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes recordings whose contents are known, on standard output.
 *
 *   mkrecording --synthetic STACKS [SEED]    that many distinct stacks, 22 frames deep on average
 *   mkrecording --series COUNT SAMPLES STEP  files in the current directory, named as watch would:
 *                                            minutes STEP seconds apart from 2027-01-01 UTC on; with
 *                                            a STEP of 0, one minute of so many hosts
 *   mkrecording < TEXT                       from lines of these kinds:
 *
 *   fact KEY VALUE         event, unit and hz start as cpu, samples and 1000
 *   build MODULE ID        the build ID of the module in the lines that follow
 *   with [comm=dd] [pid=1] [tid=1] [cgroup=/a] [cpu=0] [context=task|softirq|hardirq]
 *                          the labels of the lines that follow; any of a task's implies "task"
 *        [waker=dd] [max=9]    and their waker's name and largest weight
 *   FRAME;FRAME WEIGHT[/COUNT]    a row, root first; COUNT is WEIGHT if left out
 *   sums TOTAL SLEEP OPEN         of the timed calls in the row above
 *   extremes MIN STACK_MIN STACK_MAX FRAME
 *   step LOW HIGH COUNT FRAME
 *   enter NS [SITE;]FRAME, leave NS FRAME, lost NS COUNT    events, with the labels
 *
 * A FRAME is "[marker]" or "name[#2][@START][+OFFSET][ [module]]". \xNN stands for any byte.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "profile/directory.h"

static struct profile *profile;
static struct strings modules;
static uint32_t build_ids[256];
static struct row labels;

static uint32_t add_name(const char *text)
{
	char *name = xstrdup(text), *end = name;

	while (*text) {
		if (!strncmp(text, "\\x", 2) && text[2] && text[3]) {
			*end++ = strtoul((char[]){ text[2], text[3], 0 }, NULL, 16);
			text += 4;
		} else {
			*end++ = *text++;
		}
	}
	*end = '\0';
	return strings_take(&profile->strings, name);
}

static uint32_t *build_id_of(const char *module)
{
	uint32_t number = strings_add(&modules, module);

	if (number >= ARRAY_SIZE(build_ids))
		errx(EXIT_FAILURE, "too many modules");
	return &build_ids[number];
}

/* Cuts the number that follows @sign off @text. */
static uint64_t cut_number(char *text, char sign, uint64_t otherwise)
{
	char *found = strrchr(text, sign);

	if (!found)
		return otherwise;
	*found = '\0';
	return strtoull(found + 1, NULL, 0);
}

static uint32_t add_frame(char *text)
{
	const char *module_name = *text == '[' ? NULL : "vmlinux";
	char *tag = strstr(text, " [");
	struct function function = {};
	struct symbol symbol = {};
	struct frame frame;

	if (tag) {
		*tag = '\0';
		module_name = strtok(tag + 2, "]");
	}
	if (module_name) {
		struct module module = { add_name(module_name), *build_id_of(module_name) };

		function.module = table_intern(&profile->modules.table, &module);
		symbol.module_name = module.name;
	}
	frame.offset = cut_number(text, '+', 0);
	function.start = cut_number(text, '@', 0);
	symbol.ordinal = cut_number(text, '#', 1) - 1;
	symbol.name = add_name(text);
	function.symbol = table_intern(&profile->symbols.table, &symbol);
	frame.function = table_intern(&profile->functions.table, &function);
	return table_intern(&profile->frames.table, &frame);
}

static void set_labels(char *words)
{
	struct task task = {};
	bool has_task = false;

	labels = (struct row){};
	while (words) {
		char *value = strsep(&words, " "), *key = strsep(&value, "=");

		if (!value)
			continue;
		if (!strcmp(key, "cpu")) {
			labels.cpu = atoi(value) + 1;
			continue;
		}
		if (!strcmp(key, "context")) {
			for (int i = KPROF_CONTEXT_TASK; i <= KPROF_CONTEXT_HARDIRQ; i++)
				if (!strcmp(value, context_name(i)))
					labels.context = i;
			continue;
		}
		if (!strcmp(key, "waker")) {
			labels.waker = table_intern(&profile->tasks.table,
						    &(struct task){ .comm = add_name(value) });
			continue;
		}
		if (!strcmp(key, "max")) {
			labels.max = strtoull(value, NULL, 10);
			continue;
		}
		has_task = true;
		if (!strcmp(key, "comm"))
			task.comm = add_name(value);
		else if (!strcmp(key, "cgroup"))
			task.cgroup = add_name(value);
		else if (!strcmp(key, "pid"))
			task.pid = atoi(value);
		else if (!strcmp(key, "tid"))
			task.tid = atoi(value);
		else
			errx(EXIT_FAILURE, "unknown label '%s'", key);
	}
	if (has_task) {
		labels.task = table_intern(&profile->tasks.table, &task);
		labels.context = labels.context ?: KPROF_CONTEXT_TASK;
	}
}

static void add_row(char *line)
{
	char *figures = strrchr(line, ' ');
	struct row row = labels;

	if (!figures)
		errx(EXIT_FAILURE, "no weight in '%s'", line);
	*figures++ = '\0';
	row.weight = strtoull(figures, NULL, 10);
	row.count = cut_number(figures, '/', row.weight);
	while (line) {
		struct stack stack = { row.stack, add_frame(strsep(&line, ";")) };

		row.stack = table_intern(&profile->stacks.table, &stack);
	}
	table_append(&profile->rows.table, &row);
}

static uint64_t next_number(char **words)
{
	return strtoull(strsep(words, " "), NULL, 10);
}

static void add_sums(char *words)
{
	struct call_sums sums = {};

	sums.total = next_number(&words);
	sums.sleep = next_number(&words);
	sums.open = next_number(&words);
	profile->rows.at[profile->rows.end - 1].sums = table_append(&profile->sums.table, &sums);
}

static void add_extremes(char *words)
{
	struct extremes extremes = { .min = next_number(&words) };

	extremes.stack_min = next_number(&words);
	extremes.stack_max = next_number(&words);
	extremes.frame = add_frame(words);
	table_append(&profile->extremes.table, &extremes);
}

static void add_step(char *words)
{
	struct step step = { .low = next_number(&words) };

	step.high = next_number(&words);
	step.count = next_number(&words);
	step.frame = add_frame(words);
	table_append(&profile->steps.table, &step);
}

static void add_event(enum kprof_event_kind kind, char *words)
{
	struct timeline_event event = {
		.ns = profile_number(profile, "begin_ns") + next_number(&words),
		.kind = kind,
		.task = labels.task,
		.cpu = labels.cpu ? labels.cpu - 1 : 0,
		.context = labels.context,
	};

	if (strchr(words, ';'))
		event.site = add_frame(strsep(&words, ";"));
	if (kind == KPROF_EVENT_LOST)
		event.value = next_number(&words);
	else
		event.frame = add_frame(words);
	table_append(&profile->events.table, &event);
}

/* What follows @word in @line, or NULL if it starts otherwise. */
static char *after(const char *word, char *line)
{
	return strncmp(line, word, strlen(word)) ? NULL : line + strlen(word);
}

static bool add_timing(char *line)
{
	if (after("sums ", line))
		add_sums(after("sums ", line));
	else if (after("extremes ", line))
		add_extremes(after("extremes ", line));
	else if (after("step ", line))
		add_step(after("step ", line));
	else if (after("enter ", line))
		add_event(KPROF_EVENT_ENTER, after("enter ", line));
	else if (after("leave ", line))
		add_event(KPROF_EVENT_LEAVE, after("leave ", line));
	else if (after("lost ", line))
		add_event(KPROF_EVENT_LOST, after("lost ", line));
	else
		return false;
	return true;
}

static void add_line(char *line)
{
	if (!strncmp(line, "with", 4) && (!line[4] || line[4] == ' ')) {
		set_labels(line + 4);
	} else if (!strncmp(line, "fact ", 5)) {
		char *value = line + 5, *key = strsep(&value, " "), *end;
		uint64_t number = strtoull(value, &end, 10);

		if (*end)
			profile_set_text(profile, key, profile_string(profile, add_name(value)));
		else
			profile_set_number(profile, key, number);
	} else if (!strncmp(line, "build ", 6)) {
		char *id = line + 6, *module = strsep(&id, " ");

		*build_id_of(module) = add_name(id);
	} else if (*line && !add_timing(line)) {
		add_row(line);
	}
}

#define SYNTHETIC_FUNCTIONS 8000
#define SYNTHETIC_CALLEES 64
#define SYNTHETIC_TASKS 50

/*
 * Each stack leaves an earlier one a few frames from its end, as real ones do, and adds about four
 * nodes to the tree. They are distinct by their names alone.
 */
static void synthesize(uint32_t stacks)
{
	static const char *const verbs[] = {
		"alloc", "lookup", "read", "submit", "update", "wait"
	};
	static const char *const parts[] = { "mm", "vfs", "tcp", "sched", "ext4", "nvme" };
	uint32_t frames[SYNTHETIC_FUNCTIONS], path[32] = {};
	char text[128];

	for (uint32_t i = 0; i < SYNTHETIC_FUNCTIONS; i++) {
		const char *part = parts[i % ARRAY_SIZE(parts)];

		snprintf(text, sizeof(text), "%s_%s_%u+%u [%s]", part,
			 verbs[i / 7 % ARRAY_SIZE(verbs)], i, i % 200,
			 i % ARRAY_SIZE(parts) < 4 ? "vmlinux" : part);
		frames[i] = add_frame(text);
	}
	while (profile->rows.end <= stacks) {
		uint32_t depth = 0, known = profile->stacks.end, wanted = 18 + random() % 9;
		uint32_t stack = profile->rows.at[random() % profile->rows.end].stack;
		uint32_t task = random() % SYNTHETIC_TASKS, kept = wanted - 1 - random() % 6;

		for (; stack; stack = profile->stacks.at[stack].parent)
			path[depth++] = stack;
		if (random() % 64 == 0)
			kept = random() % kept;
		kept = kept < depth ? kept : depth;
		for (stack = kept ? path[depth - kept] : 0; kept < wanted; kept++) {
			uint32_t callee = profile->stacks.at[stack].frame * 31 +
					  random() % SYNTHETIC_CALLEES;
			struct stack next = { stack, frames[callee % SYNTHETIC_FUNCTIONS] };

			stack = table_intern(&profile->stacks.table, &next);
		}
		if (stack < known)
			continue;
		snprintf(text, sizeof(text), "comm=worker%u pid=%u tid=%u cgroup=/job%u cpu=%ld",
			 task, 100 + task, 100 + task, task % 5, random() % 8);
		set_labels(text);
		labels.stack = stack;
		labels.weight = 1 + 100 / (1 + random() % 100);
		labels.count = labels.weight;
		table_append(&profile->rows.table, &labels);
	}
}

#define SERIES_STACKS 100000
#define SERIES_BEGIN 1798761600
#define SERIES_SECONDS 60
#define SERIES_CPUS 8

/*
 * A few stacks are common and most are rare, and each turns up on any CPU. With this skew a file is
 * about half as large again as a real one of as many samples, which tests/bench/watch.sh measures.
 */
static void draw_rows(const struct row *stacks, uint32_t samples)
{
	profile->rows.end = 1;
	table_drop_index(&profile->rows.table);
	while (samples--) {
		struct row row = stacks[(uint32_t)pow(SERIES_STACKS, pow(drand48(), 3))];
		uint32_t place;

		row.cpu = 1 + random() % SERIES_CPUS;
		row.weight = 0;
		place = table_intern(&profile->rows.table, &row);
		profile->rows.at[place].count = ++profile->rows.at[place].weight;
	}
}

static int write_series(uint32_t count, uint32_t samples, uint32_t step)
{
	struct row *stacks;
	int error = 0;

	synthesize(SERIES_STACKS);
	stacks = profile->rows.at;
	TABLE_INIT(&profile->rows, profile->rows.table.key_size);
	profile_set_number(profile, "hz", 19);
	profile_set_number(profile, "stacks", 1);
	profile_set_number(profile, "watched", 1);
	profile_set_number(profile, "samples", samples);
	profile_set_number(profile, "elapsed_ns", SERIES_SECONDS * NSEC_PER_SEC);
	for (uint32_t i = 0; i < count && !error; i++) {
		struct watched_name name = { SERIES_BEGIN + i * step, SERIES_SECONDS, i + 1 };
		char *path = watched_name_format(&name), *host = xasprintf("host%u", step ? 0 : i);

		draw_rows(stacks, samples);
		profile_set_text(profile, "host", host);
		profile_set_text(profile, "profile", host);
		profile_set_number(profile, "interval", i);
		profile_set_number(profile, "begin_ns", name.begin * NSEC_PER_SEC);
		profile_set_number(profile, "end_ns", (name.begin + name.seconds) * NSEC_PER_SEC);
		error = output_save(path, format_find(NULL, path), profile);
		free(host);
		free(path);
	}
	free(stacks);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

static void default_number(const char *key, uint64_t number)
{
	if (!profile_number(profile, key))
		profile_set_number(profile, key, number);
}

int main(int argc, char **argv)
{
	bool has_stacks = false;
	char *line = NULL;
	size_t size;

	profile = profile_new();
	strings_init(&modules);
	profile_set_text(profile, "event", "cpu");
	profile_set_text(profile, "unit", "samples");
	profile_set_number(profile, "hz", 1000);
	if (argc == 5 && !strcmp(argv[1], "--series"))
		return write_series(atoi(argv[2]), atoi(argv[3]), atoi(argv[4]));
	if (argc > 2 && !strcmp(argv[1], "--synthetic")) {
		srandom(argc > 3 ? atoi(argv[3]) : 1);
		synthesize(atoi(argv[2]));
	} else if (argc > 1) {
		errx(EXIT_FAILURE,
		     "usage: mkrecording [--synthetic STACKS [SEED] | --series COUNT SAMPLES STEP]");
	} else {
		while (getline(&line, &size, stdin) > 0)
			add_line(trim(line));
		free(line);
	}
	for (uint32_t i = 1; i < profile->stacks.end; i++)
		has_stacks |= profile->stacks.at[i].parent;
	profile_sum_rows(profile);
	default_number("stacks", has_stacks);
	default_number("weight", profile->weight);
	default_number("taken", profile->count);
	default_number("samples",
		       strcmp(profile_unit(profile), "samples") ? profile->count : profile->weight);
	return output_recording(stdout, profile) || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
