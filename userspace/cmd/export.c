// SPDX-License-Identifier: GPL-2.0-only
/* export, and merge, which is an export whose default format is a recording. */
#include "cmd/input.h"
#include "output/flame.h"
#include "output/output.h"

#define OUTPUT_HELP                                                       \
	"  -o, --output FILE      where to write; - is standard output\n" \
	"      --format NAME      " FORMAT_NAMES "\n"

static const char export_help[] =
	"Usage: kprof export [OPTION...] [FILE...] -o OUT\n\n"
	"Converts recordings; the default FILE is " DEFAULT_RECORDING
	". The suffix picks the format:\n"
	".html, .svg, .folded, .pb.gz (pprof), .trace.json (a timeline), .csv, .json, .txt or .kprof.\n\n" OUTPUT_HELP
		SOURCE_HELP SELECT_HELP "\nExamples:\n"
	"  kprof export -o flame.html\n"
	"  kprof export --context softirq -o softirq.pb.gz\n"
	"  kprof export /var/lib/kprof --since yesterday -o history.html\n"
	"  kprof export --format folded | grep ext4\n";

static const char merge_help[] =
	"Usage: kprof merge [OPTION...] FILE... -o OUT\n\n"
	"Adds up recordings of one event from any runs, hosts and kernels, by name.\n\n" OUTPUT_HELP
		SOURCE_HELP SELECT_HELP "\nExample:\n"
	"  kprof merge host*.kprof -o fleet.kprof\n";

#define OPTION_FORMAT OPTION_OWN

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "format", required_argument, NULL, OPTION_FORMAT },
	SOURCE_OPTIONS,
	SELECT_OPTIONS,
	{},
};

static int convert(int argc, char **argv, bool merging)
{
	const char *help = merging ? merge_help : export_help, *path = NULL, *name = NULL;
	const struct format *format;
	struct profile *profile;
	struct input input;
	int option, error;

	input_init(&input);
	while ((option = next_option(argc, argv, options, help, false)) != -1) {
		if (option == 'o' && path)
			usage_error("this writes one file; run it once for each -o");
		else if (option == 'o')
			path = optarg;
		else if (option == OPTION_FORMAT)
			name = trim(optarg);
		else
			input_option(&input, option, optarg);
	}
	if (!path && !name)
		usage_error("name the output, as in '-o %s'", merging ? "all.kprof" : "flame.html");
	if (merging && optind == argc)
		usage_error("name the recordings to merge");
	path = path ?: "-";
	format = parse_format(name, path, merging);
	if (format->write == output_recording && (input.inlines || input.lines))
		usage_error(
			"a recording holds no source lines; use --inline or --lines when reading it");
	input.reading.keeps_time = format->write == output_html;
	profile = input_load(&input, argv + optind, argc - optind);
	error = !profile || output_save(path, format, profile);
	profile_free(profile);
	input_free(&input);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cmd_export(int argc, char **argv)
{
	return convert(argc, argv, false);
}

int cmd_merge(int argc, char **argv)
{
	return convert(argc, argv, true);
}
