/* SPDX-License-Identifier: GPL-2.0-only */
/* Names as users type them. */
#ifndef KPROF_MATCH_H
#define KPROF_MATCH_H

#include "profile/profile.h"

/* The text itself or a glob. With @loose, letter case makes no difference. */
bool match_name(const char *pattern, const char *name, bool loose);

/* As modprobe takes them: '-' and '_' are the same, and ".ko" may follow. */
bool match_module(const char *pattern, const char *name);

/*
 * Sets wanted[symbol] for the functions that @pattern names, and returns whether there is one.
 * It takes fn, fn#2, mod.fn, mod:fn and fn [mod], with globs. A compiler's clone such as fn.isra.0
 * answers to fn. Letter case counts only if something matches with it.
 */
bool match_functions(const struct profile *profile, const char *pattern, bool *wanted);

/* Tells the user that @pattern matched nothing, and what comes close. Returns -1. */
int suggest_functions(const struct profile *profile, const char *pattern);

#endif
