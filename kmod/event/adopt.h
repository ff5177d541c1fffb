/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens the waits of tasks that left the CPU before the scheduler's hooks were there. */
#ifndef KPROF_EVENT_ADOPT_H
#define KPROF_EVENT_ADOPT_H

#include "session.h"

/* What the hook does when a task leaves. With interrupts off. */
typedef void kprof_task_left_fn(struct kprof_session *session, struct task_struct *task,
				unsigned int state, u32 leaf);

int kprof_adopt_waits(struct kprof_session *session, kprof_task_left_fn *task_left);

#endif
