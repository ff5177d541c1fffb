// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "cmd/sampling.h"
#include "tui/screen.h"

#define DEFAULT_INTERVAL_NS (2 * NSEC_PER_SEC)
#define FIRST_INTERVAL_NS (NSEC_PER_SEC / 2)

static const char help[] =
	"Usage: kprof top [OPTION...]\n\n"
	"Shows where the kernel spends its time now, as root. The last line lists the keys.\n\n"
	"  -i, --interval TIME    how much time each picture covers; 2s\n" SAMPLING_HELP
	"\nExamples:\n"
	"  sudo kprof top\n"
	"  sudo kprof top -C 0 -i 5s\n";

static const struct option options[] = {
	{ "interval", required_argument, NULL, 'i' },
	SAMPLING_OPTIONS,
	{},
};

static uint64_t parse(struct sampling *sampling, int argc, char **argv)
{
	uint64_t interval = DEFAULT_INTERVAL_NS;
	int option;

	while ((option = next_option(argc, argv, options, help, false)) != -1) {
		if (option == 'i')
			interval = parse_time("--interval", optarg);
		else
			sampling_option(sampling, option, optarg);
	}
	check_interval(interval);
	if (optind < argc)
		usage_error("top runs no command; use -p, or 'kprof record -- %s'", argv[optind]);
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		usage_error(
			"top needs a terminal; for a script use 'kprof record -d 2s --format text'");
	return interval;
}

static int take_picture(struct view *view, struct instance *instance)
{
	struct profile *profile = view->accumulates ? instance_snapshot(instance) :
						      instance_rotate(instance);

	if (!profile)
		return -1;
	view_show(view, profile);
	return 0;
}

/* Sampling goes on during a pause, and the next picture covers that time too. */
static int watch(struct instance *instance, struct waiter *waiter, uint64_t interval)
{
	enum wake wake = WAKE_INPUT;
	struct view view = {};
	int error = screen_open();

	waiter->input = STDIN_FILENO;
	waiter->tick = now_ns() + FIRST_INTERVAL_NS;
	while (!error && wake < WAKE_SIGNAL && screen_read_keys(&view)) {
		if (!waiter->tick && !view.paused) {
			error = take_picture(&view, instance);
			waiter->tick = now_ns() + interval;
		}
		screen_draw(&view);
		if (!error)
			wake = waiter_wait(waiter);
	}
	screen_close();
	if (wake == WAKE_TASKS_ENDED)
		warnx("the tasks that were sampled have ended");
	view_free(&view);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_top(int argc, char **argv)
{
	struct sampling sampling = {};
	uint64_t interval = parse(&sampling, argc, argv);
	struct instance *instance = instance_new();
	struct waiter waiter;
	int status;

	waiter_init(&waiter);
	sampling_watch_tasks(&sampling, &waiter);
	status = instance ? sampling_start(&sampling, instance, &waiter) : EXIT_FAILURE;
	if (!status)
		status = watch(instance, &waiter, interval);
	instance_free(instance);
	waiter_free(&waiter);
	sampling_free(&sampling);
	return status;
}
