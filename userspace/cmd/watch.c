// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <malloc.h>
#include <string.h>

#include "cmd/sampling.h"
#include "live/wall.h"
#include "output/archive.h"
#include "util/moment.h"

#define DEFAULT_HZ "19"
/* Two intervals are in the kernel at a time, each with at most this. */
#define DEFAULT_MEMORY "6M"
#define MAPPED_BYTES_LEAST (64 << 10)
#define CLOCK_STEP_NS NSEC_PER_SEC

static const char help[] =
	"Usage: kprof watch [OPTION...] DIR\n\n"
	"Profiles the kernel until it is stopped, as root, and saves a recording in DIR for each\n"
	"interval, with no gap between them. The commands that read recordings take DIR.\n\n"
	"  -i, --interval TIME    how much time each recording covers; 1m\n"
	"      --keep TIME        delete recordings older than this; 7d\n"
	"      --max-size SIZE    and the oldest, while together they take more than this; 1G\n"
	"  -q, --quiet            say only what goes wrong\n"
	"  -F, --freq HZ          samples a second on each CPU; " DEFAULT_HZ "\n"
	"  -d, --duration TIME    stop after this long\n"
	"  -e, -c, -g, -O         as for 'kprof record'\n"
	"\nWhat to sample:\n" SAMPLING_TARGET_HELP "\nExamples:\n"
	"  sudo kprof watch /var/lib/kprof\n"
	"  sudo kprof watch -i 10s -F 99 --keep 1d --max-size 200M history\n"
	"  kprof report history --since '10 minutes ago'\n"
	"  kprof diff history --at 03:10 --baseline yesterday\n";

enum {
	OPTION_KEEP = SAMPLING_OWN,
	OPTION_MAX_SIZE,
};

static const struct option options[] = {
	{ "interval", required_argument, NULL, 'i' },
	{ "keep", required_argument, NULL, OPTION_KEEP },
	{ "max-age", required_argument, NULL, OPTION_KEEP },
	{ "max-size", required_argument, NULL, OPTION_MAX_SIZE },
	{ "quiet", no_argument, NULL, 'q' },
	SAMPLING_OPTIONS,
	{},
};

struct watcher {
	const char *path;
	uint64_t interval_ns;
	struct archive_limits limits;
	bool quiet;
	struct sampling sampling;

	struct archive *archive;
	struct instance *instance;
	struct waiter waiter;
	uint64_t next_interval; /* the number after that of the last one saved */
	uint64_t saved, failures;
};

static uint64_t parse_size(const char *option, char *text)
{
	static const char prefixes[] = "KMGT";
	char *unit;
	double bytes = strtod(text, &unit);

	unit = trim(unit);
	for (int i = 0; prefixes[i]; i++) {
		if (!strncasecmp(unit, &prefixes[i], 1)) {
			bytes *= 1ULL << 10 * (i + 1);
			unit += 1 + !strcasecmp(unit + 1, "iB");
			break;
		}
	}
	/* A bare 500 is more likely a forgotten M than a wish to delete everything. */
	if ((*unit && strcasecmp(unit, "B")) || !(bytes >= 4096 && bytes < 0x1p62))
		usage_error("bad %s '%s'; give 4K or more, such as 500M or 2G", option, text);
	return bytes;
}

/* The others are perf's, of which there are too many to list. */
static bool has_rate(const char *event)
{
	static const char *const without[] = { "tick",	"offcpu", "runq", "lock",
					       "alloc", "inuse",  "calls" };

	for (size_t i = 0; i < ARRAY_SIZE(without); i++)
		if (!strcasecmp(event, without[i]))
			return false;
	return true;
}

static void lower_rate(struct settings *settings)
{
	if (settings_find(settings, "hz") || settings_find(settings, "period") ||
	    !has_rate(settings_find(settings, "event") ?: "cpu"))
		return;
	settings_add(settings, "hz", DEFAULT_HZ);
	/* The waits that are part of wall need the module's own default. */
	if (!settings_find(settings, "memory") && !settings_ask_for_wall(settings))
		settings_add(settings, "memory", DEFAULT_MEMORY);
}

static void parse(struct watcher *watcher, int argc, char **argv)
{
	int option;

	while ((option = next_option(argc, argv, options, help, false)) != -1) {
		if (option == 'i')
			watcher->interval_ns = parse_time("--interval", optarg);
		else if (option == OPTION_KEEP)
			watcher->limits.age_ns = parse_time("--keep", optarg);
		else if (option == OPTION_MAX_SIZE)
			watcher->limits.bytes = parse_size("--max-size", optarg);
		else if (option == 'q')
			watcher->quiet = true;
		else
			sampling_option(&watcher->sampling, option, optarg);
	}
	if (argc - optind != 1 || !*argv[optind])
		usage_error("name one directory, as in 'kprof watch /var/lib/kprof'");
	check_interval(watcher->interval_ns);
	if (watcher->limits.age_ns < watcher->interval_ns)
		usage_error("--keep is shorter than an interval; give it a unit, as in 12h or 30d");
	if (settings_find(&watcher->sampling.settings, "timeline"))
		usage_error("watch keeps no timeline; use 'kprof time --timeline'");
	watcher->path = argv[optind];
	lower_rate(&watcher->sampling.settings);
}

/*
 * Intervals end at round times, so that they match those of other days and hosts. The wait is on
 * the steady clock, and so a step of the other can neither prolong nor cut it by more than half.
 */
static uint64_t next_tick(uint64_t interval)
{
	uint64_t left = interval - moment_now() % interval;

	return now_ns() + left + (left < interval / 2 ? interval : 0);
}

/* The clock's later word is taken for the better one. */
static void allow_for_step(struct profile *profile)
{
	struct period period = profile_period(profile);
	uint64_t begin = period.end - MIN(period.end, profile_number(profile, "elapsed_ns"));
	int64_t step = begin - period.begin;

	if (llabs(step) < (int64_t)CLOCK_STEP_NS)
		return;
	warnx("the clock stepped by %+.0f s; this interval is dated by the new time",
	      (double)step / NSEC_PER_SEC);
	profile_set_number(profile, "begin_ns", begin);
}

/* Takes @profile over. NULL is one that could not be read. */
static void save(struct watcher *watcher, struct profile *profile)
{
	uint64_t interval = profile ? profile_number(profile, "interval") : 0;

	if (profile) {
		allow_for_step(profile);
		profile_set_number(profile, "watched", 1);
		profile_set_number(profile, "unsaved", interval - watcher->next_interval);
	}
	if (!profile || archive_add(watcher->archive, profile)) {
		warnx("%" PRIu64 " interval(s) not saved so far; earlier recordings are intact",
		      ++watcher->failures);
	} else {
		if (interval > watcher->next_interval)
			warnx("saving again, after %" PRIu64 " lost interval(s)",
			      interval - watcher->next_interval);
		watcher->next_interval = interval + 1;
		watcher->saved++;
	}
	profile_free(profile);
}

static bool is_alive(struct instance *instance)
{
	struct profile *facts = instance_status(instance);
	bool alive = facts && strcmp(profile_text(facts, "state"), "empty");

	profile_free(facts);
	return alive;
}

static void save_last(struct watcher *watcher)
{
	struct profile *profile = instance_stop(watcher->instance) ?
					  NULL :
					  instance_snapshot(watcher->instance);

	/* The duration may have run out just before a rotation. */
	if (profile && !profile_number(profile, "elapsed_ns"))
		profile_free(profile);
	else
		save(watcher, profile);
}

static int watch(struct watcher *watcher)
{
	enum wake wake;

	watcher->waiter.tick = next_tick(watcher->interval_ns);
	if (!watcher->quiet)
		warnx("saving a recording in %s every %g s; Ctrl-C stops and saves", watcher->path,
		      (double)watcher->interval_ns / NSEC_PER_SEC);
	while ((wake = waiter_wait(&watcher->waiter)) < WAKE_SIGNAL) {
		struct profile *profile;

		if (wake != WAKE_TICK)
			continue;
		watcher->waiter.tick = next_tick(watcher->interval_ns);
		profile = instance_rotate(watcher->instance);
		/* A lack of memory may pass. */
		if (!profile && !is_alive(watcher->instance))
			return EXIT_FAILURE;
		save(watcher, profile);
	}
	save_last(watcher);
	if (wake == WAKE_TASKS_ENDED)
		warnx("the tasks that were sampled have ended");
	if (!watcher->quiet || watcher->failures)
		warnx("saved %" PRIu64 " of %" PRIu64 " interval(s) in %s", watcher->saved,
		      watcher->saved + watcher->failures, watcher->path);
	return watcher->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_watch(int argc, char **argv)
{
	struct watcher watcher = {
		.interval_ns = NSEC_PER_MINUTE,
		.limits = { .age_ns = 7 * NSEC_PER_DAY, .bytes = 1 << 30 },
	};
	int status = EXIT_FAILURE;

	parse(&watcher, argc, argv);
	/* Left to itself, malloc() would keep the large buffers of a save through the wait. */
	mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES_LEAST);
	/* First, so that a user without the rights is left no directory. */
	watcher.instance = instance_new();
	waiter_init(&watcher.waiter);
	sampling_watch_tasks(&watcher.sampling, &watcher.waiter);
	if (watcher.instance)
		watcher.archive = archive_open(watcher.path, &watcher.limits);
	if (watcher.archive)
		status = sampling_start(&watcher.sampling, watcher.instance, &watcher.waiter) ?:
				 watch(&watcher);
	archive_close(watcher.archive);
	instance_free(watcher.instance);
	waiter_free(&watcher.waiter);
	sampling_free(&watcher.sampling);
	return status;
}
