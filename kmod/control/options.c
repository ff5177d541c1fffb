// SPDX-License-Identifier: GPL-2.0-only
/* The options of start. One table serves the parser, the help file and the status file. */
#include <linux/log2.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/threads.h>

#include "numbers.h"
#include "options.h"
#include "words.h"

struct option {
	const char *name;
	size_t field;
	/* Returns -EINVAL or -ERANGE. */
	int (*parse)(const struct option *option, const char *text, void *field);
	const char *fallback; /* the default, if that is a value */
	const char *takes, *help;
	const struct kprof_unit *units;
	u64 least, most;
	enum kprof_takes group; /* 0 if all events take it */
	const char *lacks; /* a config option */
};

static int parse_text(const struct option *option, const char *text, void *field)
{
	*(const char **)field = text;
	return text[0] ? 0 : -EINVAL;
}

static int parse_flag(const struct option *option, const char *text, void *field)
{
	static const char *const words[] = { "0", "1", "off", "on", "no", "yes", "false", "true" };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(words); i++) {
		if (!strcasecmp(text, words[i])) {
			*(bool *)field = i % 2;
			return 0;
		}
	}
	return -EINVAL;
}

static int parse_number(const struct option *option, const char *text, void *field)
{
	u64 *number = field;
	int error = kprof_parse_number(text, option->units ?: kprof_counts, number);

	if (error)
		return error;
	return *number < option->least || *number > option->most ? -ERANGE : 0;
}

static int parse_power_of_2(const struct option *option, const char *text, void *field)
{
	return parse_number(option, text, field) ?: is_power_of_2(*(u64 *)field) ? 0 : -EINVAL;
}

/* Nobody could be sure what a bare 100 means here. */
static int parse_time_with_unit(const struct option *option, const char *text, void *field)
{
	if (text[strspn(text, "0")] && !text[strspn(text, "0123456789.")])
		return -EINVAL;
	return parse_number(option, text, field);
}

static int parse_unwind(const struct option *option, const char *text, void *field)
{
	static const char *const names[] = {
		[KPROF_UNWIND_AUTO] = "auto",
		[KPROF_UNWIND_KERNEL] = "kernel",
		[KPROF_UNWIND_CHECK] = "check",
	};
	u64 *unwind = field;

	for (*unwind = 0; *unwind < ARRAY_SIZE(names); ++*unwind)
		if (!strcasecmp(text, names[*unwind]))
			return 0;
	return -EINVAL;
}

static int parse_cpus(const struct option *option, const char *text, void *field)
{
	struct cpumask *cpus = field;
	int error = bitmap_parselist(text, cpumask_bits(cpus), nr_cpu_ids);

	if (error == -EINVAL || (!error && cpumask_empty(cpus)))
		return -EINVAL;
	return error || !cpumask_subset(cpus, cpu_possible_mask) ? -ERANGE : 0;
}

static int parse_ids(const struct option *option, const char *text, void *field)
{
	struct kprof_ids *ids = field;
	char digits[16];
	size_t length;
	u64 id;

	for (; *(text += strspn(text, ", ")); text += length) {
		length = strcspn(text, ", ");
		if (length >= sizeof(digits) || ids->count == KPROF_IDS_MAX)
			return -ERANGE;
		strscpy(digits, text, length + 1);
		if (kprof_parse_number(digits, kprof_counts, &id))
			return -EINVAL;
		if (!id || id > PID_MAX_LIMIT)
			return -ERANGE;
		ids->ids[ids->count++] = id;
	}
	return ids->count ? 0 : -EINVAL;
}

#define FIELD(member) offsetof(struct kprof_options, member)
#define LIST_OF_IDS "up to " __stringify(KPROF_IDS_MAX) " numbers with commas between them"

static const struct option table[] = {
	{ "event", FIELD(event_name), parse_text, "cpu", "one of the events", "what to sample" },
	{ "hz", FIELD(hz), parse_number, "1000", "1 to 50000", "mean samples a second on each CPU",
	  kprof_rates, .least = 1, .most = 50000, .group = KPROF_TAKES_HZ },
	{ "period", FIELD(period), parse_number, NULL, "1 to 1024G",
	  "perf events per sample, in place of hz; mean bytes per sample of alloc and inuse (64K)",
	  kprof_sizes, 1, 1024ULL * SZ_1G, KPROF_TAKES_PERIOD },
	{ "divisor", FIELD(divisor), parse_power_of_2, "4", "1, 2, 4, 8 or 16",
	  "bytes per PC bucket", .least = 1, .most = 16 },
	{ "stacks", FIELD(stacks), parse_flag, NULL, "no value, or on or off",
	  "record call stacks with task, CPU, context and cgroup" },
	{ "depth", FIELD(depth), parse_number, "128", "1 to 1000",
	  "most frames in a stack; implies stacks", .least = 1, .most = 1000,
	  .group = KPROF_TAKES_WALKS },
	{ "unwind", FIELD(unwind), parse_unwind, "auto", "auto, kernel or check",
	  "walk by cached rules, by the kernel, or compare both; implies stacks",
	  .group = KPROF_TAKES_WALKS },
	{ "idle", FIELD(idle), parse_flag, NULL, "no value, or on or off",
	  "count idle CPUs; with offcpu, kernel threads that wait for work" },
	{ "irqtask", FIELD(irqtask), parse_flag, NULL, "no value, or on or off",
	  "label interrupt work with the task that it interrupted", .group = KPROF_TAKES_WALKS },
	{ "gated", FIELD(gated), parse_flag, NULL, "no value, or on or off",
	  "begin paused, and count only where code asks" },
	{ "cpus", FIELD(cpus), parse_cpus, NULL, "a list of this machine's CPUs, such as 0-3,8",
	  "only these CPUs" },
	{ "pid", FIELD(pids), parse_ids, NULL, LIST_OF_IDS,
	  "only these processes and their new children", .lacks = KPROF_NEEDS(CONFIG_TRACEPOINTS) },
	{ "tid", FIELD(tids), parse_ids, NULL, LIST_OF_IDS, "only these threads, besides pid" },
	{ "comm", FIELD(comm), parse_text, NULL, "a name or glob, in quotes if it has blanks",
	  "only tasks of this name" },
	{ "cgroup", FIELD(cgroup), parse_text, NULL, "a cgroup v2 path",
	  "only this cgroup and its descendants", .lacks = KPROF_NEEDS(CONFIG_CGROUPS) },
	{ "duration", FIELD(duration), parse_number, NULL, "1ms to 366d, such as 500ms or 10s",
	  "stop by itself", kprof_times, NSEC_PER_MSEC, 366 * 86400ULL * NSEC_PER_SEC },
	{ "memory", FIELD(memory), parse_number, NULL, "128K to 2G, such as 64M",
	  "the most that the profile may take; by default 16M and 256K a CPU", kprof_sizes, SZ_128K,
	  SZ_2G },
	{ "functions", FIELD(functions), parse_text, NULL, "globs such as ext4_*,mydrv:*,!*_lock",
	  "what event=calls times by name", .group = KPROF_TAKES_CALLS,
	  .lacks = IS_ENABLED(CONFIG_KPROBES) ? KPROF_NEEDS(CONFIG_DYNAMIC_FTRACE) :
						"CONFIG_KPROBES" },
	{ "maxactive", FIELD(maxactive), parse_number, NULL, "1 to 4096",
	  "calls of one function that can be open at once; by default as memory allows", .least = 1,
	  .most = 4096, .group = KPROF_TAKES_CALLS },
	{ "min", FIELD(min), parse_time_with_unit, "0", "0, or up to 1h with a unit, such as 100us",
	  "leave out shorter waits and timeline entries", kprof_times, 0, 3600ULL * NSEC_PER_SEC,
	  KPROF_TAKES_MIN },
	{ "timeline", FIELD(timeline), parse_flag, NULL, "no value, or on or off",
	  "with event=calls, stream events to the timeline file", .group = KPROF_TAKES_CALLS },
	{ "allocs", FIELD(allocs), parse_flag, NULL, "no value, or on or off",
	  "with event=calls, add the slab bytes allocated and freed", .group = KPROF_TAKES_CALLS },
};

/* What was typed for each option of the table, or NULL. */
struct given {
	const char *values[ARRAY_SIZE(table)];
};

static const struct option *find(const char *name)
{
	const struct option *option;

	for (option = table; option < table + ARRAY_SIZE(table); option++)
		if (!strcasecmp(name, option->name))
			return option;
	return NULL;
}

static bool is_given(const struct given *given, const char *name)
{
	return given->values[find(name) - table];
}

static int note_word(struct given *given, const struct kprof_word *word, struct kprof_reply *reply)
{
	const struct option *option = find(word->name);
	const char *value = word->value, **slot;

	if (!option)
		return kprof_refuse(reply, -EINVAL, "unknown option '%.64s'; see the help file",
				    word->name);
	if (option->lacks)
		return kprof_refuse_lack(reply, option->name, option->lacks);
	if (value ? word->loose && (find(value) || strchr(value, '=')) :
		    option->parse != parse_flag)
		return kprof_refuse(reply, -EINVAL, "option '%s' needs a value; write %s= and %s",
				    option->name, option->name, option->takes);
	value = value ?: "on";
	slot = &given->values[option - table];
	if (*slot && strcmp(*slot, value))
		return kprof_refuse(reply, -EINVAL, "option '%s' is given twice; keep one",
				    option->name);
	*slot = value;
	return 0;
}

static int parse_values(struct kprof_options *options, const struct given *given,
			struct kprof_reply *reply)
{
	unsigned int i;
	int error;

	for (i = 0; i < ARRAY_SIZE(table); i++) {
		const struct option *option = &table[i];
		const char *value = given->values[i] ?: option->fallback;

		error = value ? option->parse(option, value, (void *)options + option->field) : 0;
		if (error)
			return kprof_refuse(reply, error, "bad value '%.64s' for %s=; give %s",
					    value, option->name, option->takes);
	}
	return 0;
}

static int fit_to_event(struct kprof_options *options, const struct given *given,
			struct kprof_reply *reply)
{
	const char *name = options->event_name;
	unsigned int i;
	int error;

	if (options->functions && !is_given(given, "event"))
		return kprof_refuse(reply, -EINVAL,
				    "functions= is for exact timing; add event=calls");
	error = kprof_event_find(&options->event, name, reply);
	if (error)
		return error;
	for (i = 0; i < ARRAY_SIZE(table); i++)
		if (given->values[i] && table[i].group & ~options->event.source->takes)
			return kprof_refuse(reply, -EINVAL,
					    "option '%s' does not apply to event=%s; leave it out",
					    table[i].name, options->event.name);
	options->hz_given = is_given(given, "hz");
	if (!is_given(given, "stacks"))
		options->stacks = is_given(given, "depth") || is_given(given, "unwind");
	options->stacks |= options->event.source->hooked;
	if (options->stacks && !IS_ENABLED(CONFIG_STACKTRACE) && !IS_ENABLED(CONFIG_X86))
		return kprof_refuse_lack(reply, "a call stack", "CONFIG_STACKTRACE");
	return 0;
}

/* After a comma, a value would go on into the next option. */
static bool needs_quotes(const char *value)
{
	return strpbrk(value, " \t\v\f;") || (value[0] && value[strlen(value) - 1] == ',');
}

/* The event, and whatever else was given. Returns the length, as snprintf() does. */
static size_t describe(char *text, size_t size, const struct given *given)
{
	size_t length = 0;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(table); i++) {
		const char *value = given->values[i] ?: i ? NULL : table[i].fallback;
		const char *quote = value && needs_quotes(value) ? "\"" : "";
		bool bare = value && table[i].parse == parse_flag && !strcmp(value, "on");

		if (value)
			length += snprintf(size ? text + length : NULL, size ? size - length : 0,
					   "%s%s%s%s%s%s", i ? " " : "", table[i].name,
					   bare ? "" : "=", quote, bare ? "" : value, quote);
	}
	return length;
}

/* The result points into @words. */
struct kprof_options *kprof_options_parse(char *words, struct kprof_reply *reply)
{
	struct kprof_options *options;
	struct given given = {};
	struct kprof_word word;
	size_t text_size;
	int error = 0;

	while (!error && kprof_next_word(&words, &word))
		error = note_word(&given, &word, reply);
	if (error)
		return ERR_PTR(error);
	text_size = describe(NULL, 0, &given) + 1;
	options = kzalloc(sizeof(*options) + text_size, GFP_KERNEL);
	if (!options)
		return ERR_PTR(kprof_refuse_memory(reply));
	describe(options->text, text_size, &given);
	error = parse_values(options, &given, reply) ?: fit_to_event(options, &given, reply);
	if (error) {
		kfree(options);
		return ERR_PTR(error);
	}
	return options;
}

void kprof_options_help(struct seq_file *seq)
{
	const struct option *option;

	for (option = table; option < table + ARRAY_SIZE(table); option++) {
		bool flag = option->parse == parse_flag;

		seq_printf(seq, "  %s%-*s%s\n", option->name, 12 - (int)strlen(option->name),
			   flag ? "" : "=", option->help);
		seq_printf(seq, "%14stakes %s", "", option->takes);
		if (flag || option->fallback)
			seq_printf(seq, "; default %s", option->fallback ?: "off");
		seq_putc(seq, '\n');
	}
}
