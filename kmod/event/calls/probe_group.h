/* SPDX-License-Identifier: GPL-2.0-only */
/* What the two kinds of probe share. */
#ifndef KPROF_EVENT_CALLS_PROBE_GROUP_H
#define KPROF_EVENT_CALLS_PROBE_GROUP_H

#include <linux/fprobe.h>
#include <linux/kprobes.h>

#include "selection.h"
#include "timing.h"

/* The functions of one piece of text. */
struct kprof_probe_group {
	struct list_head link;
	struct kprof_timing *timing;
	const struct module *owner;
	bool is_init;
	size_t bytes;
	unsigned int count;
#ifdef KPROF_HAVE_FPROBE
	struct fprobe fprobe;
	u64 stamp;
#endif
	struct kretprobe **armed;
	struct kprof_probe {
		struct kretprobe kretprobe;
		struct kprof_timing *timing;
	} probes[];
};

/* What a return needs to find its call. The two can be in different contexts. */
struct kprof_ticket {
	struct kprof_shadow *shadow;
	struct kprof_call *call;
};

int kprof_kretprobes_arm(struct kprof_selection *selection, struct kprof_probe_group *group,
			 const unsigned long *addresses, unsigned int count, unsigned int pool);
bool kprof_kretprobes_disarm(struct kprof_probe_group *group);

#ifdef KPROF_HAVE_FPROBE
int kprof_fprobe_arm(struct kprof_probe_group *group, unsigned long *addresses, unsigned int count,
		     unsigned int pool);
void kprof_fprobe_disarm(struct kprof_probe_group *group);
#define kprof_fprobe_misses(group) READ_ONCE((group)->fprobe.nmissed)
#else
#define kprof_fprobe_arm(group, addresses, count, pool) (-EOPNOTSUPP)
#define kprof_fprobe_disarm(group) ((void)0)
#define kprof_fprobe_misses(group) 0
#endif

void kprof_probe_leave_from_below(struct kprof_timing *timing, const struct kprof_ticket *ticket);

static __always_inline int kprof_probe_enter(struct kprof_timing *timing,
					     struct kprof_ticket *ticket,
					     struct kprof_entry_point entry)
{
	entry.key += KPROF_PROBED;
	ticket->shadow = kprof_call_enter(timing, &entry, true);
	if (unlikely(!ticket->shadow))
		return 1;
	ticket->call = ticket->shadow->top;
	return 0;
}

static __always_inline void kprof_probe_leave(struct kprof_timing *timing,
					      const struct kprof_ticket *ticket)
{
	struct kprof_shadow *shadow = ticket->shadow;

	if (unlikely(shadow->top != ticket->call || !kprof_shadow_take(shadow))) {
		kprof_probe_leave_from_below(timing, ticket);
		return;
	}
	kprof_call_close(timing, shadow, ticket->call, &timing->probe_cost,
			 kprof_timing_ticks(timing));
	kprof_shadow_put(shadow);
}

#endif
