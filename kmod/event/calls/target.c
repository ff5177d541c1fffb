// SPDX-License-Identifier: GPL-2.0-only
/* Alone in its file, because only this one is built for ftrace. */
#include "probes.h"

noinline void kprof_probe_target(void)
{
	barrier();
}
