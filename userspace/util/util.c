// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

static void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return allocated(reallocarray(old, count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

static __printf(1, 0) char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void append(char **text, const char *format, ...)
{
	char *head = *text, *tail;
	va_list args;

	va_start(args, format);
	tail = xvasprintf(format, args);
	va_end(args);
	*text = xasprintf("%s%s", head, tail);
	free(head);
	free(tail);
}

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

bool has_suffix(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && !strcasecmp(text + length - tail, suffix);
}
