// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "cmd/input.h"
#include "output/file.h"
#include "output/output.h"
#include "profile/compare.h"

static const char help[] =
	"Usage: kprof diff [OPTION...] OLD NEW\n"
	"       kprof diff [OPTION...] OLD... --vs NEW...\n"
	"       kprof diff [OPTION...] DIR --since TIME [--until TIME] --baseline TIME\n\n"
	"Shows what changed, and whether it is more than noise. With several runs a side, the\n"
	"spread between them counts as noise too.\n\n"
	"      --baseline TIME    the old side is a period as long, that begins then. TIME is read\n"
	"                         from the new one's beginning: yesterday, -1h, -7d, 02:00\n"
	"      --by WHAT          function, module, task, pid, tid, cpu, context, cgroup, kind or waker\n"
	"      --total            count a function's callees too\n"
	"      --judge share|time what verdicts are about; time suits runs that do the same work,\n"
	"                         and for allocations is also spelt bytes\n"
	"      --confidence PERCENT  that no verdict at all is false; 99 by default\n"
	"      --fail-on-regression[=POINTS]\n"
	"                         exit with 1 if anything grew, by at least this much of the total\n"
	"  -n, --limit ROWS       rows to show, though never fewer than changed; 20, or 0 for all\n"
	"      --json             print for a script\n"
	"  -o, --output FILE      also draw a differential flame graph, as .html or .svg\n" SELECT_HELP
	"\nExamples:\n"
	"  kprof diff before.kprof after.kprof -o change.html\n"
	"  kprof diff /var/lib/kprof --since 03:10 --until 03:15 --baseline yesterday\n"
	"  kprof diff /var/lib/kprof --since -7d --until -1h --vs --since -1h\n"
	"  kprof diff --judge time --fail-on-regression=2 base-*.kprof --vs patched-*.kprof\n";

enum {
	OPTION_FILE = 1,
	OPTION_VS = OPTION_OWN,
	OPTION_BASELINE,
	OPTION_BY,
	OPTION_TOTAL,
	OPTION_JUDGE,
	OPTION_CONFIDENCE,
	OPTION_FAIL,
	OPTION_JSON,
};

static const struct option options[] = {
	{ "vs", no_argument, NULL, OPTION_VS },
	{ "baseline", required_argument, NULL, OPTION_BASELINE },
	{ "by", required_argument, NULL, OPTION_BY },
	{ "total", no_argument, NULL, OPTION_TOTAL },
	{ "judge", required_argument, NULL, OPTION_JUDGE },
	{ "confidence", required_argument, NULL, OPTION_CONFIDENCE },
	{ "fail-on-regression", optional_argument, NULL, OPTION_FAIL },
	{ "limit", required_argument, NULL, 'n' },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "output", required_argument, NULL, 'o' },
	SELECT_OPTIONS,
	{},
};

struct request {
	struct input input;
	struct comparison_rules rules;
	char **files; /* the old ones, then the new */
	size_t file_count, old_count;
	struct when old_when; /* what came before --vs */
	const char *baseline;
	struct period periods[SIDES];
	size_t limit;
	bool json, has_vs, fails;
	double fail_points;
	const char *path;
	const struct format *format;
};

static void parse_option(struct request *request, int option)
{
	static const char *const judges[] = { "share", "time", "bytes" };

	switch (option) {
	case OPTION_FILE:
		request->files[request->file_count++] = optarg;
		break;
	case OPTION_VS:
		if (request->has_vs)
			usage_error("give --vs once, between the old recordings and the new");
		request->has_vs = true;
		request->old_count = request->file_count;
		request->old_when = request->input.when;
		request->input.when = (struct when){};
		break;
	case OPTION_BASELINE:
		request->baseline = optarg;
		break;
	case OPTION_BY:
		request->rules.by = parse_choice("--by", optarg, group_names, GROUP_KINDS);
		if (request->rules.by == GROUP_LINE)
			usage_error("lines move between builds; compare by function");
		break;
	case OPTION_TOTAL:
		request->rules.by_total = true;
		break;
	case OPTION_JUDGE:
		request->rules.by_amount = parse_choice("--judge", optarg, judges,
							ARRAY_SIZE(judges));
		break;
	case OPTION_CONFIDENCE:
		request->rules.alpha = 1 - parse_percent("--confidence", optarg) / 100;
		if (request->rules.alpha > 0.5 || request->rules.alpha <= 0)
			usage_error(
				"--confidence is a percentage from 50 to below 100, such as 95");
		break;
	case OPTION_FAIL:
		request->fails = true;
		request->fail_points = optarg ? parse_percent("--fail-on-regression", optarg) : 0;
		break;
	case 'n':
		request->limit = parse_count("--limit", optarg);
		break;
	case OPTION_JSON:
		request->json = true;
		break;
	case 'o':
		if (request->path)
			usage_error("this draws one file; run it once for each -o");
		request->path = optarg;
		request->format = format_find(NULL, optarg);
		if (!request->format || !request->format->write_diff)
			usage_error("a differential flame graph is an .html or .svg file");
		break;
	default:
		input_option(&request->input, option, optarg);
	}
}

static struct period baseline_of(const struct period *new, const char *text)
{
	struct moment_context context = { .now = new->begin, .keeps_time_of_day = true };
	uint64_t end = new->end ?: moment_now();
	struct period old;

	if (!new->begin || end <= new->begin)
		usage_error("--baseline needs a past time to compare with; add --at or --since");
	old.begin = parse_moment("--baseline", text, &context);
	old.end = old.begin + (end - new->begin);
	return old;
}

/* Returns whether they differ. A period that is given once is for both sides. */
static bool choose_periods(struct request *request)
{
	struct period *old = &request->periods[SIDE_OLD], *new = &request->periods[SIDE_NEW];

	*old = when_period(&request->old_when);
	*new = when_period(&request->input.when);
	if (request->baseline && period_is_set(old) && period_is_set(new))
		usage_error("choose --baseline, or a time on each side of --vs");
	if (!period_is_set(new))
		*new = *old;
	if (request->baseline)
		*old = baseline_of(new, request->baseline);
	else if (!period_is_set(old))
		*old = *new;
	return old->begin != new->begin || old->end != new->end;
}

static void parse(struct request *request, int argc, char **argv)
{
	bool times_differ;
	int option;

	while ((option = next_option(argc, argv, options, help, true)) != -1)
		parse_option(request, option);
	while (optind < argc)
		request->files[request->file_count++] = argv[optind++];
	times_differ = choose_periods(request);
	if (!request->has_vs && request->file_count <= SIDES)
		request->old_count = !!request->file_count;
	/* Two times of the same files. */
	if (times_differ && request->old_count == request->file_count) {
		memcpy(request->files + request->old_count, request->files,
		       request->old_count * sizeof(*request->files));
		request->file_count *= SIDES;
	}
	if (!request->old_count || request->old_count == request->file_count)
		usage_error(
			"name two recordings, or several a side as in 'OLD... --vs NEW...', or two times as in 'DIR --at 03:10 --baseline yesterday'");
}

static struct profile *load(const struct request *request, enum side side, size_t first,
			    size_t count)
{
	struct input input = request->input;

	input.reading.period = request->periods[side];
	return input_load(&input, request->files + first, count);
}

/* A side's only run is kept in @kept if it is to be drawn. */
static int add_runs(const struct request *request, struct comparison *comparison,
		    struct profile *kept[SIDES])
{
	for (size_t i = 0; i < request->file_count; i++) {
		enum side side = i < request->old_count ? SIDE_OLD : SIDE_NEW;
		struct profile *profile = load(request, side, i, 1);
		size_t runs = side == SIDE_OLD ? request->old_count :
						 request->file_count - request->old_count;
		int error = !profile ||
			    comparison_add_run(comparison, side, profile, request->files[i]);

		/* What is missing would pass for an improvement. */
		if (!error && request->fails &&
		    (profile_number(profile, "cut_off") || profile_number(profile, "unreadable")))
			error = fail(
				"%s: a part of a run cannot rule out a regression; record it again",
				request->files[i]);
		if (request->path && runs == 1)
			kept[side] = profile;
		else
			profile_free(profile);
		if (error)
			return -1;
	}
	return 0;
}

static int draw(const struct request *request, struct profile *sides[SIDES])
{
	FILE *out;

	if (!sides[SIDE_OLD])
		sides[SIDE_OLD] = load(request, SIDE_OLD, 0, request->old_count);
	if (!sides[SIDE_NEW])
		sides[SIDE_NEW] = load(request, SIDE_NEW, request->old_count,
				       request->file_count - request->old_count);
	out = sides[SIDE_OLD] && sides[SIDE_NEW] ? output_open(request->path) : NULL;
	if (!out)
		return -1;
	return output_close(out, request->path,
			    request->format->write_diff(out, sides[SIDE_OLD], sides[SIDE_NEW]));
}

static int check_regressions(const struct comparison *comparison, double points)
{
	if (comparison->changes.end == 1)
		return fail(
			"neither side has anything to compare; check the recordings and the selection");
	for (size_t i = 1; i <= comparison->real; i++) {
		const struct change *change = &comparison->changes.at[i];

		if (change->verdict == VERDICT_MORE && change->points >= points)
			return fail("regression: %s grew by %.1f points", change->name,
				    change->points);
	}
	return 0;
}

int cmd_diff(int argc, char **argv)
{
	struct request request = {
		.rules.alpha = 0.01,
		.files = xcalloc(SIDES * argc, sizeof(char *)),
		.limit = 20,
	};
	struct profile *sides[SIDES] = {};
	struct comparison *comparison;
	int error;

	input_init(&request.input);
	request.input.may_be_empty = true;
	parse(&request, argc, argv);
	comparison = comparison_new(&request.rules);
	error = add_runs(&request, comparison, sides);
	if (!error) {
		comparison_judge(comparison);
		if (request.json)
			print_comparison_json(stdout, comparison);
		else
			print_comparison_text(stdout, comparison, request.limit);
		if (request.path)
			error = draw(&request, sides);
		if (request.fails)
			error |= check_regressions(comparison, request.fail_points);
	}
	comparison_free(comparison);
	profile_free(sides[SIDE_OLD]);
	profile_free(sides[SIDE_NEW]);
	input_free(&request.input);
	free(request.files);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
