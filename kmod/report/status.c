// SPDX-License-Identifier: GPL-2.0-only
#include "report.h"

static void show_fact(void *seq, const char *key, const char *text, u64 number)
{
	if (text)
		seq_printf(seq, "%s: %s\n", key, text);
	else
		seq_printf(seq, "%s: %llu\n", key, number);
}

static void show_status(struct seq_file *seq, struct kprof_report *report)
{
	kprof_facts_visit(&report->snapshot.facts, show_fact, seq);
}

const struct kprof_report_type kprof_status_report = {
	.facts_only = true,
	.show_head = show_status,
};
