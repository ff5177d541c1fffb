// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "cmd/input.h"
#include "output/output.h"
#include "profile/event.h"
#include "profile/listing.h"
#include "profile/timeline.h"
#include "symbols/debuginfo.h"

#define SLOWEST_LIMIT 20
#define TREE_THRESHOLD 0.5

static const char help[] =
	"Usage: kprof report [OPTION...] [FILE...]\n\n"
	"Shows where the weight of the recordings fell. The default FILE is " DEFAULT_RECORDING
	".\n\n"
	"      --by WHAT          function, module, line, task, pid, tid, cpu, context, cgroup;\n"
	"                         kind, of wait, lock or allocation; or waker, of a wait\n"
	"      --tree             the call tree, from the roots down\n"
	"      --callers FUNCTION who calls it, and who calls them\n"
	"      --slowest          the slowest single calls of a timeline, and where they were made\n"
	"      --sort self|total  the order of a table, and what --threshold applies to\n"
	"      --threshold PERCENT  leave out what is lighter; 0 for tables, 0.5 for trees\n"
	"  -n, --limit ROWS       the length of a table; 0 for all, 40 on a terminal\n"
	"      --json, --csv      print for a script or a spreadsheet\n" SOURCE_HELP SELECT_HELP
	"\nExamples:\n"
	"  kprof report --by module\n"
	"  kprof report /var/lib/kprof --since 03:10 --until 03:15\n"
	"  kprof report --callers _raw_spin_lock --task 'nginx*'\n"
	"  kprof report --by line --module mydrv --debug-info ~/src/mydrv\n";

enum {
	OPTION_BY = OPTION_OWN,
	OPTION_TREE,
	OPTION_CALLERS,
	OPTION_SLOWEST,
	OPTION_SORT,
	OPTION_THRESHOLD,
	OPTION_JSON,
	OPTION_CSV,
};

static const struct option options[] = {
	{ "by", required_argument, NULL, OPTION_BY },
	{ "tree", no_argument, NULL, OPTION_TREE },
	{ "callers", required_argument, NULL, OPTION_CALLERS },
	{ "slowest", no_argument, NULL, OPTION_SLOWEST },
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
	bool tree, slowest, by_total;
	const char *callers;
	double threshold;
	size_t limit;
	typeof(print_text) *print;
	typeof(print_slowest_text) *print_slowest;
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
		case OPTION_SLOWEST:
			request->slowest = true;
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
			request->print_slowest = print_slowest_json;
			break;
		case OPTION_CSV:
			request->print = print_csv;
			request->print_slowest = print_slowest_csv;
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
	if (request->slowest && (is_tree || has_threshold || request->by != GROUP_FUNCTION))
		usage_error(
			"--slowest lists single calls; narrow it with --limit, --function and so on");
	if (is_tree && has_limit)
		usage_error("--limit is for tables; shorten a tree with --threshold");
	if (is_tree && !has_threshold)
		request->threshold = TREE_THRESHOLD;
	if (!has_limit && request->slowest)
		request->limit = SLOWEST_LIMIT;
	else if (!has_limit && request->print == print_text && isatty(STDOUT_FILENO))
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
	if ((request->by == GROUP_KIND || request->by == GROUP_WAKER) &&
	    !event_of(profile)->is_uneven)
		warnx("%s has no %s; record with -e offcpu, runq or wall", profile_event(profile),
		      group_names[request->by]);
	if (request->tree)
		return list_tree(profile, request->threshold);
	if (request->callers) {
		wanted = input_find_functions(profile, request->callers);
		listing = wanted ? list_callers(profile, wanted, request->threshold) : NULL;
		free(wanted);
		return listing;
	}
	listing = request->by == GROUP_FUNCTION ? list_functions(profile) :
						  list_groups(profile, request->by);
	if (request->by_total)
		listing_sort(listing, true);
	listing_trim(listing, request->by_total, request->threshold, request->limit);
	return listing;
}

static int report_listing(const struct request *request, const struct profile *profile)
{
	struct listing *listing = answer(request, profile);

	if (!listing)
		return -1;
	request->print(stdout, profile, listing);
	listing_free(listing);
	return 0;
}

/* Only the sites on show are looked up, so that no other module's debug information is read. */
static int report_slowest(const struct request *request, struct profile *profile)
{
	struct debuginfo *debuginfo;
	struct slowest slowest;

	if (!timeline_require(profile))
		return -1;
	debuginfo = debuginfo_new(profile, &request->input.debug_paths);
	if (!debuginfo)
		return -1;
	timeline_slowest(profile, request->limit, &slowest);
	for (uint32_t i = 1; i < slowest.end; i++) {
		struct timeline_event *enter =
			&profile->events.at[slowest.at[i].enter - profile->events.at];

		enter->site = debuginfo_place_site(debuginfo, profile, enter->site);
	}
	request->print_slowest(stdout, profile, &slowest);
	table_free(&slowest.table);
	debuginfo_free(debuginfo);
	return 0;
}

int cmd_report(int argc, char **argv)
{
	struct request request = { .print = print_text, .print_slowest = print_slowest_text };
	struct profile *profile;
	int error = -1;

	input_init(&request.input);
	parse(&request, argc, argv);
	profile = input_load(&request.input, argv + optind, argc - optind);
	if (profile)
		error = request.slowest ? report_slowest(&request, profile) :
					  report_listing(&request, profile);
	profile_free(profile);
	input_free(&request.input);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
