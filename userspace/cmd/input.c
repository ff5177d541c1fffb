// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <unistd.h>

#include "cmd/input.h"
#include "profile/match.h"
#include "symbols/debuginfo.h"

static const int selecting_options[SELECT_KINDS] = {
	[SELECT_TASK] = OPTION_TASK,
	[SELECT_PID] = 'p',
	[SELECT_TID] = 't',
	[SELECT_CGROUP] = OPTION_CGROUP,
	[SELECT_CPU] = 'C',
	[SELECT_CONTEXT] = OPTION_CONTEXT,
	[SELECT_MODULE] = OPTION_MODULE,
	[SELECT_FUNCTION] = OPTION_FUNCTION,
};

void input_init(struct input *input)
{
	*input = (struct input){};
	strings_init(&input->debug_paths);
}

void input_free(struct input *input)
{
	selection_free(&input->selection);
	strings_free(&input->debug_paths);
}

uint64_t parse_moment(const char *option, const char *text, const struct moment_context *context)
{
	uint64_t moment = moment_parse(text, context);

	if (!moment)
		usage_error(
			"bad %s '%s'; give a time such as 03:10, 'yesterday 03:10', '2027-01-02 03:10', 2027-01-02T03:10+01:00 or '1h ago'",
			option, text);
	return moment;
}

struct period when_period(const struct when *when)
{
	struct moment_context context = { .now = moment_now() };
	struct period period = {};

	if (when->at && (when->since || when->until))
		usage_error("choose --at, or --since and --until");
	if (when->at) {
		period.begin = parse_moment("--at", when->at, &context);
		period.end = period.begin +
			     (period.begin % NSEC_PER_MINUTE ? NSEC_PER_SEC : NSEC_PER_MINUTE);
	}
	if (when->since)
		period.begin = parse_moment("--since", when->since, &context);
	context.after = period.begin;
	if (when->until)
		period.end = parse_moment("--until", when->until, &context);
	if (period.end && period.end <= period.begin)
		usage_error("--until '%s' is not after --since '%s'", when->until, when->since);
	return period;
}

static void set_once(const char **text, const char *option, const char *value)
{
	if (*text)
		usage_error("give %s once; 'kprof diff --help' shows how to compare two times",
			    option);
	*text = value;
}

void input_option(struct input *input, int option, const char *value)
{
	for (int by = 0; by < SELECT_KINDS; by++)
		if (option == selecting_options[by] && selection_add(&input->selection, by, value))
			exit(EXIT_USAGE);
	if (option == OPTION_SINCE)
		set_once(&input->when.since, "--since", value);
	if (option == OPTION_UNTIL)
		set_once(&input->when.until, "--until", value);
	if (option == OPTION_AT)
		set_once(&input->when.at, "--at", value);
	if (option == OPTION_DEBUG_INFO)
		strings_add(&input->debug_paths, value);
	input->inlines |= option == OPTION_INLINE;
	input->lines |= option == OPTION_LINES;
}

void warn_of_buckets(const struct profile *profile)
{
	if (profile_bucket_size(profile) > 1)
		warnx("offsets are rounded to %u bytes; record with stacks or divisor=1 for exact ones",
		      profile_bucket_size(profile));
}

static int add_source(const struct input *input, struct profile *profile)
{
	struct debuginfo *debuginfo = debuginfo_new(profile, &input->debug_paths);
	int error = debuginfo ? debuginfo_expand(debuginfo, profile, input->lines) : -1;

	debuginfo_free(debuginfo);
	if (!error)
		warn_of_buckets(profile);
	return error;
}

static int narrow(const struct input *input, struct profile *profile)
{
	uint64_t before = profile->weight;
	char *selection;

	profile_select(profile, &input->selection);
	if (profile->weight || profile->count || profile->events.end > 1 || !before ||
	    input->may_be_empty)
		return 0;
	selection = escape(profile_text(profile, "selection"), "");
	warnx("no sample matches %s; %s", selection,
	      profile_number(profile, "stacks") ?
		      "'kprof report --by task', module and so on list what there is" :
		      "this recording has no stacks, and so no tasks, CPUs or contexts");
	free(selection);
	return -1;
}

/* The second word of a time that was typed without quotes passes for a file. */
static void refuse_stray_times(char *const *paths, size_t count)
{
	struct moment_context context = { .now = moment_now() };

	for (size_t i = 0; i < count; i++)
		if ((!strcasecmp(paths[i], "ago") || moment_parse(paths[i], &context)) &&
		    access(paths[i], F_OK))
			usage_error("there is no file '%s'; put a time with blanks in quotes",
				    paths[i]);
}

struct profile *input_load(const struct input *input, char *const *paths, size_t count)
{
	struct reading reading = input->reading;
	struct profile *profile;

	if (!period_is_set(&reading.period))
		reading.period = when_period(&input->when);
	if (period_is_set(&reading.period))
		refuse_stray_times(paths, count);
	if (!count && access(DEFAULT_RECORDING, F_OK)) {
		warnx("no %s here; name a recording, or make one with 'kprof record'",
		      DEFAULT_RECORDING);
		return NULL;
	}
	profile = count ? profile_load_as(paths, count, &reading) :
			  profile_load_as((char *[]){ DEFAULT_RECORDING }, 1, &reading);
	if (!profile)
		return NULL;
	/* In this order, so that inlined functions can be selected. */
	if (((input->inlines || input->lines) && add_source(input, profile)) ||
	    narrow(input, profile)) {
		profile_free(profile);
		return NULL;
	}
	return profile;
}

bool *input_find_functions(const struct profile *profile, const char *pattern)
{
	bool *wanted = xcalloc(profile->symbols.end, sizeof(*wanted));

	if (match_functions(profile, pattern, wanted))
		return wanted;
	suggest_functions(profile, pattern);
	free(wanted);
	return NULL;
}
