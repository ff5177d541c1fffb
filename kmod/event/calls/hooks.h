/* SPDX-License-Identifier: GPL-2.0-only */
/* What instrumented functions, and scopes with a constant name, call. */
#ifndef KPROF_EVENT_CALLS_HOOKS_H
#define KPROF_EVENT_CALLS_HOOKS_H

#include "listeners.h"

/* As the exported hooks, but for listeners of one's own. */
void kprof_trial_enter(void *function, struct kprof_listeners *listeners);
void kprof_trial_exit(void *function, struct kprof_listeners *listeners);

/* The compiler calls these. */
void __cyg_profile_func_enter(void *function, void *site);
void __cyg_profile_func_exit(void *function, void *site);

#endif
