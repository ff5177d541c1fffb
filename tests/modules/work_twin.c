// SPDX-License-Identifier: GPL-2.0-only
#include "work.h"

static known void twin(void)
{
	spin_us(250);
}

void other_twin(void)
{
	twin();
}
