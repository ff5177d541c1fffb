// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "cmd/input.h"
#include "output/output.h"
#include "profile/listing.h"

#define TERMINAL_LIMIT 40
#define TREE_THRESHOLD 0.5

static const char help[] =
	"Usage: kprof report [OPTION...] [FILE...]\n\n"
	"Shows where the weight of the recordings fell. The default FILE is " DEFAULT_RECORDING
	".\n\n"
	"      --by WHAT          function, module, line, task, pid, tid, cpu, context, cgroup;\n"
	"                         kind, of wait, lock or allocation; or waker, of a wait\n"
	"      --tree             the call tree, from the roots down\n"
	"      --callers FUNCTION who calls it, and who calls them\n"
	"      --sort self|total  the order of a table, and what --threshold applies to\n"
	"      --threshold PERCENT  leave out what is lighter; 0 for tables, 0.5 for trees\n"
	"  -n, --limit ROWS       the length of a table; 0 for all, 40 on a terminal\n"
	"      --json, --csv      print for a script or a spreadsheet\n" SOURCE_HELP SELECT_HELP
	"\nExamples:\n"
	"  kprof report --by module\n"
	"  kprof report --callers _raw_spin_lock --task 'nginx*'\n"
	"  kprof report --by line --module mydrv --debug-info ~/src/mydrv\n";

enum {
	OPTION_BY = OPTION_OWN,
	OPTION_TREE,
	OPTION_CALLERS,
	OPTION_SORT,
	OPTION_THRESHOLD,
	OPTION_JSON,
	OPTION_CSV,
};

static const struct option options[] = {
	{ "by", required_argument, NULL, OPTION_BY },
	{ "tree", no_argument, NULL, OPTION_TREE },
	{ "callers", required_argument, NULL, OPTION_CALLERS },
	{ "sort", required_argument, NULL, OPTION_SORT },
	{ "threshold", required_argument, NULL, OPTION_THRESHOLD },
	{ "limit", required_argument, NULL, 'n' },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "csv", no_argument, NULL, OPTION_CSV },
	SOURCE_OPTIONS,
	SELECT_OPTIONS,
	{},
};

struct request {
	struct input input;
	enum group_by by;
	bool tree, by_total;
	const char *callers;
	double threshold;
	size_t limit;
	typeof(print_text) *print;
};

static void parse(struct request *request, int argc, char **argv)
{
	static const char *const orders[] = { "self", "total" };
	bool has_limit = false, has_threshold = false, is_tree;
	int option;

	while ((option = next_option(argc, argv, options, help, false)) != -1) {
		switch (option) {
		case OPTION_BY:
			request->by = parse_choice("--by", optarg, group_names, GROUP_KINDS);
			break;
		case OPTION_TREE:
			request->tree = true;
			break;
		case OPTION_CALLERS:
			request->callers = optarg;
			break;
		case OPTION_SORT:
			request->by_total = parse_choice("--sort", optarg, orders,
							 ARRAY_SIZE(orders));
			break;
		case OPTION_THRESHOLD:
			request->threshold = parse_percent("--threshold", optarg);
			has_threshold = true;
			break;
		case 'n':
			request->limit = parse_count("--limit", optarg);
			has_limit = true;
			break;
		case OPTION_JSON:
			request->print = print_json;
			break;
		case OPTION_CSV:
			request->print = print_csv;
			break;
		default:
			input_option(&request->input, option, optarg);
		}
	}
	is_tree = request->tree || request->callers;
	if (request->tree && request->callers)
		usage_error("choose --tree or --callers; '--tree --function F' shows what F calls");
	if (is_tree && request->by != GROUP_FUNCTION && request->by != GROUP_LINE)
		usage_error(
			"a tree is by function or line; narrow it with --task, --module and so on");
	if (is_tree && has_limit)
		usage_error("--limit is for tables; shorten a tree with --threshold");
	if (is_tree && !has_threshold)
		request->threshold = TREE_THRESHOLD;
	if (!has_limit && request->print == print_text && isatty(STDOUT_FILENO))
		request->limit = TERMINAL_LIMIT;
	request->input.lines |= request->by == GROUP_LINE;
}

static struct listing *answer(const struct request *request, const struct profile *profile)
{
	struct listing *listing;
	bool *wanted;

	if ((request->tree || request->callers || request->by > GROUP_LINE) && profile->weight &&
	    !profile_number(profile, "stacks"))
		warnx("this recording is flat; for callers, tasks and CPUs record with stacks");
	if (request->tree)
		return list_tree(profile, request->threshold);
	if (request->callers) {
		wanted = input_find_functions(profile, request->callers);
		listing = wanted ? list_callers(profile, wanted, request->threshold) : NULL;
		free(wanted);
		return listing;
	}
	listing = list_groups(profile, request->by);
	if (request->by_total)
		listing_sort(listing, true);
	listing_trim(listing, request->by_total, request->threshold, request->limit);
	return listing;
}

int cmd_report(int argc, char **argv)
{
	struct request request = { .print = print_text };
	struct profile *profile;
	struct listing *listing;
	int status;

	input_init(&request.input);
	parse(&request, argc, argv);
	profile = input_load(&request.input, argv + optind, argc - optind);
	listing = profile ? answer(&request, profile) : NULL;
	status = listing ? EXIT_SUCCESS : EXIT_FAILURE;
	if (listing)
		request.print(stdout, profile, listing);
	listing_free(listing);
	profile_free(profile);
	input_free(&request.input);
	return status;
}
