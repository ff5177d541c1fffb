// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <time.h>

#include "unit.h"
#include "util/moment.h"

/* Berlin's rules. In 2026 its clocks go back on the 25th of October. */
#define ZONE "CET-1CEST,M3.5.0,M10.5.0/3"
#define NOW "2026-10-25 11:00:00"

struct example {
	const char *text, *utc;
};

static uint64_t from_utc(const char *text)
{
	struct tm tm = {};

	assert_non_null(strptime(text, "%F %T", &tm));
	return timegm(&tm) * NSEC_PER_SEC;
}

static void check(const struct example *examples, const struct moment_context *context)
{
	for (const struct example *each = examples; each->text; each++) {
		uint64_t moment = moment_parse(each->text, context);
		uint64_t expected = each->utc ? from_utc(each->utc) : 0;

		if (moment != expected)
			print_error("'%s'\n", each->text);
		assert_int_equal(moment, expected);
	}
}

TEST(times_are_read_as_people_type_them)
{
	static const struct example examples[] = {
		{ " Now ", NOW },
		{ "03:10", "2026-10-25 02:10:00" },
		{ "3:10:05", "2026-10-25 02:10:05" },
		{ "23:50", "2026-10-24 21:50:00" },
		{ "3pm", "2026-10-24 13:00:00" },
		{ "12:30 AM", "2026-10-24 22:30:00" },
		{ "03:10 UTC", "2026-10-25 03:10:00" },
		{ "today", "2026-10-24 22:00:00" },
		{ "Yesterday  03:10\r", "2026-10-24 01:10:00" },
		{ "03:10 yesterday", "2026-10-24 01:10:00" },
		{ "yesterday at 3:10pm", "2026-10-24 13:10:00" },
		{ "2027-01-02", "2027-01-01 23:00:00" },
		{ "2027/1/2 03:10", "2027-01-02 02:10:00" },
		{ "2027-01-02T03:10:00Z", "2027-01-02 03:10:00" },
		{ "2027-01-02t03:10:00.000-05:30", "2027-01-02 08:40:00" },
		{ "2027-01-02 03:10 +0200", "2027-01-02 01:10:00" },
		{ "2026-10-25 02:30 CEST", "2026-10-25 00:30:00" },
		{ "2026-10-25 02:30 CET", "2026-10-25 01:30:00" },
		{ "-1h", "2026-10-25 10:00:00" },
		{ "-1h30m", "2026-10-25 09:30:00" },
		{ "1.5H", "2026-10-25 09:30:00" },
		{ "2 days ago", "2026-10-23 11:00:00" },
		{ "@86400", "1970-01-02 00:00:00" },
		{},
	};

	check(examples, &(struct moment_context){ .now = from_utc(NOW) });
}

TEST(what_is_no_time_is_refused)
{
	static const struct example examples[] = {
		{ "", NULL },		{ "5", NULL },		 { "25:00", NULL },
		{ "03:61", NULL },	{ "ago", NULL },	 { "2027-02-30", NULL },
		{ "9999-01-01", NULL }, { "03:10 04:10", NULL }, { "+5m", NULL },
		{ "-1e30h", NULL },	{ "03:10 PST", NULL },	 { "today yesterday", NULL },
		{ "@-1", NULL },	{ "now 03:10", NULL },	 {},
	};

	check(examples, &(struct moment_context){ .now = from_utc(NOW) });
}

TEST(an_end_follows_its_beginning)
{
	static const struct example examples[] = {
		{ "23:55", "2026-10-01 21:55:00" }, { "00:10", "2026-10-01 22:10:00" },
		{ "+5m", "2026-10-01 21:55:00" },   { "-1h", "2026-10-25 10:00:00" },
		{ "today", "2026-10-24 22:00:00" }, {},
	};

	check(examples, &(struct moment_context){ .now = from_utc(NOW),
						  .after = from_utc("2026-10-01 21:50:00") });
}

TEST(a_baseline_keeps_the_time_of_day_when_the_clocks_change)
{
	static const struct example examples[] = {
		{ "yesterday", "2026-10-24 10:00:00" },
		{ "-1d", "2026-10-24 11:00:00" },
		{ "2026-10-01", "2026-10-01 10:00:00" },
		{},
	};

	check(examples,
	      &(struct moment_context){ .now = from_utc(NOW), .keeps_time_of_day = true });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_are_read_as_people_type_them),
		cmocka_unit_test(what_is_no_time_is_refused),
		cmocka_unit_test(an_end_follows_its_beginning),
		cmocka_unit_test(a_baseline_keeps_the_time_of_day_when_the_clocks_change),
	};

	setenv("TZ", ZONE, true);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
