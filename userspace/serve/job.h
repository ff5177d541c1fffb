/* SPDX-License-Identifier: GPL-2.0-only */
/* A process that takes one profile. Killing it frees its instance, and its memory goes with it. */
#ifndef KPROF_JOB_H
#define KPROF_JOB_H

#include <sys/types.h>

#include "serve/metrics.h"
#include "serve/order.h"

/*
 * Returns its pid, or -1. It writes pprof's format to @body, or else its messages, and its exit
 * status is an enum outcome.
 */
pid_t job_start(const struct order *order, int body, struct losses *losses);

#endif
