/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_CONTROL_OPTIONS_H
#define KPROF_CONTROL_OPTIONS_H

#include <linux/seq_file.h>

#include "event/options.h"
#include "reply.h"

/* Free the result with kfree(). */
struct kprof_options *kprof_options_parse(char *words, struct kprof_reply *reply);
void kprof_options_help(struct seq_file *seq);

#endif
