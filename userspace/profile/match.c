// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/match.h"

#define SUGGESTIONS_MAX 5

struct pattern {
	char *storage;
	const char *module; /* NULL for any */
	const char *name;
	long ordinal; /* negative for any */
};

bool match_name(const char *pattern, const char *name, bool loose)
{
	if (loose)
		return !strcasecmp(pattern, name) || !fnmatch(pattern, name, FNM_CASEFOLD);
	return !strcmp(pattern, name) || !fnmatch(pattern, name, 0);
}

static char *plain_module_name(const char *name)
{
	char *plain = xstrdup(name);

	if (has_suffix(plain, ".ko"))
		*strrchr(plain, '.') = '\0';
	for (char *dash = plain; (dash = strchr(dash, '-'));)
		*dash = '_';
	return plain;
}

bool match_module(const char *pattern, const char *name)
{
	char *plain_pattern = plain_module_name(pattern), *plain_name = plain_module_name(name);
	bool matches = match_name(pattern, name, true) ||
		       match_name(plain_pattern, plain_name, true);

	free(plain_pattern);
	free(plain_name);
	return *name && matches;
}

/* Takes @text apart, with the module ending at the first @separator. */
static struct pattern parse_pattern(const char *text, char separator)
{
	struct pattern pattern = { .storage = xstrdup(text), .ordinal = -1 };
	char *name = trim(pattern.storage), *mark = strstr(name, " [");

	if (mark && has_suffix(name, "]")) {
		*strrchr(name, ']') = '\0';
		*mark = '\0';
		pattern.module = trim(mark + 2);
	} else if (separator && strchr(name, separator)) {
		pattern.module = trim(strsep(&name, (char[]){ separator, '\0' }));
	}
	/* As pasted from a stack trace or from prose. */
	mark = strstr(name, "+0x") ?: strstr(name, "()");
	if (mark)
		*mark = '\0';
	mark = strrchr(name, '#');
	if (mark && atol(mark + 1) > 0) {
		pattern.ordinal = atol(mark + 1) - 1;
		*mark = '\0';
	}
	pattern.name = trim(name);
	return pattern;
}

static bool match_symbol(const struct profile *profile, const struct symbol *symbol,
			 const struct pattern *pattern, bool loose)
{
	const char *name = profile_string(profile, symbol->name);
	size_t length = strlen(pattern->name);
	bool is_clone = !(loose ? strncasecmp : strncmp)(name, pattern->name, length) &&
			name[length] == '.';

	if (pattern->ordinal >= 0 && (unsigned long)pattern->ordinal != symbol->ordinal)
		return false;
	if (!is_clone && !match_name(pattern->name, name, loose))
		return false;
	return !pattern->module ||
	       match_module(pattern->module, profile_string(profile, symbol->module_name));
}

static bool match_symbols(const struct profile *profile, const char *text, char separator,
			  bool loose, bool *wanted)
{
	struct pattern pattern = parse_pattern(text, separator);
	bool found = false;

	for (uint32_t i = 1; i < profile->symbols.end; i++) {
		if (match_symbol(profile, &profile->symbols.at[i], &pattern, loose)) {
			wanted[i] = true;
			found = true;
		}
	}
	free(pattern.storage);
	return found;
}

bool match_functions(const struct profile *profile, const char *pattern, bool *wanted)
{
	/* A dot may be part of the name, as in fn.cold, so the whole text is tried first. */
	static const char separators[] = { '\0', ':', '.' };

	for (int loose = 0; loose <= 1; loose++)
		for (size_t i = 0; i < sizeof(separators); i++)
			if (match_symbols(profile, pattern, separators[i], loose, wanted))
				return true;
	return false;
}

int suggest_functions(const struct profile *profile, const char *text)
{
	struct pattern pattern = parse_pattern(text, strchr(text, ':') ? ':' : '.');
	int shown = 0;

	warnx("no function '%s' in the recording; 'kprof report' lists them", text);
	for (uint32_t i = 1; i < profile->symbols.end && shown < SUGGESTIONS_MAX; i++) {
		const char *candidate = profile_string(profile, profile->symbols.at[i].name);
		char *name;

		if (!strcasestr(candidate, pattern.name) && !strcasestr(pattern.name, candidate))
			continue;
		name = profile_symbol_name(profile, i);
		fprintf(stderr, "%s  %s\n", shown++ ? "" : "Similar names:\n", name);
		free(name);
	}
	free(pattern.storage);
	return -1;
}
