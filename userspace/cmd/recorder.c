// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cmd/recorder.h"
#include "live/system.h"
#include "profile/event.h"
#include "profile/listing.h"

#define SUMMARY_ROWS 10
#define PROGRESS_NS NSEC_PER_SEC
#define CLEAR_LINE "\r\033[K"

static void add_destination(struct recorder *recorder, const char *pattern)
{
	recorder->destinations = xreallocarray(recorder->destinations,
					       recorder->destination_count + 1,
					       sizeof(*recorder->destinations));
	recorder->destinations[recorder->destination_count++] =
		(struct destination){ .pattern = pattern };
	recorder->takes_stdout |= !strcmp(pattern, "-");
}

void recorder_option(struct recorder *recorder, int option, char *value)
{
	if (option == 'o')
		add_destination(recorder, value);
	else if (option == RECORD_FORMAT)
		recorder->format = trim(value);
	else if (option == 'q')
		recorder->quiet = true;
	else
		sampling_option(&recorder->sampling, option, value);
}

static void choose_formats(struct recorder *recorder)
{
	const char *format = recorder->format;

	if (!recorder->destination_count)
		add_destination(recorder, format ? "-" : DEFAULT_RECORDING);
	for (size_t i = 0; i < recorder->destination_count; i++) {
		struct destination *destination = &recorder->destinations[i];

		destination->format = parse_format(format, destination->pattern, true);
		if (destination->format->write == output_trace &&
		    !settings_find(&recorder->sampling.settings, "timeline"))
			usage_error("a trace needs a timeline; use 'kprof time --timeline'");
		/* A trial, so that a wrong placeholder is refused before anything happens. */
		if (destination_name(destination, 0, ""))
			exit(EXIT_USAGE);
	}
}

static char *task_name(pid_t id)
{
	char *path = xasprintf("/proc/%d/comm", id), *name = read_line(path);

	free(path);
	return name ?: xstrdup("unknown");
}

static int prepare_destinations(struct recorder *recorder)
{
	const struct sampling *sampling = &recorder->sampling;
	const pid_t *picked = sampling->pids.at ?: sampling->tids.at;
	pid_t pid = picked ? *picked : recorder->child.pid ?: getpid();
	int error = 0;
	char *name;

	if (picked && !recorder->follows_child)
		name = task_name(pid);
	else
		name = xstrdup(recorder->command ? basename(*recorder->command) : "all");
	for (size_t i = 0; i < recorder->destination_count && !error; i++)
		error = destination_name(&recorder->destinations[i], pid, name) ?:
				destination_check(&recorder->destinations[i]);
	free(name);
	return error;
}

static void announce(const struct recorder *recorder)
{
	struct profile *facts = instance_status(recorder->instance);
	char *text, *shown;

	if (!facts)
		return;
	text = xasprintf("recording %s", profile_event(facts));
	if (!strcmp(profile_event(facts), "cpu"))
		append(&text, " by timer");
	if (profile_number(facts, "hz"))
		append(&text, " at %" PRIu64 " Hz", profile_number(facts, "hz"));
	if (profile_number(facts, "timed_functions"))
		append(&text, " of %" PRIu64 " function(s)",
		       profile_number(facts, "timed_functions"));
	if (recorder->follows_child)
		append(&text, " in %s and its children", recorder->child.name);
	if (recorder->sampling.duration_ns)
		append(&text, " for %s", format_amount(recorder->sampling.duration_ns, "ns").text);
	shown = escape(text, "");
	warnx("%s; Ctrl-C stops and saves", shown);
	free(shown);
	free(text);
	profile_free(facts);
}

/* A line that is written over would garble what the command prints. */
static bool shows_progress(const struct recorder *recorder)
{
	if (recorder->quiet || tcgetpgrp(STDERR_FILENO) != getpgrp() ||
	    !strcmp(getenv("TERM") ?: "dumb", "dumb"))
		return false;
	return !recorder->command || !(recorder->takes_stdout || isatty(STDOUT_FILENO));
}

static int show_progress(struct instance *instance)
{
	struct profile *facts = instance_status(instance);

	if (!facts)
		return -1;
	fprintf(stderr, CLEAR_LINE "%.0f s, %" PRIu64 " %s",
		(double)profile_number(facts, "elapsed_ns") / NSEC_PER_SEC,
		profile_number(facts, "samples"), profile_is_timed(facts) ? "calls" : "samples");
	if (profile_number(facts, "timeline_lost"))
		fprintf(stderr, ", %" PRIu64 " events lost",
			profile_number(facts, "timeline_lost"));
	if (profile_number(facts, "dropped"))
		fprintf(stderr, ", %" PRIu64 " dropped", profile_number(facts, "dropped"));
	profile_free(facts);
	return 0;
}

static enum wake wait_for_end(struct recorder *recorder)
{
	bool progress = shows_progress(recorder);
	uint64_t progress_due = now_ns() + PROGRESS_NS;
	enum wake wake = WAKE_TICK;

	while (wake < WAKE_SIGNAL) {
		if (progress && now_ns() >= progress_due) {
			if (show_progress(recorder->instance))
				break;
			progress_due = now_ns() + PROGRESS_NS;
		}
		if (recorder->spool)
			recorder->waiter.tick = spool_pump(recorder->spool);
		else
			recorder->waiter.tick = progress ? progress_due : 0;
		/* A timeline that cannot be written ends the profile early. */
		wake = recorder->spool && !recorder->waiter.tick ? WAKE_DEADLINE :
								   waiter_wait(&recorder->waiter);
	}
	recorder->waiter.tick = 0;
	recorder->waiter.deadline = 0;
	if (progress)
		fputs(CLEAR_LINE, stderr);
	return wake;
}

static void summarise(const struct recorder *recorder, const struct profile *profile)
{
	FILE *out = recorder->table_is_result && !recorder->takes_stdout ? stdout : stderr;
	size_t whole = isatty(fileno(out)) ? TERMINAL_LIMIT : 0;
	struct listing *listing = list_functions(profile);

	listing_trim(listing, false, 0, recorder->table_is_result ? whole : SUMMARY_ROWS);
	fputc('\n', stderr);
	if (listing->end > 1) {
		print_text(out, profile, listing);
		fflush(out);
	} else {
		print_heading(stderr, profile);
		warnx("%s", event_of(profile)->if_empty);
	}
	listing_free(listing);
}

static int save(const struct recorder *recorder, const struct profile *profile, bool keep_earlier)
{
	int error = 0;

	if (!recorder->quiet)
		summarise(recorder, profile);
	for (size_t i = 0; i < recorder->destination_count; i++) {
		const struct destination *to = &recorder->destinations[i];

		if (to != recorder->spooled && ((keep_earlier && destination_keep_earlier(to)) ||
						output_save(to->path, to->format, profile)))
			error = -1;
		else if (!recorder->quiet && strcmp(to->path, "-"))
			warnx("saved %s", to->path);
	}
	if (error)
		destination_rescue(profile);
	return error;
}

static int save_snapshot(const struct recorder *recorder, bool keep_earlier)
{
	struct profile *profile = instance_snapshot(recorder->instance);
	int error = profile ? save(recorder, profile, keep_earlier) : -1;

	profile_free(profile);
	return error;
}

/* The events come into memory only if another file needs them. Without them the rows are left. */
static int save_timeline(const struct recorder *recorder, bool keep_earlier)
{
	const struct destination *spooled = recorder->spooled;
	struct profile *profile = NULL;
	int error = -1;

	if (!(spooled && keep_earlier && destination_keep_earlier(spooled)) &&
	    !spool_finish(recorder->spool)) {
		if (spooled && recorder->destination_count == 1)
			return save_snapshot(recorder, keep_earlier);
		profile = spool_load(recorder->spool);
	}
	if (profile) {
		error = save(recorder, profile, keep_earlier);
	} else {
		profile = instance_snapshot(recorder->instance);
		if (profile)
			destination_rescue(profile);
	}
	profile_free(profile);
	return error;
}

static void pass_signal_on(const struct recorder *recorder)
{
	if (recorder->command && !recorder->waiter.signal_from_terminal)
		kill(recorder->child.pid, recorder->waiter.signal);
}

/* The command outlasts the profile. It gets the first signal; a second leaves it behind. */
static int wait_for_command(struct recorder *recorder)
{
	bool signalled = recorder->waiter.signal;
	enum wake wake;

	if (!signalled && !recorder->quiet)
		warnx("waiting for %s to end", recorder->child.name);
	while ((wake = waiter_wait(&recorder->waiter)) != WAKE_TASKS_ENDED) {
		if (wake != WAKE_SIGNAL)
			continue;
		pass_signal_on(recorder);
		if (signalled)
			return EXIT_SIGNAL(recorder->waiter.signal);
		signalled = true;
	}
	return child_finish(&recorder->child);
}

static int finish(struct recorder *recorder, enum wake wake)
{
	bool command_ended = recorder->command && wake == WAKE_TASKS_ENDED;
	int error = wake < WAKE_SIGNAL ? -1 : instance_stop(recorder->instance);
	int status = command_ended ? child_finish(&recorder->child) : 0;

	if (wake == WAKE_SIGNAL)
		pass_signal_on(recorder);
	if (status && !recorder->quiet)
		warnx("%s failed with status %d", recorder->child.name, status);
	if (!error)
		error = recorder->spool ? save_timeline(recorder, status) :
					  save_snapshot(recorder, status);
	spool_free(recorder->spool);
	recorder->spool = NULL;
	instance_free(recorder->instance);
	recorder->instance = NULL;
	if (recorder->command && !command_ended)
		status = wait_for_command(recorder);
	return error ? EXIT_FAILURE : status;
}

/* The timeline goes straight to a recording, unless that would have to be read back from a pipe. */
static int start_spool(struct recorder *recorder)
{
	struct profile *facts = instance_status(recorder->instance);
	bool has_timeline;

	if (!facts)
		return EXIT_FAILURE;
	has_timeline = profile_has_flag(facts, "timeline");
	profile_free(facts);
	if (!has_timeline)
		return 0;
	for (size_t i = recorder->destination_count; i--;) {
		const struct destination *to = &recorder->destinations[i];

		if (to->format->write == output_recording &&
		    (recorder->destination_count == 1 || strcmp(to->path, "-")))
			recorder->spooled = to;
	}
	recorder->spool = spool_new(recorder->instance,
				    recorder->spooled ? recorder->spooled->path : NULL);
	return recorder->spool ? 0 : EXIT_FAILURE;
}

/* Returns 0, or the exit status. The command has not run by then. */
static int start(struct recorder *recorder)
{
	int status;

	recorder->instance = prepare_destinations(recorder) ? NULL : instance_new();
	if (!recorder->instance)
		return EXIT_FAILURE;
	waiter_init(&recorder->waiter);
	if (recorder->command)
		waiter_add_task(&recorder->waiter, recorder->child.pid, false);
	else
		sampling_watch_tasks(&recorder->sampling, &recorder->waiter);
	status = sampling_start(&recorder->sampling, recorder->instance, &recorder->waiter);
	if (!status && settings_find(&recorder->sampling.settings, "timeline"))
		status = start_spool(recorder);
	if (!status && !recorder->quiet)
		announce(recorder);
	return status;
}

static int record(struct recorder *recorder)
{
	int status;

	if (recorder->command) {
		child_prepare(&recorder->child, recorder->command, recorder->takes_stdout);
		recorder->follows_child = !sampling_has_target(&recorder->sampling);
	}
	if (recorder->follows_child)
		sampling_add_id(&recorder->sampling.pids, recorder->child.pid);
	status = start(recorder);
	if (recorder->command && (status || child_release(&recorder->child))) {
		int own_status = child_finish(&recorder->child);

		return status ?: own_status;
	}
	return status ?: finish(recorder, wait_for_end(recorder));
}

int recorder_run(struct recorder *recorder, char **command)
{
	int status;

	recorder->command = *command ? command : NULL;
	choose_formats(recorder);
	status = record(recorder);
	spool_free(recorder->spool);
	instance_free(recorder->instance);
	waiter_free(&recorder->waiter);
	for (size_t i = 0; i < recorder->destination_count; i++)
		free(recorder->destinations[i].path);
	free(recorder->destinations);
	sampling_free(&recorder->sampling);
	return status;
}
