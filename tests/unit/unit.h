/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_UNIT_H
#define KPROF_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#undef fail

#include "profile/profile.h"

#define TEST(name) static void name(void **state __always_unused)

static inline double normal(void)
{
	return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
}

/* Returns a frame in the function "m.f<number>". */
static inline uint32_t add_frame(struct profile *profile, unsigned int number, uint32_t offset)
{
	struct module module = { .name = strings_add(&profile->strings, "m") };
	struct symbol symbol = {
		.module_name = module.name,
		.name = strings_take(&profile->strings, xasprintf("f%u", number)),
	};
	struct function function = {
		.module = table_intern(&profile->modules.table, &module),
		.symbol = table_intern(&profile->symbols.table, &symbol),
	};
	struct frame frame = { table_intern(&profile->functions.table, &function), offset };

	return table_intern(&profile->frames.table, &frame);
}

#endif
