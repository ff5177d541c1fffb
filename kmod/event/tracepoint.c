// SPDX-License-Identifier: GPL-2.0-only
#include <linux/string.h>

#include "tracepoint.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void compare_name(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!search->found && !strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

static struct tracepoint *find(const char *name)
{
	struct search search = { name };

	for_each_kernel_tracepoint(compare_name, &search);
	return search.found;
}

int kprof_tracepoint_attach(const char *name, void *probe, void *data, struct kprof_reply *reply)
{
	struct tracepoint *tracepoint = find(name);

	if (!tracepoint)
		return kprof_refuse(reply, -EOPNOTSUPP,
				    "this kernel has no tracepoint '%s'; choose another event",
				    name);
	return tracepoint_probe_register(tracepoint, probe, data) ? kprof_refuse_memory(reply) : 0;
}

void kprof_tracepoint_detach(const char *name, void *probe, void *data)
{
	tracepoint_probe_unregister(find(name), probe, data);
}

static void detach_until(const struct kprof_hook *hooks, const struct kprof_hook *end, void *data)
{
	while (end-- > hooks)
		kprof_tracepoint_detach(end->name, end->probe, data);
	tracepoint_synchronize_unregister();
}

int kprof_hooks_attach(const struct kprof_hook *hooks, void *data, struct kprof_reply *reply)
{
	const struct kprof_hook *hook;
	int error;

	for (hook = hooks; hook->name; hook++) {
		error = kprof_tracepoint_attach(hook->name, hook->probe, data, reply);
		if (error) {
			detach_until(hooks, hook, data);
			return error;
		}
	}
	return 0;
}

void kprof_hooks_detach(const struct kprof_hook *hooks, void *data)
{
	const struct kprof_hook *end = hooks;

	while (end->name)
		end++;
	detach_until(hooks, end, data);
}
