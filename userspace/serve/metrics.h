/* SPDX-License-Identifier: GPL-2.0-only */
/* Counters for Prometheus, fed by a slow profile that runs while somebody asks for them. */
#ifndef KPROF_METRICS_H
#define KPROF_METRICS_H

#include <stdio.h>
#include <sys/types.h>

#include "live/instance.h"

#define LOSS_REASONS 5

struct losses {
	_Atomic uint64_t samples, lost[LOSS_REASONS];
};

void losses_add(struct losses *losses, const struct profile *profile);

#define CONTEXTS (KPROF_CONTEXT_HARDIRQ + 1)

struct metrics {
	uint32_t hz; /* 0 for no sampling */
	struct instance *instance; /* NULL while there is none */
	struct strings modules;

	TABLE(struct module_time { double seconds[CONTEXTS]; }) times; /* for each of those */
	double covered_seconds;
	uint64_t kernel_bytes;
	struct losses own;
	struct losses *of_jobs; /* in memory that is shared with them */
};

void metrics_init(struct metrics *metrics, uint32_t hz);

/* Adds what was sampled since the last time, and goes on sampling. Returns 0, or -1 after a message. */
int metrics_update(struct metrics *metrics);

/* Ends the sampling until the next update. */
void metrics_rest(struct metrics *metrics);

void metrics_print(FILE *out, const struct metrics *metrics, pid_t front, unsigned int jobs);

/* The lines that introduce a metric. Its name says whether it is a counter. */
void metric_heading(FILE *out, const char *name, const char *help);

#endif
