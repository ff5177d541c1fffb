/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_EVENT_CALLS_SUGGEST_H
#define KPROF_EVENT_CALLS_SUGGEST_H

#include "code/pattern.h"
#include "reply.h"

int kprof_refuse_with_suggestions(const struct kprof_pattern *pattern, struct kprof_reply *reply);

#endif
