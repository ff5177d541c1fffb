// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/input.h"
#include "output/annotation.h"
#include "output/output.h"

static const char help[] =
	"Usage: kprof annotate [OPTION...] FUNCTION [FILE...]\n\n"
	"Shows a function's source lines and instructions, with the weight that fell on each.\n"
	"FUNCTION is fn, mod.fn, mod:fn or 'fn [mod]'. The default FILE is " DEFAULT_RECORDING
	".\n\n"
	"      --source DIR       where the source tree is now\n" DEBUG_INFO_HELP SELECT_HELP
	"\nExamples:\n"
	"  kprof annotate clear_page_erms --source ~/src/linux\n"
	"  kprof annotate mydrv:checksum --debug-info mydrv.ko\n";

#define OPTION_SOURCE OPTION_OWN

static const struct option options[] = {
	{ "source", required_argument, NULL, OPTION_SOURCE },
	DEBUG_INFO_OPTION,
	SELECT_OPTIONS,
	{},
};

static int annotate(const struct profile *profile, const char *pattern, const struct input *input,
		    const char *source)
{
	bool *wanted = input_find_functions(profile, pattern);
	struct debuginfo *debuginfo = wanted ? debuginfo_new(profile, &input->debug_paths) : NULL;
	int error = -1;

	if (debuginfo) {
		warn_of_buckets(profile);
		print_heading(stdout, profile);
		error = print_annotations(stdout, profile, wanted, debuginfo, source);
	}
	debuginfo_free(debuginfo);
	free(wanted);
	return error;
}

int cmd_annotate(int argc, char **argv)
{
	const char *source = NULL;
	struct profile *profile;
	struct input input;
	int option, error;

	input_init(&input);
	while ((option = next_option(argc, argv, options, help, false)) != -1) {
		if (option == OPTION_SOURCE)
			source = optarg;
		else
			input_option(&input, option, optarg);
	}
	if (optind == argc)
		usage_error("name a function; 'kprof report' lists them");
	profile = input_load(&input, argv + optind + 1, argc - optind - 1);
	if (profile && profile_is_timed(profile))
		error = fail(
			"timed calls have no weight by instruction; sample with 'kprof record'");
	else
		error = !profile || annotate(profile, argv[optind], &input, source);
	profile_free(profile);
	input_free(&input);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
