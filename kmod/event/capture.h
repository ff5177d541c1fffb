/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For events that come from a hook in the code, or whose weight is known only later: the stack is
 * captured first, and charged when the weight is known. Any context with preemption off.
 */
#ifndef KPROF_EVENT_CAPTURE_H
#define KPROF_EVENT_CAPTURE_H

#include "sample.h"

/* The frames at the top of a stack that belong to the mechanism, not to its user. */
enum kprof_trim {
	KPROF_TRIM_WAITING, /* the scheduler and the lock functions */
	KPROF_TRIM_UNLOCKING, /* the lock functions, if the stack begins in one */
	KPROF_TRIM_TO_CALL_SITE,
	KPROF_TRIM_PAGE_ALLOCATOR,
};

struct kprof_origin {
	struct task_struct *task; /* if not current, it is off the CPU and cannot exit */
	enum kprof_context context;
	enum kprof_marker kind;
	enum kprof_trim trim;
	unsigned long call_site;
	struct pt_regs *regs; /* if the walk does not begin at the caller */
	u32 leaf; /* if there is nothing to walk */
};

struct kprof_capture {
	struct kprof_profile *profile;
	const struct kprof_entry *chain;
	struct kprof_site *site; /* NULL if the stack found no room */
	u64 labels;
	u32 leaf;
};

/* What has been added to a profile, and can be taken back while that profile is not closed. */
struct kprof_charge {
	struct kprof_tally *tally; /* NULL if it went to the PC counters */
	u64 weight;
	u32 count, leaf;
	bool unlabelled, truncated;
};

bool kprof_capture(struct kprof_session *session, const struct kprof_origin *origin,
		   struct kprof_capture *capture);
void kprof_capture_move(struct kprof_session *session, struct kprof_capture *capture,
			struct task_struct *task);
struct kprof_charge kprof_charge(const struct kprof_capture *capture, u64 weight, u32 count,
				 u64 largest);
void kprof_uncharge(struct kprof_profile *profile, struct kprof_charge *charge);

/* Counts an event that does not pass. */
static __always_inline bool kprof_hook_admits(struct kprof_session *session,
					      struct task_struct *task)
{
	if (!kprof_filter_rejects_quickly(&session->filter, task)) {
		if (likely(!READ_ONCE(session->selective)) || kprof_session_selects(session, task))
			return true;
		if (READ_ONCE(session->expired))
			return false;
	}
	kprof_count(session, KPROF_STAT_FILTERED);
	return false;
}

#endif
