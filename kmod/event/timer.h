/* SPDX-License-Identifier: GPL-2.0-only */
/* The sampling timer, for a source whose state on each CPU is KPROF_TIMER_CPU_SIZE bytes. */
#ifndef KPROF_EVENT_TIMER_H
#define KPROF_EVENT_TIMER_H

#include "sample.h"

#define KPROF_TIMER_CPU_SIZE (sizeof(struct hrtimer) + 128)

/* In the timer's interrupt. The weight is in periods of the rate that was asked for. */
typedef void kprof_take_fn(struct kprof_session *session, const struct kprof_sample *sample);

int kprof_timer_attach(struct kprof_session *session, struct kprof_reply *reply);
void kprof_timer_detach(struct kprof_session *session);
void kprof_timer_start(struct kprof_session *session, unsigned int cpu, kprof_take_fn *take);
void kprof_timer_stop(struct kprof_session *session, unsigned int cpu);

#endif
