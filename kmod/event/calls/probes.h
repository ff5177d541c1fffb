/* SPDX-License-Identifier: GPL-2.0-only */
/* Timing by name: hooks the selected functions, as their modules come and go. */
#ifndef KPROF_EVENT_CALLS_PROBES_H
#define KPROF_EVENT_CALLS_PROBES_H

#include "timing.h"

/* An empty function that can be probed, for calibration. */
void kprof_probe_target(void);

#if defined(CONFIG_KRETPROBES) && defined(CONFIG_DYNAMIC_FTRACE)
int kprof_probes_new(struct kprof_timing *timing, const struct kprof_options *options,
		     size_t memory, struct kprof_reply *reply);
void kprof_probes_free(struct kprof_probes *probes);
int kprof_probes_arm_target(struct kprof_probes *probes);
int kprof_probes_arm(struct kprof_probes *probes, struct kprof_reply *reply);
void kprof_probes_disarm(struct kprof_probes *probes);
void kprof_probes_module_changed(struct kprof_probes *probes, unsigned long state,
				 const struct module *mod);
void kprof_probes_count_misses(struct kprof_probes *probes);
#else
#define kprof_probes_new(timing, options, memory, reply) \
	kprof_refuse_lack(reply, "functions", "CONFIG_KRETPROBES")
#define kprof_probes_free(probes) ((void)0)
#define kprof_probes_arm_target(probes) 0
#define kprof_probes_arm(probes, reply) 0
#define kprof_probes_disarm(probes) ((void)0)
#define kprof_probes_module_changed(probes, state, mod) ((void)0)
#define kprof_probes_count_misses(probes) ((void)0)
#endif

#endif
