/* SPDX-License-Identifier: GPL-2.0-only */
/* Moments, in nanoseconds since 1970, as people type and read them. */
#ifndef KPROF_MOMENT_H
#define KPROF_MOMENT_H

#include "util/util.h"

#define NSEC_PER_MINUTE (60 * NSEC_PER_SEC)
#define NSEC_PER_HOUR (60 * NSEC_PER_MINUTE)
#define NSEC_PER_DAY (24 * NSEC_PER_HOUR)

uint64_t moment_now(void);

/* What fills in the parts that a text leaves out. */
struct moment_context {
	uint64_t now; /* a time of day alone is the last such up to this */
	uint64_t after; /* if not 0, it is the first after this instead, and +5m counts from here */
	bool keeps_time_of_day; /* a day alone has that of @now, not midnight */
};

/* Reads 03:10, yesterday 3:10pm, 2027-01-02T03:10Z, -1h, 1h ago and the like. 0 if it cannot. */
uint64_t moment_parse(const char *text, const struct moment_context *context);

/* "2027-01-02 03:10:00 to 03:15:00 CET", in local time. The caller frees it. */
char *moment_format_span(uint64_t begin, uint64_t end);

#endif
