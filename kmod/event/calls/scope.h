/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks that instrumented modules call. */
#ifndef KPROF_EVENT_CALLS_SCOPE_H
#define KPROF_EVENT_CALLS_SCOPE_H

#include "timing.h"

void kprof_scopes_init(void);
void kprof_scopes_attach(struct kprof_timing *timing);
void kprof_scopes_detach(struct kprof_timing *timing);

/* Whom the hooks call. */
struct kprof_listeners {
	struct kprof_timing __rcu *quick; /* the only one, if it needs no test at each call */
	struct list_head all;
};

void kprof_listeners_add(struct kprof_listeners *listeners, struct kprof_timing *timing);

/* As the exported hooks, but for listeners of one's own. */
void kprof_trial_enter(void *function, struct kprof_listeners *listeners);
void kprof_trial_exit(void *function, struct kprof_listeners *listeners);

/* The compiler calls these. */
void __cyg_profile_func_enter(void *function, void *site);
void __cyg_profile_func_exit(void *function, void *site);

#endif
