// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cmd/cmd.h"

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
