/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks that instrumented modules call. */
#ifndef KPROF_EVENT_CALLS_SCOPE_H
#define KPROF_EVENT_CALLS_SCOPE_H

#include "timing.h"

void kprof_scopes_attach(struct kprof_timing *timing);
void kprof_scopes_detach(struct kprof_timing *timing);

/* As the exported hooks, but for a list of one's own. */
void kprof_trial_enter(void *function, struct list_head *timings);
void kprof_trial_exit(void *function, struct list_head *timings);

/* The compiler calls these. */
void __cyg_profile_func_enter(void *function, void *site);
void __cyg_profile_func_exit(void *function, void *site);

#endif
