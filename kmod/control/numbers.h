/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers as people type them: 250, 1.5s, 16M, 0.5%. */
#ifndef KPROF_CONTROL_NUMBERS_H
#define KPROF_CONTROL_NUMBERS_H

#include <linux/types.h>

/* Lists of these end with a NULL suffix. The empty suffix is for a bare number. */
struct kprof_unit {
	const char *suffix;
	u64 scale;
};

extern const struct kprof_unit kprof_counts[], kprof_rates[], kprof_sizes[], kprof_times[];

int kprof_parse_number(const char *text, const struct kprof_unit *units, u64 *number);

#endif
