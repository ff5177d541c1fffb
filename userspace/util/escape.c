// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "util/util.h"

static const struct {
	uint32_t first, last;
} unprintable[] = {
	{ 0x80, 0xa0 }, /* terminal controls, and a blank that only some readers split at */
	{ 0x61c, 0x61c }, /* this and the next three turn text round or break the line */
	{ 0x200b, 0x200f },	  { 0x2028, 0x202e },
	{ 0x2060, 0x206f },	  { 0xd800, 0xdfff }, /* surrogates */
	{ 0xfeff, 0xfeff }, /* byte order mark */
	{ 0xfffe, 0xffff }, /* not allowed in XML */
	{ 0x110000, UINT32_MAX },
};

/* The length of the printable character at @text, or 0. The locale has no say in this. */
static size_t printable_length(const unsigned char *text)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	size_t length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
	uint32_t code = *text & (0x7f >> length);

	if (*text < 0xc0 || *text >= 0xf8)
		return *text >= ' ' && *text <= '~' && *text != '\\';
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	for (size_t i = 0; i < ARRAY_SIZE(unprintable); i++)
		if (code >= unprintable[i].first && code <= unprintable[i].last)
			return 0;
	return code >= least[length] ? length : 0;
}

char *escape(const char *name, const char *also)
{
	const char *plain = name;
	char *escaped, *end;

	/* Nearly every name is like this. */
	while (*plain >= ' ' && *plain <= '~' && *plain != '\\')
		plain++;
	if (!*plain && !strpbrk(name, also))
		return xstrdup(name);

	escaped = xcalloc(strlen(name) + 1, strlen("\\xNN"));
	end = escaped;
	while (*name) {
		size_t length = printable_length((const unsigned char *)name);

		if (length && !strchr(also, *name)) {
			end = mempcpy(end, name, length);
			name += length;
		} else {
			end += sprintf(end, "\\x%02x", (unsigned char)*name++);
		}
	}
	return xreallocarray(escaped, end - escaped + 1, 1);
}
