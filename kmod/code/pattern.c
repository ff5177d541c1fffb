// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kernel.h>
#include <linux/string.h>

#include "pattern.h"

static bool is_clone_suffix(const char *text)
{
	return strstarts(text, "isra") || strstarts(text, "constprop") ||
	       strstarts(text, "part.") || !strcmp(text, "cold") || strstarts(text, "llvm.");
}

static void split_off_module(struct kprof_pattern *pattern)
{
	char *function = pattern->function, *tag = strstr(function, " [");
	char *mark = strchr(function, ':') ?: strchr(function, '.');

	if (tag && tag[strlen(tag) - 1] == ']') {
		tag[strlen(tag) - 1] = '\0';
		strscpy(pattern->module, tag + 2, sizeof(pattern->module));
		*tag = '\0';
	} else if (mark && (*mark == ':' || !is_clone_suffix(mark + 1))) {
		*mark = '\0';
		strscpy(pattern->module, function, sizeof(pattern->module));
		memmove(function, mark + 1, strlen(mark + 1) + 1);
	}
	/* As with modprobe. */
	if (!strchr(pattern->module, '['))
		strreplace(pattern->module, '-', '_');
}

/* Returns false if the text is empty or too long. */
bool kprof_pattern_parse(struct kprof_pattern *pattern, const char *text, size_t length)
{
	char *number;

	if (!length || length >= KPROF_PATTERN_MAX)
		return false;
	strscpy(pattern->whole, text, length + 1);
	strscpy(pattern->function, text, length + 1);
	pattern->module[0] = '\0';
	split_off_module(pattern);
	number = strrchr(pattern->function, '#');
	pattern->number = 0;
	if (number && !kstrtou32(number + 1, 10, &pattern->number))
		*number = '\0';
	return true;
}

/* A compiler's clone goes by its source name too. */
static bool names_function(const char *glob, const char *function)
{
	const char *dot = strchr(function, '.');
	char source[128];

	if (kprof_glob_match(glob, function))
		return true;
	if (!dot || dot - function >= sizeof(source))
		return false;
	strscpy(source, function, dot - function + 1);
	return kprof_glob_match(glob, source);
}

bool kprof_pattern_matches(const struct kprof_pattern *pattern, const char *module,
			   const char *function, u32 ordinal)
{
	if (!strcmp(pattern->whole, function))
		return true;
	return (!pattern->number || pattern->number == ordinal + 1) &&
	       (!pattern->module[0] || kprof_glob_match(pattern->module, module)) &&
	       names_function(pattern->function, function);
}
