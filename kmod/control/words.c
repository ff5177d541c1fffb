// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/string.h>

#include "words.h"

/* Returns 1 and a command that is not empty, or 0 at the end. '#' begins a comment line. */
int kprof_next_command(char **text, char **command, struct kprof_reply *reply)
{
	char *at = *text;
	bool quoted = false;

	for (;;) {
		at += strspn(at, " \t\v\f\r\n;");
		if (*at != '#')
			break;
		at += strcspn(at, "\r\n");
	}
	if (!*at)
		return 0;
	for (*command = at; *at && *at != '\n' && *at != '\r' && (quoted || *at != ';'); at++) {
		if (iscntrl(*at) && isascii(*at) && !isspace(*at))
			return kprof_refuse(
				reply, -EINVAL,
				"control character 0x%02x in a command; write plain text", *at);
		quoted ^= *at == '"';
	}
	if (quoted)
		return kprof_refuse(reply, -EINVAL, "a quotation is not closed; add a '\"'");
	*text = at + !!*at;
	*at = '\0';
	return 1;
}

static bool is_blank(char c)
{
	return isascii(c) && isspace(c);
}

static char *skip_blanks(char *at)
{
	while (is_blank(*at))
		at++;
	return at;
}

/* Blanks end a value, except inside quotes, beside a comma, between numbers, and in "fn [mod]". */
static char *take_value(char *at)
{
	char *start = at, *out = at;
	bool quoted = false, is_numbers = true;

	while (*at) {
		if (*at == '"') {
			quoted = !quoted;
			at++;
		} else if (quoted || !is_blank(*at)) {
			is_numbers &= isdigit(*at) || *at == ',' || *at == '-';
			*out++ = *at++;
		} else {
			bool after_comma = at > start && at[-1] == ',';

			at = skip_blanks(at);
			if (*at == '[')
				*out++ = ' ';
			else if (is_numbers && isdigit(*at) && out > start && isdigit(out[-1]))
				*out++ = ',';
			else if (*at != ',' && !after_comma)
				break;
		}
	}
	*out = '\0';
	return at;
}

bool kprof_next_word(char **command, struct kprof_word *word)
{
	char *end = skip_blanks(*command), *rest;

	if (!*end)
		return false;
	*word = (struct kprof_word){ end };
	while (*end && *end != '=' && !is_blank(*end))
		end++;
	rest = skip_blanks(end);
	if (*rest == '=') {
		word->value = skip_blanks(rest + 1);
		word->loose = word->value != rest + 1;
		rest = take_value(word->value);
	}
	*end = '\0';
	*command = rest;
	return true;
}
