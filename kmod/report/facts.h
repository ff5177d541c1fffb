/* SPDX-License-Identifier: GPL-2.0-only */
/* What is known about a profile besides its rows: the status file, and a recording's facts. */
#ifndef KPROF_REPORT_FACTS_H
#define KPROF_REPORT_FACTS_H

#include "store/profile.h"

struct kprof_facts {
	bool empty; /* there is no profile */
	struct kprof_profile_spec spec;
	struct kprof_times times;
	u64 interval, stats[KPROF_STATS];
	struct kprof_hook_facts hooks;
	size_t memory_bytes, shared_bytes;
};

/* A fact is a text if @text is set, else a number. */
typedef void kprof_fact_fn(void *data, const char *key, const char *text, u64 number);

void kprof_facts_read(struct kprof_facts *facts, struct kprof_profile *profile);
void kprof_facts_add_shared(struct kprof_facts *facts);
void kprof_facts_total_calls(struct kprof_facts *facts, const struct kprof_calls *calls,
			     const struct kprof_calls_copy *copy);
void kprof_facts_visit(const struct kprof_facts *facts, kprof_fact_fn *visit, void *data);
u64 kprof_facts_samples(const struct kprof_facts *facts);
u64 kprof_facts_achieved_hz(const struct kprof_facts *facts);

#endif
