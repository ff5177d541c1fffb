/* SPDX-License-Identifier: GPL-2.0-only */
/* A function as people type it: fn, mod.fn, mod:fn or fn [mod], with globs, and with fn#2. */
#ifndef KPROF_CODE_PATTERN_H
#define KPROF_CODE_PATTERN_H

#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/module.h>

#define KPROF_PATTERN_MAX (KSYM_NAME_LEN + MODULE_NAME_LEN)

struct kprof_pattern {
	char whole[KPROF_PATTERN_MAX]; /* a '.' or ':' may also be part of a name */
	char module[MODULE_NAME_LEN]; /* empty if none is named */
	char function[KPROF_PATTERN_MAX];
	u32 number; /* after '#', or 0 for all functions of the name */
};

bool kprof_pattern_parse(struct kprof_pattern *pattern, const char *text, size_t length);
bool kprof_pattern_matches(const struct kprof_pattern *pattern, const char *module,
			   const char *function, u32 ordinal);

#define kprof_refuse_glob(reply) kprof_refuse_lack(reply, "a glob", "CONFIG_GLOB")

static inline bool kprof_glob_match(const char *glob, const char *text)
{
	return IS_ENABLED(CONFIG_GLOB) ? glob_match(glob, text) : !strcmp(glob, text);
}

#endif
