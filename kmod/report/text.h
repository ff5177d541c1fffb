/* SPDX-License-Identifier: GPL-2.0-only */
/* What the text reports have in common. */
#ifndef KPROF_REPORT_TEXT_H
#define KPROF_REPORT_TEXT_H

#include "report.h"

void kprof_show_totals(struct seq_file *seq, struct kprof_report *report);
void kprof_show_summary(struct seq_file *seq, struct kprof_report *report);
void kprof_show_name(struct seq_file *seq, const struct kprof_names *names, u32 name);
void kprof_show_frame_name(struct seq_file *seq, const struct kprof_names *names, u32 name);
void kprof_show_untrusted(struct seq_file *seq, const char *text);
void kprof_show_share(struct seq_file *seq, int width, u64 part, u64 whole);

/* A record of a set that adds up weight under two numbers. */
struct kprof_sum {
	u32 key[2];
	u64 weight;
};

struct kprof_sums {
	struct kprof_set set;
	u32 *order;
};

struct kprof_sums *kprof_sums_new(struct kprof_report *report);
void kprof_sums_add(struct kprof_sums *sums, u32 first, u32 second, u64 weight);
void kprof_sums_rank(struct kprof_sums *sums, struct kprof_report *report);

static inline struct kprof_sum *kprof_sum_at(const struct kprof_sums *sums, size_t line)
{
	return kprof_set_at(&sums->set, sums->order[line]);
}

#endif
