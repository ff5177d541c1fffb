/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets code switch counting on and off for the sessions that were started as gated. */
#ifndef KPROF_EVENT_GATE_H
#define KPROF_EVENT_GATE_H

#include <linux/sched.h>

/* Any other state is the tid of the one task that counts. */
#define KPROF_GATE_OPEN 0
#define KPROF_GATE_CLOSED (-1)

struct kprof_gate {
	int state;
	bool in_use;
	struct list_head link;
};

void kprof_gate_attach(struct kprof_gate *gate);
void kprof_gate_detach(struct kprof_gate *gate);

static __always_inline bool kprof_gate_passes(const struct kprof_gate *gate,
					      const struct task_struct *task)
{
	int state = READ_ONCE(gate->state);

	return state == KPROF_GATE_OPEN || state == task->pid;
}

#endif
