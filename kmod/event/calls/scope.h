/* SPDX-License-Identifier: GPL-2.0-only */
/* Scopes by name: those whose name is formatted, that end out of order, or that change tasks. */
#ifndef KPROF_EVENT_CALLS_SCOPE_H
#define KPROF_EVENT_CALLS_SCOPE_H

#include <kprof/scope.h>

#include "timing.h"

void kprof_scope_end(struct kprof_timing *timing, struct kprof_shadow *shadow, const char *name,
		     enum kprof_ending ending, char *saved);

#endif
