// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "live/settings.h"

static bool is_name(const char *name)
{
	const char *at = name;

	while (isalnum((unsigned char)*at) || *at == '_')
		at++;
	return at > name && !*at;
}

/* Nothing else can end a quotation. A final comma would draw the next option into the value. */
static bool can_be_quoted(const char *value)
{
	for (const char *at = value; *at; at++)
		if (*at == '"' || iscntrl((unsigned char)*at))
			return false;
	return !has_suffix(value, ",");
}

static int refuse(const char *what, const char *text, const char *remedy)
{
	char *shown = escape(text, "");

	warnx("bad %s '%s'; %s", what, shown, remedy);
	free(shown);
	return -1;
}

int settings_add(struct settings *settings, const char *name, const char *value)
{
	if (!is_name(name))
		return refuse("option", name, "give one NAME or NAME=VALUE with each -O");
	if (value && !can_be_quoted(value))
		return refuse(name, value,
			      "leave out double quotes, control characters and a final comma");
	settings->at = xreallocarray(settings->at, settings->count + 1, sizeof(*settings->at));
	settings->at[settings->count++] = (struct setting){ xstrdup(name),
							    value ? xstrdup(value) : NULL };
	return 0;
}

void settings_add_number(struct settings *settings, const char *name, uint64_t number,
			 const char *unit)
{
	char *value = xasprintf("%" PRIu64 "%s", number, unit);

	settings_add(settings, name, value);
	free(value);
}

const char *settings_find(const struct settings *settings, const char *name)
{
	for (size_t i = 0; i < settings->count; i++)
		if (!strcasecmp(settings->at[i].name, name))
			return settings->at[i].value ?: "on";
	return NULL;
}

char *settings_command(const struct settings *settings)
{
	char *command = xstrdup("start");

	for (size_t i = 0; i < settings->count; i++) {
		append(&command, " %s", settings->at[i].name);
		if (settings->at[i].value)
			append(&command, "=\"%s\"", settings->at[i].value);
	}
	return command;
}

void settings_free(struct settings *settings)
{
	for (size_t i = 0; i < settings->count; i++) {
		free(settings->at[i].name);
		free(settings->at[i].value);
	}
	free(settings->at);
}
