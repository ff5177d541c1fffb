/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Named scopes and gating, for modules that include kprof.kbuild. Unless they are built with
 * KPROF=scopes or KPROF=functions, all of this compiles to nothing. Any context will do.
 */
#ifndef KPROF_SCOPE_H
#define KPROF_SCOPE_H

#include <linux/compiler.h>
#include <linux/jump_label.h>
#include <linux/types.h>

/* Longer names are cut. */
#define KPROF_SCOPE_NAME_MAX 63

DECLARE_STATIC_KEY_FALSE(kprof_timing_on);

enum kprof_ending {
	KPROF_END_NAMED,
	KPROF_END_UPTO,
	KPROF_END_LAST,
};

#define KPROF_SAVED_SIZE 256

void __kprof_begin(const char *constant, const char *module);
__printf(2, 3) void __kprof_beginf(const char *module, const char *format, ...);
void __kprof_end_constant(const char *constant);
void __kprof_end(const char *name, enum kprof_ending ending);
void __kprof_suspend(const char *name, char saved[KPROF_SAVED_SIZE]);
void __kprof_restore(const char saved[KPROF_SAVED_SIZE]);
void __kprof_pause(void);
void __kprof_resume(bool caller_only);
bool __kprof_enabled(void);

#ifdef KPROF_SCOPES
#define __kprof_built true
#define __kprof_on() static_branch_unlikely(&kprof_timing_on)
#else
#define __kprof_built false
#define __kprof_on() false
#endif

/* Scopes that have been set aside. */
struct kprof_saved {
	char names[__kprof_built ? KPROF_SAVED_SIZE : 0];
};

/* Arguments are evaluated only while something is timed. */
#define __kprof_if_on(call)       \
	do {                      \
		if (__kprof_on()) \
			call;     \
	} while (0)

#define kprof_beginf(...) __kprof_if_on(__kprof_beginf(KBUILD_MODNAME, __VA_ARGS__))

/* A string constant is known by its address. Any other name is copied. */
#define kprof_begin(name)                                                                \
	__kprof_if_on(__builtin_constant_p(name) ? __kprof_begin(name, KBUILD_MODNAME) : \
						   __kprof_beginf(KBUILD_MODNAME, "%s", name))

#define kprof_end(name)                                                         \
	__kprof_if_on(__builtin_constant_p(name) ? __kprof_end_constant(name) : \
						   __kprof_end(name, KPROF_END_NAMED))

#define kprof_end_upto(name) __kprof_if_on(__kprof_end(name, KPROF_END_UPTO))
#define kprof_end_last() __kprof_if_on(__kprof_end(NULL, KPROF_END_LAST))

static __always_inline void __kprof_leave_block(const char *const *name)
{
	__kprof_if_on(__kprof_end_constant(*name));
}

static __always_inline const char *__kprof_enter_block(const char *name, const char *module)
{
	__kprof_if_on(__kprof_begin(name, module));
	return name;
}

#define __kprof_block_variable const char *const __UNIQUE_ID(kprof) __cleanup(__kprof_leave_block)

/* Ends with its block. The name is a string literal. */
#define KPROF_SCOPE(name) __kprof_block_variable = __kprof_enter_block("" name, KBUILD_MODNAME)

#ifdef KPROF_SCOPES
static __always_inline void kprof_suspend(const char *name, struct kprof_saved *saved)
{
	saved->names[0] = '\0';
	__kprof_if_on(__kprof_suspend(name, saved->names));
}

#define kprof_restore(saved) __kprof_if_on(__kprof_restore((saved)->names))
#else
#define kprof_suspend(name, saved) ((void)sizeof(name), (void)sizeof((saved)->names))
#define kprof_restore(saved) ((void)sizeof((saved)->names))
#endif

/* These act on the profiles that were started with the option "gated". */

static __always_inline void kprof_pause(void)
{
	if (__kprof_built)
		__kprof_pause();
}

static __always_inline void kprof_resume(void)
{
	if (__kprof_built)
		__kprof_resume(false);
}

static __always_inline void kprof_resume_task(void)
{
	if (__kprof_built)
		__kprof_resume(true);
}

/* Whether one of them is counting the caller. */
static __always_inline bool kprof_enabled(void)
{
	return __kprof_built && __kprof_enabled();
}

#endif
