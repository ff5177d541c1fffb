// SPDX-License-Identifier: GPL-2.0-only
/* How functions, tasks and contexts are spelled for people. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/profile.h"

/* What would split a folded frame, or let a name pass for a marker or a module's tag. */
#define FOLDED_SPECIAL ";["

/* The name without its module: fn#2 (inlined) file.c:12 */
static char *spell_function(const struct profile *profile, const struct symbol *symbol,
			    const char *special)
{
	char *name = escape(profile_string(profile, symbol->name), special);
	char ordinal[16] = "", line[16] = "", *file, *result;

	if (!symbol->ordinal && !symbol->inlined && !symbol->file)
		return name;
	file = escape(profile_string(profile, symbol->file), special);
	if (symbol->ordinal)
		snprintf(ordinal, sizeof(ordinal), "#%llu", symbol->ordinal + 1ULL);
	if (*file)
		snprintf(line, sizeof(line), ":%u", symbol->line);
	result = xasprintf("%s%s%s%s%s%s", name, ordinal, symbol->inlined ? " (inlined)" : "",
			   *file ? " " : "", file, line);
	free(name);
	free(file);
	return result;
}

/* Every function of a report comes through here, and printf() would double its cost. */
static char *qualify(const char *module, const char *name)
{
	char *result = xreallocarray(NULL, strlen(module) + strlen(name) + sizeof("."), 1);

	stpcpy(stpcpy(stpcpy(result, module), "."), name);
	return result;
}

static char *spell_symbol(const struct profile *profile, uint32_t number, bool folded)
{
	const struct symbol *symbol = &profile->symbols.at[number];
	const char *special = !folded ? "" : symbol->module_name ? FOLDED_SPECIAL : ";";
	char *module = escape(profile_string(profile, symbol->module_name), special);
	char *name = spell_function(profile, symbol, special), *result;

	if (!*module || (folded && (!strcmp(module, "vmlinux") || !strcmp(module, "bpf"))))
		result = xstrdup(name);
	else if (folded)
		result = xasprintf("%s [%s]", name, module);
	else
		result = qualify(module, name);
	free(module);
	free(name);
	return result;
}

char *profile_symbol_name(const struct profile *profile, uint32_t symbol)
{
	return spell_symbol(profile, symbol, false);
}

char *profile_function_name(const struct profile *profile, uint32_t symbol)
{
	return spell_function(profile, &profile->symbols.at[symbol], "");
}

char *profile_folded_name(const struct profile *profile, uint32_t symbol)
{
	return spell_symbol(profile, symbol, true);
}

char *profile_task_name(const struct profile *profile, uint32_t task)
{
	uint32_t comm = profile->tasks.at[task].comm;

	if (!comm)
		return xstrdup(task ? "[unnamed]" : "[other tasks]");
	return escape(profile_string(profile, comm), FOLDED_SPECIAL);
}

/* A real task of that name has a pid, unless it lives in another namespace. */
char *profile_waker_name(const struct profile *profile, uint32_t task)
{
	const char *comm = profile_string(profile, profile->tasks.at[task].comm);

	if (!profile->tasks.at[task].pid && !strcmp(comm, "[interrupt]"))
		return xstrdup(comm);
	return profile_task_name(profile, task);
}

const char *context_name(enum kprof_context context)
{
	static const char *const names[] = {
		[KPROF_CONTEXT_TASK] = "task",
		[KPROF_CONTEXT_SOFTIRQ] = "softirq",
		[KPROF_CONTEXT_HARDIRQ] = "hardirq",
	};

	return context && context < ARRAY_SIZE(names) ? names[context] : "[not kept]";
}
