/* SPDX-License-Identifier: GPL-2.0-only */
/* Most tracepoints are not exported by name, but any can be found in the kernel's list. */
#ifndef KPROF_EVENT_TRACEPOINT_H
#define KPROF_EVENT_TRACEPOINT_H

#include <linux/tracepoint.h>

#include "reply.h"

int kprof_tracepoint_attach(const char *name, void *probe, void *data, struct kprof_reply *reply);
void kprof_tracepoint_detach(const char *name, void *probe, void *data);

struct kprof_hook {
	const char *name;
	void *probe;
};

/* All of a list or none. Once the second has returned, no probe of the list is running. */
int kprof_hooks_attach(const struct kprof_hook *hooks, void *data, struct kprof_reply *reply);
void kprof_hooks_detach(const struct kprof_hook *hooks, void *data);

/* A row of such a list, which ends with an empty one. Needs the tracepoint's header. */
#define KPROF_HOOK(name, probe)                                                                   \
	{                                                                                         \
#name, (void *)(probe) + 0 * sizeof((check_trace_callback_type_##name(probe), 0)) \
	}

/* These check the probe's type, given the tracepoint's header. Probes may run until a sync. */
#define kprof_hook(name, probe, data, reply)      \
	(check_trace_callback_type_##name(probe), \
	 kprof_tracepoint_attach(#name, probe, data, reply))
#define kprof_unhook(name, probe, data) kprof_tracepoint_detach(#name, probe, data)

#endif
