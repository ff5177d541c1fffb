/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions that the patterns of functions= pick. */
#ifndef KPROF_EVENT_CALLS_SELECTION_H
#define KPROF_EVENT_CALLS_SELECTION_H

#include "code/pattern.h"
#include "reply.h"
#include "store/profile.h"

#define KPROF_FUNCTIONS_MAX 8192
#define KPROF_PATTERNS_MAX 64

struct kprof_match {
	unsigned long address;
	const struct module *owner;
	bool is_init;
};

struct kprof_selection {
	struct kprof_choice {
		struct kprof_pattern pattern;
		bool excludes;
		bool module_seen;
		u32 found, timeable;
	} * choices;
	unsigned int choice_count;
	bool waits; /* for a module that is not loaded */

	struct kprof_match *matches; /* the core kernel's come first */
	unsigned int count, core_count;
	struct kprof_hook_facts *facts;
	struct kprof_hook_facts core_facts; /* as they were before any module was looked at */
	struct ftrace_ops *tester;
};

int kprof_selection_init(struct kprof_selection *selection, const char *patterns,
			 struct kprof_hook_facts *facts, struct kprof_reply *reply);
void kprof_selection_destroy(struct kprof_selection *selection);
int kprof_selection_find_in_modules(struct kprof_selection *selection, const struct module *only);
void kprof_selection_leave_out(struct kprof_selection *selection, const char *name);

#endif
