/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef WORK_H
#define WORK_H

#include "spin.h"

/* Each runs until @end. The table in work.c says what the arguments are. */
void work_irqoff(ktime_t end, unsigned int section_us);
void work_softirq(ktime_t end, unsigned int percent);
void work_hardtimer(ktime_t end, unsigned int percent);
void work_device(ktime_t end, unsigned int busy_us);
void work_interrupts(ktime_t end, unsigned int count);
void work_sections(ktime_t end, unsigned int unused);
void work_twins(ktime_t end, unsigned int unused);
void work_straddle(ktime_t end, unsigned int unused);
void work_deep(ktime_t end, unsigned int depth);
void work_paths(ktime_t end, unsigned int bits);
void work_leaf(ktime_t end, unsigned int unused);
void work_fixed(ktime_t end, unsigned int rounds);
void work_sleep(ktime_t end, unsigned int unused);
void work_naps(ktime_t end, unsigned int us);
void work_await(ktime_t end, unsigned int unused);
void work_wake(ktime_t end, unsigned int unused);
void work_contend(ktime_t end, unsigned int kind);
void work_handoffs(ktime_t end, unsigned int count);
void work_allocate(ktime_t end, unsigned int rounds);
void work_release(ktime_t end, unsigned int unused);
void work_churn(ktime_t end, unsigned int count);

void other_twin(void);
void straddle_hot(unsigned long rounds);

#endif
