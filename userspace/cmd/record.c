// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/recorder.h"

static const char help[] =
	"Usage: kprof record [OPTION...] [-- COMMAND...]\n\n"
	"Profiles the kernel, as root. With a COMMAND it follows that and its children until it ends,\n"
	"and passes on its status. Otherwise it samples every task until Ctrl-C.\n\n"
	"  -o, --output FILE      " DEFAULT_RECORDING
	", or .html, .svg, .folded, .pb.gz, .csv, .json, .txt;\n"
	"                         may be repeated. %p is the pid, %c the command, %h the host,\n"
	"                         %t the time, and - standard output\n"
	"      --format NAME      " FORMAT_NAMES "\n"
	"  -q, --quiet            show no progress and no summary\n" SAMPLING_HELP
	"With any of these, a COMMAND only says how long to sample.\n"
	"\nExamples:\n"
	"  sudo kprof record -o fast.html -- ./my-benchmark\n"
	"  sudo kprof record -d 10s\n"
	"  sudo kprof record -e wall -o load.html -- modprobe mydrv\n"
	"  sudo kprof record -p \"$(pidof nginx)\" -o %c-%t.kprof\n";

static const struct option options[] = {
	RECORD_OPTIONS,
	{},
};

int cmd_record(int argc, char **argv)
{
	struct recorder recorder = {};
	int option;

	/* In order, so that the command's options stay its own even without "--". */
	while ((option = next_option(argc, argv, options, help, true)) > 1)
		recorder_option(&recorder, option, optarg);
	return recorder_run(&recorder, argv + optind - (option == 1));
}
