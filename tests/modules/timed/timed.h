/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TIMED_H
#define TIMED_H

#include "spin.h"

/* On the counted clock, and to within 64 ns. */
#define spin_exactly_us(us) spin_rounds((us)*1000 / 64)

/* Or an interrupt's time would count too. */
#define undisturbed(statements)      \
	do {                         \
		local_irq_disable(); \
		statements;          \
		local_irq_enable();  \
	} while (0)

void run_scopes(ktime_t end, unsigned int count);
void run_odd_scopes(ktime_t end, unsigned int unused);
void run_unbalanced(ktime_t end, unsigned int count);
void run_empty_scopes(ktime_t end, unsigned int count);
void run_no_scopes(ktime_t end, unsigned int count);
void run_paused_scope(ktime_t end, unsigned int unused);
void run_gated(ktime_t end, unsigned int caller_only);
void other_twin(void);

#endif
