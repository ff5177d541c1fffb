// SPDX-License-Identifier: GPL-2.0-only
#include "probes.h"

static __attribute__((__used__, __section__(".text.unlikely"))) void twin(void)
{
	probe_unlikely();
	probe_end();
}
