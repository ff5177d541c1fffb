// SPDX-License-Identifier: GPL-2.0-only
/*
 * An fprobe arms its functions all at once and they share one pool, while each kretprobe is armed by
 * itself and has its own. But since 6.14 an fprobe costs more for each call, and nests only some 60
 * deep. There it is kept for large selections.
 */
#include <linux/fprobe.h>
#include <linux/kprobes.h>
#include <linux/random.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "probes.h"
#include "selection.h"

#define FPROBE_FROM 256
#define POOL_LEAST 4
#define POOL_MOST 4096
#define SHARED_POOL_MOST 16384U

/* The functions of one piece of text. */
struct group {
	struct list_head link;
	struct kprof_timing *timing;
	const struct module *owner;
	bool is_init;
	size_t bytes;
	unsigned int count;
#ifdef KPROF_HAVE_FPROBE
	struct fprobe fprobe;
	u64 stamp;
#endif
	struct kretprobe **armed;
	struct probe {
		struct kretprobe kretprobe;
		struct kprof_timing *timing;
	} probes[];
};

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

/* What a return needs to find its call. The two can be in different contexts. */
struct ticket {
	struct kprof_shadow *shadow;
	struct kprof_call *call;
};

/* Since 6.14, a return that is pending goes to whichever fprobe is now at its probe's address. */
struct stamped_ticket {
	struct ticket ticket;
	u64 stamp;
};

static __always_inline int enter(struct kprof_timing *timing, struct ticket *ticket,
				 struct kprof_entry_point entry)
{
	entry.key += KPROF_PROBED;
	ticket->shadow = kprof_call_enter(timing, &entry, true);
	if (unlikely(!ticket->shadow))
		return 1;
	ticket->call = ticket->shadow->top;
	return 0;
}

/* Calls above this one have lost their return, or are scopes that were left open. */
static noinline void leave_from_below(struct kprof_timing *timing, const struct ticket *ticket)
{
	struct kprof_shadow *shadow = ticket->shadow;

	if (!kprof_shadow_take(shadow)) {
		kprof_count(timing->session, KPROF_STAT_MISSED);
		return;
	}
	if (shadow->top->depth >= ticket->call->depth) {
		local64_add(shadow->top->depth - ticket->call->depth,
			    &kprof_session_cpu(timing->session)->stats[KPROF_STAT_UNBALANCED]);
		kprof_shadow_close_until(timing, shadow, ticket->call);
	}
	kprof_shadow_put(shadow);
}

static __always_inline void leave(struct kprof_timing *timing, const struct ticket *ticket)
{
	struct kprof_shadow *shadow = ticket->shadow;

	if (unlikely(shadow->top != ticket->call || !kprof_shadow_take(shadow))) {
		leave_from_below(timing, ticket);
		return;
	}
	kprof_call_close(timing, shadow, ticket->call, &timing->probe_cost,
			 kprof_timing_ticks(timing));
	kprof_shadow_put(shadow);
}

/* At a function's entry. */
static __always_inline unsigned long return_address_in(struct pt_regs *regs)
{
#if defined(CONFIG_X86)
	return *(unsigned long *)kernel_stack_pointer(regs);
#elif defined(CONFIG_ARM64)
	return ptrauth_strip_kernel_insn_pac(procedure_link_pointer(regs));
#else
	return 0;
#endif
}

/* NULL once the probe is on its way out. */
static __always_inline struct probe *probe_of(struct kretprobe_instance *instance)
{
	BUILD_BUG_ON(offsetof(struct probe, kretprobe));
	return (struct probe *)get_kretprobe(instance);
}

static int kretprobe_entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct probe *probe = probe_of(instance);

	if (unlikely(!probe))
		return 1;
	return enter(probe->timing, (void *)instance->data,
		     (struct kprof_entry_point){ .key = (unsigned long)probe->kretprobe.kp.addr,
						 .sp = kernel_stack_pointer(regs),
						 .site = return_address_in(regs) });
}

static int kretprobe_returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct probe *probe = probe_of(instance);

	if (likely(probe))
		leave(probe->timing, (void *)instance->data);
	return 0;
}

/* A function that kprobes will not have is left out, and named. */
static int arm_kretprobes(struct kprof_probes *probes, struct group *group,
			  const unsigned long *addresses, unsigned int count, unsigned int pool)
{
	char name[KSYM_SYMBOL_LEN];
	int error;

	group->armed = kvcalloc(count, sizeof(*group->armed), GFP_KERNEL);
	if (!group->armed)
		return -ENOMEM;
	for (; count--; addresses++) {
		struct probe *probe = &group->probes[group->count];

		memset(probe, 0, sizeof(*probe));
		probe->timing = group->timing;
		probe->kretprobe.kp.addr = (void *)*addresses;
		probe->kretprobe.entry_handler = kretprobe_entered;
		probe->kretprobe.handler = kretprobe_returned;
		probe->kretprobe.data_size = sizeof(struct ticket);
		probe->kretprobe.maxactive = pool;
		error = fatal_signal_pending(current) ? -EINTR :
							register_kretprobe(&probe->kretprobe);
		if (error == -ENOMEM || error == -EINTR)
			return error;
		if (error) {
			sprint_symbol_no_offset(name, *addresses);
			kprof_selection_leave_out(&probes->selection, name);
		} else {
			group->armed[group->count++] = &probe->kretprobe;
		}
		cond_resched();
	}
	return 0;
}

static int kretprobe_declines(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return 1;
}

/*
 * Disarming allocates, and the kernel cannot try twice. A probe that stays armed is made idle, and
 * keeps its memory and this module for good. Returns whether all are gone.
 */
static bool disarm_kretprobes(struct group *group)
{
	unsigned int i, gone = 0;

	for (i = 0; i < group->count; i++) {
		struct kretprobe *kretprobe = group->armed[i];

		if (disable_kretprobe(kretprobe)) {
			WRITE_ONCE(kretprobe->entry_handler, kretprobe_declines);
			WRITE_ONCE(kretprobe->handler, kretprobe_declines);
			__module_get(THIS_MODULE);
		} else {
			swap(group->armed[gone], group->armed[i]);
			gone++;
		}
	}
	unregister_kretprobes(group->armed, gone);
	return gone == group->count;
}

#ifdef KPROF_HAVE_FPROBE
/* Calls that the graph tracer had no room for are counted only in the task. */
static __always_inline void count_overruns(struct kprof_timing *timing, struct ticket *ticket,
					   bool entering)
{
#ifndef KPROF_HAVE_FPROBE_POOL
	struct kprof_shadow *shadow = ticket->shadow;
	int overruns = atomic_read(&current->trace_overrun);

	if (unlikely(overruns != shadow->overruns) && !(entering && ticket->call->depth == 1))
		local64_add(overruns - shadow->overruns,
			    &kprof_session_cpu(timing->session)->stats[KPROF_STAT_MISSED]);
	shadow->overruns = overruns;
#endif
}

static int fprobe_entered(struct fprobe *fprobe, unsigned long address, unsigned long site,
			  struct kprof_fprobe_regs *regs, void *ticket)
{
	struct group *group = container_of(fprobe, struct group, fprobe);
	int result;

	if (!__is_defined(KPROF_HAVE_FPROBE_POOL))
		((struct stamped_ticket *)ticket)->stamp = group->stamp;
	preempt_disable_notrace();
	result = enter(group->timing, ticket,
		       (struct kprof_entry_point){ .key = address,
						   .sp = kprof_fprobe_stack_pointer(regs),
						   .site = site });
	if (!result)
		count_overruns(group->timing, ticket, true);
	preempt_enable_notrace();
	return result;
}

static void fprobe_returned(struct fprobe *fprobe, unsigned long address, unsigned long site,
			    struct kprof_fprobe_regs *regs, void *ticket)
{
	struct group *group = container_of(fprobe, struct group, fprobe);

	if (!__is_defined(KPROF_HAVE_FPROBE_POOL) &&
	    unlikely(((struct stamped_ticket *)ticket)->stamp != group->stamp))
		return;
	preempt_disable_notrace();
	count_overruns(group->timing, ticket, false);
	leave(group->timing, ticket);
	preempt_enable_notrace();
}

static int arm_fprobe(struct group *group, unsigned long *addresses, unsigned int count,
		      unsigned int pool)
{
	int error;

	group->fprobe.entry_handler = fprobe_entered;
	group->fprobe.exit_handler = fprobe_returned;
	group->fprobe.entry_data_size = __is_defined(KPROF_HAVE_FPROBE_POOL) ?
						sizeof(struct ticket) :
						sizeof(struct stamped_ticket);
	group->stamp = get_random_u64();
	kprof_fprobe_set_pool(&group->fprobe, pool);
	error = register_fprobe_ips(&group->fprobe, addresses, count);
	group->count = error ? 0 : count;
	return error;
}

/* Some kernels allocate to unregister, and do not wait for handlers that are running. */
static void disarm_fprobe(struct group *group)
{
	while (unregister_fprobe(&group->fprobe) == -ENOMEM)
		memalloc_retry_wait(GFP_KERNEL);
	if (!__is_defined(KPROF_HAVE_FPROBE_POOL))
		synchronize_rcu();
}

#define fprobe_misses(group) READ_ONCE((group)->fprobe.nmissed)
#else
#define arm_fprobe(group, addresses, count, pool) (-EOPNOTSUPP)
#define disarm_fprobe(group) ((void)0)
#define fprobe_misses(group) 0
#endif

static u64 misses_of(const struct kprof_probes *probes, const struct group *group)
{
	u64 misses = probes->by_fprobe ? fprobe_misses(group) : 0;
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
	struct group *group;

	list_for_each_entry(group, &probes->groups, link)
		missed += misses_of(probes, group);
	facts->missed = missed;
	facts->unused_memory = probes->memory - min(probes->memory_used, probes->memory);
}

static void remove_group(struct kprof_probes *probes, struct group *group)
{
	bool gone = probes->by_fprobe || disarm_kretprobes(group);

	if (group->count && probes->by_fprobe)
		disarm_fprobe(group);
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
	size_t each = ALIGN(sizeof(struct kretprobe_instance) + 16 + sizeof(struct ticket), 32);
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
	return count * (sizeof(struct probe) + 256 + pool_bytes(probes, pool));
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
	struct group *group;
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
	error = probes->by_fprobe ? arm_fprobe(group, addresses, count, shared_pool(count, pool)) :
				    arm_kretprobes(probes, group, addresses, count, pool);
	probes->selection.facts->timed += group->count;
	group = NULL;
free:
	kvfree(group);
	kvfree(addresses);
	return error;
}

static bool has_group(const struct kprof_probes *probes, const struct kprof_match *match)
{
	struct group *group;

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
		remove_group(probes, list_first_entry(&probes->groups, struct group, link));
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
	struct group *group, *next;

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
