// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util/moment.h"

#define SECONDS_MAX (INT64_MAX / NSEC_PER_SEC)

/* The parts of a date and time that were typed. */
struct typed {
	struct tm tm;
	uint64_t fraction_ns;
	int days_back;
	bool has_date, has_day, has_clock;
	bool has_zone; /* and @zone_seconds east of UTC */
	long zone_seconds;
};

uint64_t moment_now(void)
{
	return clock_ns(CLOCK_REALTIME);
}

static void skip_blanks(const char **at)
{
	while (isspace((unsigned char)**at) || **at == ',')
		++*at;
}

static bool take_word(const char **at, const char *word)
{
	size_t length = strlen(word);

	if (!length || strncasecmp(*at, word, length) || isalpha((unsigned char)(*at)[length]))
		return false;
	*at += length;
	skip_blanks(at);
	return true;
}

static bool take_format(const char **at, const char *format, struct tm *tm)
{
	struct tm trial = *tm;
	const char *end = strptime(*at, format, &trial);

	if (!end)
		return false;
	*tm = trial;
	*at = end;
	return true;
}

static uint64_t take_unit(const char **at)
{
	static const struct {
		const char *names[5];
		uint64_t ns;
	} units[] = {
		{ { "s", "sec", "secs", "second", "seconds" }, NSEC_PER_SEC },
		{ { "m", "min", "mins", "minute", "minutes" }, NSEC_PER_MINUTE },
		{ { "h", "hr", "hrs", "hour", "hours" }, NSEC_PER_HOUR },
		{ { "d", "day", "days" }, NSEC_PER_DAY },
		{ { "w", "week", "weeks" }, 7 * NSEC_PER_DAY },
	};

	skip_blanks(at);
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		for (size_t j = 0; j < ARRAY_SIZE(units[i].names); j++)
			if (take_word(at, units[i].names[j] ?: ""))
				return units[i].ns;
	return 0;
}

/* -1h30m, 90 minutes ago, 1.5h; or +5m. */
static uint64_t parse_distance(const char *at, const struct moment_context *context)
{
	bool is_forward = *at == '+';
	double ns = 0;

	at += is_forward || *at == '-';
	do {
		char *end;
		double number = strtod(at, &end);
		uint64_t unit;

		if (!isdigit((unsigned char)*at))
			return 0;
		at = end;
		unit = take_unit(&at);
		if (!unit)
			return 0;
		ns += number * unit;
	} while (*at && (is_forward || !take_word(&at, "ago")));
	if (*at || ns >= context->now)
		return 0;
	if (is_forward)
		return context->after ? context->after + (uint64_t)ns : 0;
	return context->now - (uint64_t)ns;
}

static uint64_t take_fraction(const char **at)
{
	uint64_t ns = 0, scale = NSEC_PER_SEC;

	/* "date -Ins" writes a comma. */
	if ((**at == '.' || **at == ',') && isdigit((unsigned char)(*at)[1]))
		for (++*at; isdigit((unsigned char)**at); ++*at)
			ns += (**at - '0') * (scale /= 10);
	return ns;
}

static uint64_t parse_epoch(const char *at)
{
	char *end;
	uint64_t seconds = strtoull(at, &end, 10), fraction;

	at = end;
	fraction = take_fraction(&at);
	skip_blanks(&at);
	return *at || seconds > SECONDS_MAX ? 0 : seconds * NSEC_PER_SEC + fraction;
}

static bool take_day(const char **at, struct typed *typed)
{
	if (typed->has_day)
		return false;
	if (take_format(at, "%Y-%m-%d", &typed->tm) || take_format(at, "%Y/%m/%d", &typed->tm)) {
		typed->has_date = true;
		*at += toupper((unsigned char)**at) == 'T' && isdigit((unsigned char)(*at)[1]);
	} else if (take_word(at, "yesterday")) {
		typed->days_back = 1;
	} else if (!take_word(at, "today")) {
		return false;
	}
	typed->has_day = true;
	return true;
}

static bool take_clock(const char **at, struct typed *typed)
{
	static const char *const formats[] = { "%I:%M:%S %p", "%I:%M %p", "%I %p", "%H:%M:%S",
					       "%H:%M" };

	for (size_t i = 0; i < ARRAY_SIZE(formats) && !typed->has_clock; i++) {
		if (take_format(at, formats[i], &typed->tm)) {
			typed->fraction_ns = strstr(formats[i], "%S") ? take_fraction(at) : 0;
			typed->has_clock = true;
			return true;
		}
	}
	return false;
}

static bool take_zone(const char **at, struct typed *typed)
{
	struct tm zone = {};

	if (typed->has_zone || !(typed->has_day || typed->has_clock))
		return false;
	if (take_word(at, "UTC") || take_word(at, "GMT") || take_word(at, "Z") ||
	    take_format(at, "%z", &zone)) {
		typed->has_zone = true;
		typed->zone_seconds = zone.tm_gmtoff;
		return true;
	}
	/* The local zone's names tell apart the hour that comes twice in autumn. */
	for (int is_summer = 0; is_summer < 2; is_summer++) {
		if (take_word(at, tzname[is_summer])) {
			typed->tm.tm_isdst = is_summer;
			return true;
		}
	}
	return false;
}

static struct tm split(uint64_t moment, const struct typed *typed)
{
	time_t seconds = moment / NSEC_PER_SEC + typed->zone_seconds;
	struct tm tm;

	return *(typed->has_zone ? gmtime_r(&seconds, &tm) : localtime_r(&seconds, &tm));
}

/* By the calendar, since not every day has 24 hours. */
static uint64_t join(const struct typed *typed, int days_later)
{
	struct tm tm = typed->tm;
	time_t seconds;

	tm.tm_mday += days_later;
	seconds = typed->has_zone ? timegm(&tm) - typed->zone_seconds : mktime(&tm);
	if (seconds <= 0 || (uint64_t)seconds > SECONDS_MAX)
		return 0;
	/* The 30th of February has become a day in March. */
	if (typed->has_date && tm.tm_mday != typed->tm.tm_mday)
		return 0;
	return seconds * NSEC_PER_SEC + typed->fraction_ns;
}

static uint64_t complete(struct typed *typed, const struct moment_context *context)
{
	bool looks_ahead = context->after && !typed->has_day;
	struct tm known = split(looks_ahead ? context->after : context->now, typed);
	uint64_t moment;

	if (!typed->has_date) {
		typed->tm.tm_year = known.tm_year;
		typed->tm.tm_mon = known.tm_mon;
		typed->tm.tm_mday = known.tm_mday;
	}
	if (!typed->has_clock && context->keeps_time_of_day) {
		typed->tm.tm_hour = known.tm_hour;
		typed->tm.tm_min = known.tm_min;
		typed->tm.tm_sec = known.tm_sec;
		typed->fraction_ns = context->now % NSEC_PER_SEC;
	}
	moment = join(typed, -typed->days_back);
	if (looks_ahead)
		return moment > context->after ? moment : join(typed, 1);
	return typed->has_day || moment <= context->now ? moment : join(typed, -1);
}

static uint64_t parse_calendar(const char *at, const struct moment_context *context)
{
	struct typed typed = { .tm.tm_isdst = -1 };

	tzset();
	while (take_day(&at, &typed) || take_clock(&at, &typed) || take_zone(&at, &typed) ||
	       take_word(&at, "at"))
		skip_blanks(&at);
	return *at || !(typed.has_day || typed.has_clock) ? 0 : complete(&typed, context);
}

uint64_t moment_parse(const char *text, const struct moment_context *context)
{
	skip_blanks(&text);
	if (take_word(&text, "now"))
		return *text ? 0 : context->now;
	if (*text == '@')
		return parse_epoch(text + 1);
	return parse_distance(text, context) ?: parse_calendar(text, context);
}

char *moment_format_span(uint64_t begin, uint64_t end)
{
	struct tm from = split(begin, &(struct typed){}), to = split(end, &(struct typed){});
	bool is_one_day = from.tm_year == to.tm_year && from.tm_yday == to.tm_yday;
	char first[64], last[64];

	strftime(first, sizeof(first), from.tm_gmtoff == to.tm_gmtoff ? "%F %T" : "%F %T %Z",
		 &from);
	strftime(last, sizeof(last), is_one_day ? "%T %Z" : "%F %T %Z", &to);
	return xasprintf("%s to %s", first, last);
}
