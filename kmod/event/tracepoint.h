/* SPDX-License-Identifier: GPL-2.0-only */
/* Most tracepoints are not exported by name, but any can be found in the kernel's list. */
#ifndef KPROF_EVENT_TRACEPOINT_H
#define KPROF_EVENT_TRACEPOINT_H

#include <linux/tracepoint.h>

#include "reply.h"

struct kprof_hook {
	const char *name;
	void *probe;
};

/* A row of a list that ends with an empty one. Checks the probe's type against the header. */
#define KPROF_HOOK(name, probe)                                                                    \
	{                                                                                          \
		__stringify(name),                                                                 \
			(void *)(probe) + 0 * sizeof((check_trace_callback_type_##name(probe), 0)) \
	}

#ifdef CONFIG_TRACEPOINTS
/* All of a list, in order, or none. */
int kprof_hooks_attach(const struct kprof_hook *hooks, void *data, struct kprof_reply *reply);
/* In reverse order. Probes may still be running when this returns. */
void kprof_hooks_unhook(const struct kprof_hook *hooks, void *data);
/* The same, and waits for them. */
void kprof_hooks_detach(const struct kprof_hook *hooks, void *data);
#else
/* What cannot do without its hooks has been refused before. */
static inline int kprof_hooks_attach(const struct kprof_hook *hooks, void *data,
				     struct kprof_reply *reply)
{
	return 0;
}

static inline void kprof_hooks_unhook(const struct kprof_hook *hooks, void *data)
{
}
#endif

#endif
