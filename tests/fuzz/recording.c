// SPDX-License-Identifier: GPL-2.0-only
/* Reads a recording, and puts what is accepted through each report and export. */
#include <assert.h>
#include <json.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "output/flame.h"
#include "output/output.h"
#include "profile/compare.h"
#include "profile/match.h"
#include "profile/select.h"
#include "profile/timeline.h"

static char *text;
static size_t length;

static struct profile *load(const void *bytes, size_t size)
{
	int fd = memfd_create("recording", 0);
	struct profile *profile;

	assert(pwrite(fd, bytes, size, 0) == (ssize_t)size);
	profile = profile_load_fd(fd, "recording");
	close(fd);
	return profile;
}

static FILE *capture(void)
{
	free(text);
	return open_memstream(&text, &length);
}

/* No name may carry a control character to a terminal. */
static void check_text(FILE *out)
{
	static const char controls[] = "\1\2\3\4\5\6\a\b\v\f\16\17\20\21\22\23\24\25\26\27"
				       "\30\31\32\33\34\35\36\37\177";

	fclose(out);
	assert(strcspn(text, controls) == length);
}

static void check_json(FILE *out)
{
	json_tokener *tokener = json_tokener_new();
	json_object *value;

	check_text(out);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	value = json_tokener_parse_ex(tokener, text, length);
	assert(value);
	/* json-c takes these, though JSON has no such numbers. */
	for (const char *at = text; *at; at++) {
		assert(*at != 'N' && *at != 'I');
		if (*at == '"')
			while (*++at != '"')
				at += *at == '\\';
	}
	json_object_put(value);
	json_tokener_free(tokener);
}

#define PRINTED(print, ...)              \
	({                               \
		FILE *out = capture();   \
		print(out, __VA_ARGS__); \
		out;                     \
	})

/* Frees @listing. */
static void print_listing(const struct profile *profile, struct listing *listing)
{
	check_text(PRINTED(print_text, profile, listing));
	check_text(PRINTED(print_csv, profile, listing));
	check_json(PRINTED(print_json, profile, listing));
	listing_free(listing);
}

static void report(const struct profile *profile)
{
	bool *wanted = xcalloc(profile->symbols.end, sizeof(*wanted));

	for (int by = 0; by < GROUP_KINDS; by++) {
		struct listing *listing = list_groups(profile, by);
		uint64_t sum = 0;

		for (uint32_t i = 1; i < listing->end; i++)
			sum += listing->at[i].self.weight;
		assert(sum == profile->weight);
		check_text(PRINTED(print_text, profile, listing));
		listing_free(listing);
	}
	print_listing(profile, list_functions(profile));
	print_listing(profile, list_tree(profile, 0));
	if (match_functions(profile, "*e*", wanted))
		print_listing(profile, list_callers(profile, wanted, 0));
	else
		suggest_functions(profile, "mod.fn");
	free(wanted);
}

static void report_timeline(const struct profile *profile)
{
	struct slowest slowest;

	timeline_slowest(profile, 3, &slowest);
	check_text(PRINTED(print_slowest_text, profile, &slowest));
	check_text(PRINTED(print_slowest_csv, profile, &slowest));
	check_json(PRINTED(print_slowest_json, profile, &slowest));
	table_free(&slowest.table);
	check_json(PRINTED(output_trace, profile));
}

static void export(const struct profile *profile)
{
	check_text(PRINTED(output_folded, profile));
	check_text(PRINTED(output_svg, profile));
	check_text(PRINTED(output_html, profile));
	fclose(PRINTED(output_pprof, profile));
}

static struct profile *write_and_read(const struct profile *profile)
{
	struct profile *copy;

	fclose(PRINTED(output_recording, profile));
	copy = load(text, length);
	assert(copy && copy->weight == profile->weight && copy->rows.end == profile->rows.end &&
	       copy->events.end == profile->events.end);
	return copy;
}

static void narrow(struct profile *profile)
{
	struct selection selection = {};

	assert(!selection_add(&selection, SELECT_FUNCTION, "*e*,*1"));
	assert(!selection_add(&selection, SELECT_CONTEXT, "task,softirq"));
	profile_select(profile, &selection);
	selection_free(&selection);
}

static void compare(const struct profile *old, const struct profile *new)
{
	struct comparison *comparison = comparison_new(
		&(struct comparison_rules){ .alpha = 0.01, .by_amount = old->rows.end % 2 });

	if (!comparison_add_run(comparison, SIDE_OLD, old, "old") &&
	    !comparison_add_run(comparison, SIDE_NEW, new, "new")) {
		comparison_judge(comparison);
		check_text(PRINTED(print_comparison_text, comparison, 0));
		check_json(PRINTED(print_comparison_json, comparison));
		check_text(PRINTED(output_svg_diff, old, new));
	}
	comparison_free(comparison);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct profile *profile = load(data, size), *part;

	if (!profile)
		return 0;
	report(profile);
	if (timeline_require(profile))
		report_timeline(profile);
	export(profile);
	part = write_and_read(profile);
	narrow(part);
	assert(part->weight <= profile->weight);
	compare(profile, part);
	profile_free(part);
	profile_free(profile);
	free(text);
	text = NULL;
	return 0;
}
