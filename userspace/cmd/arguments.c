// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "output/output.h"

#define LEAST_INTERVAL_NS (NSEC_PER_SEC / 10)
#define TIME_LEAST_NS 1e6
#define TIME_MOST_NS (366 * 86400e9)

int next_option(int argc, char **argv, const struct option *options, const char *help,
		bool in_order)
{
	char letters[128] = "-", *end = letters + in_order;
	int option;

	for (const struct option *each = options; each->name; each++) {
		if (each->val > CHAR_MAX || !isalpha(each->val))
			continue;
		*end++ = each->val;
		if (each->has_arg == required_argument)
			*end++ = ':';
	}
	*end = '\0';
	option = getopt_long(argc, argv, letters, options, NULL);
	if (option == '?')
		usage_error("see '%s --help'", argv[0]);
	if (option == 'h') {
		fputs(help, stdout);
		exit(fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	return option;
}

size_t parse_choice(const char *option, char *text, const char *const *choices, size_t count)
{
	text = trim(text);
	for (size_t i = 0; i < count; i++) {
		size_t length = strlen(choices[i]);

		if (!strncasecmp(text, choices[i], length) &&
		    (!text[length] || !strcasecmp(text + length, "s")))
			return i;
	}
	fprintf(stderr, "kprof: bad %s '%s'; choose from", option, text);
	for (size_t i = 0; i < count; i++)
		fprintf(stderr, " %s%s", choices[i], i + 1 < count ? "," : "\n");
	exit(EXIT_USAGE);
}

double parse_percent(const char *option, char *text)
{
	char *end;
	double percent = strtod(text, &end);
	const char *rest = trim(end);

	if (end == text || (*rest && strcmp(rest, "%")) || !(percent >= 0 && percent <= 100))
		usage_error("bad %s '%s'; give a percentage from 0 to 100, such as 0.5", option,
			    text);
	return percent;
}

size_t parse_count(const char *option, char *text)
{
	char *end;
	long count = strtol(text, &end, 10);

	if (end == text || *trim(end) || count < 0)
		usage_error("bad %s '%s'; give a whole number", option, text);
	return count;
}

uint64_t parse_time(const char *option, char *text)
{
	static const struct {
		const char *suffix;
		double ns;
	} units[] = {
		{ "", 1e9 },   { "ns", 1 },	{ "us", 1e3 },	 { "ms", 1e6 },	   { "s", 1e9 },
		{ "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 }, { "d", 86400e9 },
	};
	char *suffix;
	double number = strtod(text, &suffix);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		double ns = number * units[i].ns;

		if (!strcasecmp(trim(suffix), units[i].suffix) && ns >= TIME_LEAST_NS &&
		    ns <= TIME_MOST_NS)
			return ns + 0.5;
	}
	usage_error("bad %s '%s'; give 1ms to 366d, such as 500ms or 10s", option, text);
}

void check_interval(uint64_t ns)
{
	if (ns < LEAST_INTERVAL_NS)
		usage_error("so short an interval would mostly show kprof; give 100ms or more");
}

const struct format *parse_format(const char *name, const char *path, bool is_recording)
{
	const struct format *format;

	if (!*path)
		usage_error("the output's name is empty; give a file, or - for standard output");
	if (is_recording && !name && !strchr(basename(path), '.'))
		name = "kprof";
	format = format_find(name, path);
	if (!format)
		exit(EXIT_USAGE);
	if ((format->write == output_recording || format->write == output_pprof) &&
	    !strcmp(path, "-") && isatty(STDOUT_FILENO))
		usage_error("the %s format is binary; name a file with -o", format->name);
	return format;
}
