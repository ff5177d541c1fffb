// SPDX-License-Identifier: GPL-2.0-only
/*
 * An fprobe arms its functions all at once and they share one pool, while each kretprobe is armed by
 * itself and has its own. But since 6.14 an fprobe costs more for each call, and nests only some 60
 * deep. There it is kept for large selections.
 */
#include <linux/slab.h>

#include "probe_group.h"
#include "probes.h"

#define FPROBE_FROM 256
#define POOL_LEAST 4
#define POOL_MOST 4096
#define SHARED_POOL_MOST 16384U

struct kprof_probes {
	struct kprof_timing *timing;
	bool by_fprobe;
	unsigned int maxactive; /* 0 for as memory allows */
	size_t memory;

	struct mutex lock; /* for the rest; held, it keeps modules from going */
	struct kprof_selection selection;
	struct list_head groups;
	bool armed;
	const struct module *loading; /* the last one to be armed before its init */
	size_t memory_used;
	u64 past_misses;
};

/* Calls above this one have lost their return, or are scopes that were left open. */
void kprof_probe_leave_from_below(struct kprof_timing *timing, const struct kprof_ticket *ticket)
{
	struct kprof_shadow *shadow = ticket->shadow;

	if (!kprof_shadow_take(shadow)) {
		kprof_count(timing->session, KPROF_STAT_MISSED);
		return;
	}
	if (shadow->top->depth >= ticket->call->depth)
		kprof_shadow_close_abandoned(timing, shadow, ticket->call);
	kprof_shadow_put(shadow);
}

static u64 misses_of(const struct kprof_probes *probes, const struct kprof_probe_group *group)
{
	u64 misses = probes->by_fprobe ? kprof_fprobe_misses(group) : 0;
	unsigned int i;

	for (i = 0; !probes->by_fprobe && i < group->count; i++)
		misses += READ_ONCE(group->armed[i]->nmissed) +
			  READ_ONCE(group->armed[i]->kp.nmissed);
	return misses;
}

static void publish_facts(struct kprof_probes *probes)
{
	struct kprof_hook_facts *facts = probes->selection.facts;
	u64 missed = probes->past_misses;
	struct kprof_probe_group *group;

	list_for_each_entry(group, &probes->groups, link)
		missed += misses_of(probes, group);
	facts->missed = missed;
	facts->unused_memory = probes->memory - min(probes->memory_used, probes->memory);
}

static void remove_group(struct kprof_probes *probes, struct kprof_probe_group *group)
{
	bool gone = probes->by_fprobe || kprof_kretprobes_disarm(group);

	if (group->count && probes->by_fprobe)
		kprof_fprobe_disarm(group);
	probes->past_misses += misses_of(probes, group);
	probes->memory_used -= group->bytes;
	list_del(&group->link);
	kvfree(group->armed);
	if (gone)
		kvfree(group);
}

/* What the kernel takes for a pool of so many open calls. */
static size_t pool_bytes(const struct kprof_probes *probes, size_t calls)
{
	size_t each = ALIGN(sizeof(struct kretprobe_instance) + 16 + sizeof(struct kprof_ticket),
			    32);
	size_t cpus = num_possible_cpus();

	if (probes->by_fprobe && !__is_defined(KPROF_HAVE_FPROBE_POOL))
		return 0;
	if (!__is_defined(KPROF_HAVE_OBJPOOL))
		return calls * each;
	/* Each CPU has whole pages, with a ring for all calls and its share of the records. */
	return cpus * PAGE_ALIGN(64 + roundup_pow_of_two(calls) * sizeof(void *) +
				 DIV_ROUND_UP(calls, cpus) * each);
}

/* The functions of an fprobe share one pool. */
static unsigned int shared_pool(unsigned int count, unsigned int pool)
{
	return min(count * pool, max(pool, SHARED_POOL_MOST));
}

static size_t group_bytes(const struct kprof_probes *probes, unsigned int count, unsigned int pool)
{
	if (probes->by_fprobe)
		return count * 64 + pool_bytes(probes, shared_pool(count, pool));
	return count * (sizeof(struct kprof_probe) + 256 + pool_bytes(probes, pool));
}

/* How many calls of each of @count functions can be open, or 0 if too few can. */
static unsigned int pool_for(const struct kprof_probes *probes, unsigned int count)
{
	size_t room = probes->memory - min(probes->memory_used, probes->memory);
	unsigned int pool = probes->maxactive ?: POOL_MOST;

	/* Modules that load later need their share. */
	room = probes->selection.waits ? room / 2 : room / 8 * 7;
	while (group_bytes(probes, count ?: 1, pool) > room) {
		if (probes->maxactive || pool <= POOL_LEAST)
			return 0;
		pool -= DIV_ROUND_UP(pool, 8);
	}
	return pool;
}

static int add_group(struct kprof_probes *probes, const struct kprof_match *matches,
		     unsigned int count, unsigned int pool)
{
	unsigned long *addresses = kvcalloc(count, sizeof(*addresses), GFP_KERNEL);
	struct kprof_probe_group *group;
	int error = -ENOMEM;
	unsigned int i;

	group = kvzalloc(struct_size(group, probes, probes->by_fprobe ? 0 : count), GFP_KERNEL);
	if (!group || !addresses)
		goto free;
	for (i = 0; i < count; i++)
		addresses[i] = matches[i].address;
	group->timing = probes->timing;
	group->owner = matches->owner;
	group->is_init = matches->is_init;
	group->bytes = group_bytes(probes, count, pool);
	probes->memory_used += group->bytes;
	list_add(&group->link, &probes->groups);
	error = probes->by_fprobe ?
			kprof_fprobe_arm(group, addresses, count, shared_pool(count, pool)) :
			kprof_kretprobes_arm(&probes->selection, group, addresses, count, pool);
	probes->selection.facts->timed += group->count;
	group = NULL;
free:
	kvfree(group);
	kvfree(addresses);
	return error;
}

static bool has_group(const struct kprof_probes *probes, const struct kprof_match *match)
{
	struct kprof_probe_group *group;

	list_for_each_entry(group, &probes->groups, link)
		if (group->owner == match->owner && group->is_init == match->is_init)
			return true;
	return false;
}

/* Arms the selection's matches from @first on. */
static int add_groups(struct kprof_probes *probes, unsigned int first)
{
	const struct kprof_selection *selection = &probes->selection;
	const struct kprof_match *match = selection->matches + first, *next;
	const struct kprof_match *end = selection->matches + selection->count;
	unsigned int pool = pool_for(probes, end - match);
	int error = pool ? 0 : -ENOSPC;

	for (; !error && match < end; match = next) {
		for (next = match;
		     next < end && next->owner == match->owner && next->is_init == match->is_init;)
			next++;
		if (!has_group(probes, match))
			error = add_group(probes, match, next - match, pool);
	}
	publish_facts(probes);
	return error;
}

static int refuse_pools(struct kprof_probes *probes, struct kprof_reply *reply)
{
	return kprof_refuse(reply, -ENOSPC,
			    "the probes of %u functions do not fit; raise memory=%s",
			    probes->selection.count,
			    probes->maxactive ? " or lower maxactive=" : "");
}

/* Call kprof_probes_free() on timing->probes even if this fails. */
int kprof_probes_new(struct kprof_timing *timing, const struct kprof_options *options,
		     size_t memory, struct kprof_reply *reply)
{
	struct kprof_probes *probes = kzalloc(sizeof(*probes), GFP_KERNEL);
	int error;

	if (!probes)
		return kprof_refuse_memory(reply);
	timing->probes = probes;
	probes->timing = timing;
	probes->maxactive = options->maxactive;
	probes->memory = memory;
	mutex_init(&probes->lock);
	INIT_LIST_HEAD(&probes->groups);
	error = kprof_selection_init(&probes->selection, options->functions,
				     &timing->profile->hooks, reply);
	if (error)
		return error;
	if (__is_defined(KPROF_HAVE_FPROBE))
		probes->by_fprobe = __is_defined(KPROF_HAVE_FPROBE_POOL) ||
				    (!probes->maxactive &&
				     (probes->selection.count >= FPROBE_FROM ||
				      !pool_for(probes, probes->selection.count)));
	return pool_for(probes, probes->selection.count) ? 0 : refuse_pools(probes, reply);
}

void kprof_probes_free(struct kprof_probes *probes)
{
	kprof_selection_destroy(&probes->selection);
	kfree(probes);
}

int kprof_probes_arm_target(struct kprof_probes *probes)
{
	const struct kprof_match target = { (unsigned long)kprof_probe_target, THIS_MODULE };
	int error;

	mutex_lock(&probes->lock);
	error = add_group(probes, &target, 1, POOL_LEAST);
	if (!error && !probes->selection.facts->timed)
		error = -ENODEV;
	mutex_unlock(&probes->lock);
	return error;
}

/* The caller has been passing module events on since before this call. */
int kprof_probes_arm(struct kprof_probes *probes, struct kprof_reply *reply)
{
	struct kprof_selection *selection = &probes->selection;
	struct kprof_hook_facts *facts = selection->facts;
	int error;

	mutex_lock(&probes->lock);
	probes->armed = true;
	facts->timed = 0;
	facts->untimed = selection->core_facts.untimed;
	memcpy(facts->untimed_names, selection->core_facts.untimed_names,
	       sizeof(facts->untimed_names));
	error = kprof_selection_find_in_modules(selection, NULL) ?: add_groups(probes, 0);
	mutex_unlock(&probes->lock);
	if (error == -ENOSPC || error == -E2BIG)
		return refuse_pools(probes, reply);
	if (error)
		return kprof_refuse(reply, error,
				    "the kernel did not take the probes (error %d); see its log",
				    error);
	if (!facts->timed && !selection->waits)
		return kprof_refuse(reply, -EINVAL,
				    "kprobes may not touch %s; time the callers instead",
				    facts->untimed_names);
	return 0;
}

void kprof_probes_disarm(struct kprof_probes *probes)
{
	mutex_lock(&probes->lock);
	probes->armed = false;
	while (!list_empty(&probes->groups))
		remove_group(probes,
			     list_first_entry(&probes->groups, struct kprof_probe_group, link));
	publish_facts(probes);
	mutex_unlock(&probes->lock);
}

static void arm_module(struct kprof_probes *probes, const struct module *mod)
{
	struct kprof_selection *selection = &probes->selection;
	char name[MODULE_NAME_LEN + 2];
	int error = kprof_selection_find_in_modules(selection, mod);

	if (!error && selection->count > selection->core_count)
		error = add_groups(probes, selection->core_count);
	if (!error)
		return;
	pr_warn("cannot time all functions of %s (error %d); raise memory=\n", mod->name, error);
	snprintf(name, sizeof(name), "%s:*", mod->name);
	kprof_selection_leave_out(selection, name);
}

/* After the code map has seen the event. */
void kprof_probes_module_changed(struct kprof_probes *probes, unsigned long state,
				 const struct module *mod)
{
	const struct kprof_match core_text = { .owner = mod };
	struct kprof_probe_group *group, *next;

	mutex_lock(&probes->lock);
	list_for_each_entry_safe(group, next, &probes->groups, link)
		if (group->owner == mod &&
		    (state == MODULE_STATE_GOING || (state == MODULE_STATE_LIVE && group->is_init)))
			remove_group(probes, group);
	/* A module that was loading at the start is first seen when it is live. */
	if (probes->armed && state != MODULE_STATE_GOING && !has_group(probes, &core_text) &&
	    (state == MODULE_STATE_COMING || mod != probes->loading))
		arm_module(probes, mod);
	probes->loading = state == MODULE_STATE_COMING ? mod : NULL;
	mutex_unlock(&probes->lock);
}

void kprof_probes_count_misses(struct kprof_probes *probes)
{
	mutex_lock(&probes->lock);
	publish_facts(probes);
	mutex_unlock(&probes->lock);
}
