/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_REPORT_SPELLING_H
#define KPROF_REPORT_SPELLING_H

#include <linux/types.h>

bool kprof_spells_function(const char *typed, const char *module, const char *function,
			   u32 ordinal);

#endif
