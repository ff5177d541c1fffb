// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "cmd/recorder.h"

static const char help[] =
	"Usage: kprof time [OPTION...] [GLOB...] [-- COMMAND...]\n\n"
	"Counts and times every call of the kernel functions that match, as root. Scopes and\n"
	"instrumented modules need no GLOB. MODULE:* is a whole module, and !GLOB excludes.\n"
	"With a COMMAND it follows that and its children, and otherwise every task until Ctrl-C.\n\n"
	"      --timeline         keep every single call, for a trace or 'kprof report --slowest'\n"
	"  -o, --output FILE      " DEFAULT_RECORDING
	", or .html, .trace.json and so on; as for record\n"
	"      --format NAME      " FORMAT_NAMES "\n"
	"  -q, --quiet            show no progress and no table\n"
	"  -d, --duration TIME    stop after this long, such as 10s or 500ms\n"
	"  -O, --option OPTION    any option in /proc/kprof/help, such as allocs or min=100us\n"
	"\nWhose calls to time:\n" SAMPLING_TARGET_HELP
	"With any of these, a COMMAND only says how long to time.\n"
	"\nExamples:\n"
	"  sudo kprof time 'ext4_*' -- tar xf linux.tar\n"
	"  sudo kprof time 'mydrv:*' '!mydrv_poll' -a -- modprobe mydrv\n"
	"  sudo kprof time vfs_read --timeline -d 2s -o reads.trace.json\n";

#define OPTION_TIMELINE RECORD_OWN

static const struct option options[] = {
	{ "timeline", no_argument, NULL, OPTION_TIMELINE },
	RECORD_OPTIONS,
	{},
};

static void set(struct settings *settings, const char *name, const char *value)
{
	const char *given = settings_find(settings, name);

	if (given && strcasecmp(given, value))
		usage_error("time sets %s=%s itself; leave yours out, or use 'kprof record'", name,
			    value);
	if (!given && settings_add(settings, name, value))
		exit(EXIT_USAGE);
}

int cmd_time(int argc, char **argv)
{
	struct recorder recorder = { .table_is_result = true };
	struct settings *settings = &recorder.sampling.settings;
	char *globs = xstrdup("");
	int option;

	while ((option = next_option(argc, argv, options, help, true)) != -1) {
		if (option == 1 && (!*optarg || strchr(optarg, '/')))
			usage_error("'%s' is no function; put -- before a command", optarg);
		else if (option == 1)
			append(&globs, "%s%s", *globs ? "," : "", optarg);
		else if (option == 'F' || option == 'c')
			usage_error("time counts every call, so it has no rate; leave out -%c",
				    option);
		else if (option == OPTION_TIMELINE)
			set(settings, "timeline", "on");
		else
			recorder_option(&recorder, option, optarg);
	}
	set(settings, "event", "calls");
	if (*globs)
		set(settings, "functions", globs);
	free(globs);
	return recorder_run(&recorder, argv + optind);
}
