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

static int attach(const struct kprof_hook *hook, void *data, struct kprof_reply *reply)
{
	struct tracepoint *tracepoint = find(hook->name);

	if (!tracepoint)
		return kprof_refuse(reply, -EOPNOTSUPP,
				    "this kernel has no tracepoint '%s'; choose another event",
				    hook->name);
	if (tracepoint_probe_register(tracepoint, hook->probe, data))
		return kprof_refuse_memory(reply);
	return 0;
}

static void unhook_before(const struct kprof_hook *hooks, const struct kprof_hook *end, void *data)
{
	while (end-- > hooks)
		tracepoint_probe_unregister(find(end->name), end->probe, data);
}

int kprof_hooks_attach(const struct kprof_hook *hooks, void *data, struct kprof_reply *reply)
{
	const struct kprof_hook *hook;
	int error;

	for (hook = hooks; hook->name; hook++) {
		error = attach(hook, data, reply);
		if (error) {
			unhook_before(hooks, hook, data);
			tracepoint_synchronize_unregister();
			return error;
		}
	}
	return 0;
}

void kprof_hooks_unhook(const struct kprof_hook *hooks, void *data)
{
	const struct kprof_hook *end = hooks;

	while (end->name)
		end++;
	unhook_before(hooks, end, data);
}

void kprof_hooks_detach(const struct kprof_hook *hooks, void *data)
{
	kprof_hooks_unhook(hooks, data);
	tracepoint_synchronize_unregister();
}
