/* SPDX-License-Identifier: GPL-2.0-only */
/* A set of strings, numbered from 1 in order of arrival. Number 0 is the empty string. */
#ifndef KPROF_STRINGS_H
#define KPROF_STRINGS_H

#include "util/table.h"

struct strings {
	TABLE(const char *);
	struct string_entry *index;
};

void strings_init(struct strings *strings);
void strings_free(struct strings *strings);

/* These return the number of the text, and keep a copy that never moves if it is new. */
uint32_t strings_add(struct strings *strings, const char *text);
uint32_t strings_add_bytes(struct strings *strings, const void *bytes, size_t length);

/* The same, and frees @text. */
uint32_t strings_take(struct strings *strings, char *text);

#endif
