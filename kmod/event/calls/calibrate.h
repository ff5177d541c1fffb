/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_EVENT_CALLS_CALIBRATE_H
#define KPROF_EVENT_CALLS_CALIBRATE_H

#include "timing.h"

int kprof_calibrate(struct kprof_timing *timing, struct kprof_reply *reply);

#endif
