/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a piece of work as the kernel would: on several CPUs, and interrupted by itself. */
#ifndef KPROF_CONTEXTS_H
#define KPROF_CONTEXTS_H

#define LEVELS 3 /* a task, an interrupt, an NMI */

/* 0 in a task. */
extern __thread unsigned int level;

/* A number below @end, from this CPU's seeded sequence. */
unsigned int draw(unsigned int end);

/*
 * Calls @step @count times on each of @cpus threads, and more often from within itself, just
 * before atomic operations. With one CPU, a seed repeats exactly.
 */
void run_steps(void (*step)(void), unsigned int count, unsigned int cpus, unsigned int seed);

#endif
