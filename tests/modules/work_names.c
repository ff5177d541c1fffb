// SPDX-License-Identifier: GPL-2.0-only
#include "work.h"

static known __used __section(".text.first") void before_seventy(void)
{
	spin_us(1);
}

static known __section(".text.first") void section_70(void)
{
	spin_us(700);
}

static known __section(".text.second") void section_30(void)
{
	spin_us(300);
}

static known __used __section(".text.second") void after_thirty(void)
{
	spin_us(1);
}

void work_sections(ktime_t end, unsigned int unused)
{
	while (ktime_get() < end) {
		section_70();
		section_30();
	}
}

/* This file is linked before work_twin.c. */
static known void twin(void)
{
	spin_us(750);
}

void work_twins(ktime_t end, unsigned int unused)
{
	while (ktime_get() < end) {
		twin();
		other_twin();
	}
}

void work_straddle(ktime_t end, unsigned int unused)
{
	while (ktime_get() < end)
		straddle_hot(10000);
}
