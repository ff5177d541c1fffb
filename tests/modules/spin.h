/* SPDX-License-Identifier: GPL-2.0-only */
/* Burns time inside the calling function. */
#ifndef SPIN_H
#define SPIN_H

#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/sched.h>

/* Keeps a function whole, and under its own name. */
#if __has_attribute(__noipa__)
#define known noinline __attribute__((__noipa__))
#else
#define known noinline __used
#endif

#define untimed __attribute__((__no_instrument_function__))

/* clang renames the function that it is given for module_init() or module_exit(). */
#ifdef __clang__
#define known_init(function)              \
	static int __init call_init(void) \
	{                                 \
		return function();        \
	}                                 \
	module_init(call_init)
#define known_exit(function)               \
	static void __exit call_exit(void) \
	{                                  \
		function();                \
	}                                  \
	module_exit(call_exit)
#else
#define known_init module_init
#define known_exit module_exit
#endif

struct work {
	const char *name;
	void (*run)(ktime_t end, unsigned int argument);
};

/* On the counted clock, each round takes 64 ns. Emulators run no-ops fast. */
static __always_inline untimed void spin_rounds(unsigned long rounds)
{
#if defined(CONFIG_ARM64) || defined(CONFIG_ARM)
	asm volatile("1: .rept 62; nop; .endr; subs %0, %0, #1; bne 1b" : "+r"(rounds) : : "cc");
#else
	asm volatile("1: .rept 62; nop; .endr; dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#endif
}

static __always_inline untimed void spin_until(ktime_t end)
{
	s64 left;

	/* ktime_get() is slow under lockdep. */
	while ((left = end - ktime_get_mono_fast_ns()) > 0)
		spin_rounds((u32)min_t(s64, left, 50 * NSEC_PER_USEC) / 64 + 1);
}

static __always_inline untimed void spin_us(u64 us)
{
	spin_until(ktime_get() + us * NSEC_PER_USEC);
}

#endif
