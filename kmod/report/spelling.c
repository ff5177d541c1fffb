// SPDX-License-Identifier: GPL-2.0-only
/* The ways in which people type a function: fn, mod.fn, mod:fn and fn [mod], each with fn#2. */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "spelling.h"

/* These return what follows the match, or NULL. */

static const char *skip_module(const char *typed, const char *module)
{
	/* As with modprobe, '-' and '_' are the same. */
	for (; *module; typed++, module++)
		if (*typed != *module && !(*typed == '-' && *module == '_'))
			return NULL;
	return typed;
}

static const char *skip_function(const char *typed, const char *function, u32 ordinal)
{
	size_t length = strlen(function);
	char *end;

	if (strncmp(typed, function, length)) {
		/* A compiler's clone goes by its source name too. */
		length = strcspn(function, ".");
		if (strncmp(typed, function, length))
			return NULL;
	}
	if (typed[length] != '#')
		return typed + length;
	return simple_strtoul(typed + length + 1, &end, 10) == ordinal + 1 ? end : NULL;
}

/* Without #N, all functions of the name match. */
bool kprof_spells_function(const char *typed, const char *module, const char *function, u32 ordinal)
{
	const char *rest = module[0] ? skip_module(typed, module) : NULL;

	if (rest && (*rest == '.' || *rest == ':')) {
		rest = skip_function(rest + 1, function, ordinal);
		if (rest && !*rest)
			return true;
	}
	rest = skip_function(typed, function, ordinal);
	if (!rest || !*rest)
		return rest;
	rest = skip_spaces(rest);
	rest = *rest == '[' ? skip_module(rest + 1, module) : NULL;
	return rest && !strcmp(rest, "]");
}
