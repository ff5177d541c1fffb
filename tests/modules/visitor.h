/* SPDX-License-Identifier: GPL-2.0-only */
/* A module that is busy only while it loads and unloads. Its includer names the functions. */
#include <linux/module.h>

#include "spin.h"

#define EXPAND(macro, name) macro(name)

static unsigned int init_ms, core_ms, exit_ms;
static bool fail;
module_param(init_ms, uint, 0);
module_param(core_ms, uint, 0);
module_param(exit_ms, uint, 0);
module_param(fail, bool, 0);

static known void VISITOR_CORE(unsigned int milliseconds)
{
	spin_us(milliseconds * 1000ULL);
}

static known int __init VISITOR_INIT(void)
{
	spin_us(init_ms * 1000ULL);
	VISITOR_CORE(core_ms);
	return fail ? -EIO : 0;
}

static known void __exit VISITOR_EXIT(void)
{
	spin_us(exit_ms * 1000ULL);
}

EXPAND(known_init, VISITOR_INIT);
EXPAND(known_exit, VISITOR_EXIT);
MODULE_DESCRIPTION("Comes and goes during a profile");
MODULE_LICENSE("GPL");
