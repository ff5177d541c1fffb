// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/math64.h>
#include <linux/overflow.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "numbers.h"

const struct kprof_unit kprof_counts[] = { { "", 1 }, {} };

const struct kprof_unit kprof_rates[] = {
	{ "", 1 }, { "Hz", 1 }, { "k", 1000 }, { "kHz", 1000 }, {}
};

const struct kprof_unit kprof_sizes[] = {
	{ "", 1 },
	{ "K", SZ_1K },
	{ "KB", SZ_1K },
	{ "KiB", SZ_1K },
	{ "M", SZ_1M },
	{ "MB", SZ_1M },
	{ "MiB", SZ_1M },
	{ "G", SZ_1G },
	{ "GB", SZ_1G },
	{ "GiB", SZ_1G },
	{},
};

const struct kprof_unit kprof_times[] = {
	{ "", NSEC_PER_SEC },
	{ "ns", 1 },
	{ "us", NSEC_PER_USEC },
	{ "ms", NSEC_PER_MSEC },
	{ "s", NSEC_PER_SEC },
	{ "m", 60ULL * NSEC_PER_SEC },
	{ "min", 60ULL * NSEC_PER_SEC },
	{ "h", 3600ULL * NSEC_PER_SEC },
	{ "d", 86400ULL * NSEC_PER_SEC },
	{},
};

/* Returns -EINVAL for what is not such a number, and -ERANGE if it does not fit in 64 bits. */
int kprof_parse_number(const char *text, const struct kprof_unit *units, u64 *number)
{
	const char *point = NULL, *at;
	u64 digits = 0, divisor = 1;

	for (at = text; isdigit(*at) || (*at == '.' && !point); at++) {
		if (*at == '.')
			point = at;
		else if (check_mul_overflow(digits, 10ULL, &digits) ||
			 check_add_overflow(digits, (u64)(*at - '0'), &digits) ||
			 (point && check_mul_overflow(divisor, 10ULL, &divisor)))
			return -ERANGE;
	}
	while (units->suffix && strcasecmp(at, units->suffix))
		units++;
	/* Without a scale, 1.000 may well mean a thousand. */
	if (at - text == !!point || !units->suffix || (point && units->scale == 1))
		return -EINVAL;
	if (check_mul_overflow(digits, units->scale, &digits))
		return -ERANGE;
	*number = div64_u64(digits, divisor);
	return 0;
}
