/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_UTIL_H
#define KPROF_UTIL_H

#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>
#include <time.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1U << (n))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define EXIT_SIGNAL(number) (128 + (number)) /* as a shell reports it */
#define GZIP_WINDOW_BITS (15 + 16) /* asks zlib for a gzip wrapper */
#define NSEC_PER_MSEC 1000000
#define NSEC_PER_SEC 1000000000ULL
#define __printf(string, first) __attribute__((__format__(printf, string, first)))
#define __always_unused __attribute__((__unused__))

/* Tells the user what went wrong; its value is -1. */
#define fail(...) (warnx(__VA_ARGS__), -1)

static inline uint64_t add_capped(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

/* These end the program when memory runs out. */
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);
char *xstrdup(const char *text);
__printf(1, 2) char *xasprintf(const char *format, ...);
__printf(2, 3) void append(char **text, const char *format, ...); /* to an allocated one */

uint64_t clock_ns(clockid_t clock);

/* Removes blanks from both ends, in place. */
char *trim(char *text);

/* Ignores letter case. */
bool has_suffix(const char *text, const char *suffix);

/*
 * Makes an untrusted name safe to show: control characters, broken UTF-8, the backslash and the
 * characters in @also become \xNN. The caller frees the result.
 */
char *escape(const char *name, const char *also);

#endif
