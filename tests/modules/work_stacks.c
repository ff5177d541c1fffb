// SPDX-License-Identifier: GPL-2.0-only
#include "work.h"

static known void deep_bottom(ktime_t end)
{
	spin_until(end);
}

static known void deep_step(ktime_t end, unsigned int depth)
{
	if (depth > 1)
		deep_step(end, depth - 1);
	else
		deep_bottom(end);
}

void work_deep(ktime_t end, unsigned int depth)
{
	deep_step(end, depth);
}

void work_leaf(ktime_t end, unsigned int unused)
{
	while (ktime_get() < end)
		straddle_hot(10000);
}

static void path_left(u32 path);
static void path_right(u32 path);

static known void path_end(void)
{
	spin_rounds(300);
}

/* The bits of @path below its highest one choose the turns. */
static __always_inline void follow(u32 path)
{
	if (path == 1)
		path_end();
	else if (path & 1)
		path_left(path / 2);
	else
		path_right(path / 2);
}

static known void path_left(u32 path)
{
	follow(path);
}

static known void path_right(u32 path)
{
	follow(path);
}

void work_paths(ktime_t end, unsigned int bits)
{
	static u32 next;

	while (ktime_get() < end)
		follow(BIT(bits) | next++ % BIT(bits));
}

static known void fixed_0(unsigned int rounds)
{
	spin_rounds(rounds);
}

/* Each keeps a value across its call, and so has a frame like that of real code. */
#define FIXED(level, below)                                  \
	static known void fixed_##level(unsigned int rounds) \
	{                                                    \
		fixed_##below(rounds);                       \
		asm volatile("" : : "r"(rounds));            \
	}

/* clang-format off */
FIXED(1, 0) FIXED(2, 1) FIXED(3, 2) FIXED(4, 3) FIXED(5, 4) FIXED(6, 5) FIXED(7, 6)
FIXED(8, 7) FIXED(9, 8) FIXED(10, 9) FIXED(11, 10) FIXED(12, 11) FIXED(13, 12) FIXED(14, 13)
	/* clang-format on */

	void work_fixed(ktime_t end, unsigned int rounds)
{
	fixed_14(rounds);
}
