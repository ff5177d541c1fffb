/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of the module's start command. It checks their meaning; this keeps each one word. */
#ifndef KPROF_SETTINGS_H
#define KPROF_SETTINGS_H

#include "util/util.h"

/* All zeroes is an empty list. */
struct settings {
	struct setting {
		char *name, *value;
	} * at;
	size_t count;
};

/* @value is NULL for a flag. Returns 0, or -1 after a message. */
int settings_add(struct settings *settings, const char *name, const char *value);
void settings_add_number(struct settings *settings, const char *name, uint64_t number,
			 const char *unit);

/* NULL if it is not there. */
const char *settings_find(const struct settings *settings, const char *name);

/* The start command. The caller frees it. */
char *settings_command(const struct settings *settings);

void settings_free(struct settings *settings);

#endif
