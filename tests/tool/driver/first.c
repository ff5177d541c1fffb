// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands in for a module and for a kernel. Each call to a probe_*() marks a place whose offset the
 * tests read from objdump, and whose line they read from here.
 */
#include "probes.h"

static inline __attribute__((__always_inline__)) void inner(void)
{
	probe_inlined();
	probe_end();
}

static inline __attribute__((__always_inline__)) void middle(void)
{
	inner();
	probe_end();
}

void work(void)
{
	probe_plain();
	middle();
	probe_end();
}

extern void work_alias(void) __attribute__((__alias__("work")));

/* It comes first in the file, but init text is last for ordinals. */
static __attribute__((__used__, __section__(".init.text"))) void twin(void)
{
	probe_init();
	probe_end();
}
