// SPDX-License-Identifier: GPL-2.0-only
#include <linux/spinlock.h>

#include "capture.h"

/* The address of a location in the core kernel; for any other, one outside it. */
static unsigned long core_address(u32 loc)
{
	return loc - KPROF_LOC_CORE < kprof_kernel_text.size ?
		       kprof_kernel_text.start + loc - KPROF_LOC_CORE :
		       0;
}

static __always_inline bool is_mechanism(enum kprof_trim trim, u32 loc)
{
	unsigned long address = core_address(loc);

	if (!address)
		return false;
	if (trim == KPROF_TRIM_PAGE_ALLOCATOR)
		return kprof_is_landmark(KPROF_LANDMARK_PAGE_ALLOCATOR, address);
	if (trim == KPROF_TRIM_WAITING && kprof_is_landmark(KPROF_LANDMARK_SCHEDULER, address))
		return true;
	if (IS_ENABLED(CONFIG_DEBUG_SPINLOCK) &&
	    kprof_is_landmark(KPROF_LANDMARK_SPINLOCK_DEBUG, address))
		return true;
	return IS_ENABLED(CONFIG_SMP) && in_lock_functions(address);
}

/* Returns how many frames to leave out. If the mechanism is not found, that is none. */
static unsigned int count_trimmed(const struct kprof_walk *walk, const struct kprof_origin *origin)
{
	unsigned int most = min(walk->count - 1, KPROF_HOOK_FRAMES), i = 0;

	if (origin->trim == KPROF_TRIM_TO_CALL_SITE) {
		u32 site = kprof_locate(walk->generated, origin->call_site - 1);

		while (i <= most && walk->locs[i] != site)
			i++;
		return i <= most ? i : 0;
	}
	while (origin->trim != KPROF_TRIM_UNLOCKING && i < most &&
	       !is_mechanism(origin->trim, walk->locs[i]))
		i++;
	if (i == most)
		return 0;
	while (i < most && is_mechanism(origin->trim, walk->locs[i]))
		i++;
	return i;
}

/* The slab allocator's pages are counted as its objects. The profiler's own are not the work's. */
static bool is_unwanted(const struct kprof_walk *walk, const struct kprof_origin *origin,
			unsigned int first)
{
	struct kprof_span own = kprof_module_text(THIS_MODULE);
	u32 own_loc;

	if (origin->trim != KPROF_TRIM_PAGE_ALLOCATOR)
		return false;
	if (kprof_is_landmark(KPROF_LANDMARK_SLAB_REFILL, core_address(walk->locs[first])))
		return true;
	own_loc = kprof_map_locate(own.start);
	return first && own_loc && walk->locs[first] - own_loc < own.size;
}

static __always_inline void walk_origin(struct kprof_session *session,
					struct kprof_scratch *scratch,
					const struct kprof_origin *origin)
{
	struct kprof_walk *walk = &scratch->walk;
	struct pt_regs here __kprof_unset;

	if (origin->leaf) {
		kprof_walk_just(walk, origin->leaf);
	} else if (origin->task != current) {
		if (!kprof_walk_sleeper(walk, origin->task))
			kprof_walk_just(walk, KPROF_LOC_ASLEEP);
	} else {
		kprof_scratch_walk(session, scratch, origin->regs ?: kprof_regs_here(&here));
	}
}

static void store(struct kprof_session *session, struct kprof_capture *capture,
		  struct kprof_stack *stack, struct task_struct *task)
{
	struct kprof_stacks *stacks = &capture->profile->stacks;

	capture->labels = kprof_stacks_labels(
		stacks, kprof_task_to_label(session, stack->chain[0] & KPROF_CHAIN_CONTEXT, task),
		&session->viewpoint, &this_cpu_ptr(capture->profile->cpu)->last_task);
	capture->site = kprof_stacks_site(stacks, stack, capture->labels);
	capture->chain = stack->stored;
	capture->leaf = stack->leaf;
}

/* Returns false if the event is not to be charged. */
bool kprof_capture(struct kprof_session *session, const struct kprof_origin *origin,
		   struct kprof_capture *capture)
{
	struct kprof_scratch *scratch = this_cpu_ptr(session->scratch);
	struct kprof_walk *walk = &scratch->walk;
	struct kprof_stack stack;
	unsigned long irq_flags;
	unsigned int first;
	bool wanted;

	/* So that only an NMI can find the scratch space taken. */
	local_irq_save(irq_flags);
	capture->profile = rcu_dereference_sched(session->profile);
	if (!kprof_scratch_take(scratch, capture->profile, origin->context)) {
		kprof_count(session, KPROF_STAT_MISSED);
		local_irq_restore(irq_flags);
		return false;
	}
	walk_origin(session, scratch, origin);
	first = count_trimmed(walk, origin);
	wanted = !is_unwanted(walk, origin, first);
	if (wanted) {
		kprof_scratch_stack(session, walk, first, &stack);
		stack.chain[0] |= FIELD_PREP(KPROF_CHAIN_KIND, origin->kind);
		store(session, capture, &stack, origin->task);
	}
	kprof_scratch_put(scratch);
	local_irq_restore(irq_flags);
	return wanted;
}

/* Takes a capture over into the session's new profile. With interrupts off. */
void kprof_capture_move(struct kprof_session *session, struct kprof_capture *capture,
			struct task_struct *task)
{
	struct kprof_scratch *scratch = this_cpu_ptr(session->scratch);
	struct kprof_stack stack = { scratch->walk.locs, .leaf = capture->leaf };
	const u32 *words;
	unsigned int i;

	capture->profile = rcu_dereference_sched(session->profile);
	/* Locations of generated code mean nothing outside their profile. */
	if (stack.leaf >= KPROF_LOC_GENERATED)
		stack.leaf = KPROF_LOC_UNKNOWN;
	capture->leaf = stack.leaf;
	if (!capture->site)
		return;
	words = (const u32 *)capture->chain->key;
	kprof_scratch_take(scratch, capture->profile, KPROF_CONTEXT_TASK);
	stack.chain[0] = words[0];
	for (i = 1; i < 2 * capture->chain->words && words[i]; i++)
		stack.chain[i] = words[i] < KPROF_LOC_GENERATED ? words[i] : KPROF_LOC_UNKNOWN;
	stack.callers = i - 1;
	store(session, capture, &stack, task);
	kprof_scratch_put(scratch);
}

/* @sign is 1 or -1. */
static void book(struct kprof_profile *profile, struct kprof_charge *charge, s64 sign, u64 largest)
{
	struct kprof_profile_cpu *cpu = this_cpu_ptr(profile->cpu);

	if (charge->tally) {
		kprof_tally_add(charge->tally, sign * charge->weight, sign * charge->count,
				largest);
	} else {
		if (!kprof_profile_add(profile, cpu, charge->leaf, sign * charge->weight))
			charge->leaf = KPROF_LOC_DROPPED;
		local64_add(sign, &cpu->stats[KPROF_STAT_DROPPED]);
	}
	if (unlikely(charge->unlabelled))
		local64_add(sign, &cpu->stats[KPROF_STAT_UNLABELLED]);
	if (unlikely(charge->truncated))
		local64_add(sign, &cpu->stats[KPROF_STAT_TRUNCATED]);
	local64_add(sign, &cpu->stats[kprof_stat_of(charge->leaf)]);
	local64_add(sign, &cpu->stats[KPROF_STAT_TAKEN]);
	local64_add(sign * charge->weight, &cpu->stats[KPROF_STAT_WEIGHT]);
}

/* One event, which stands for @count. */
struct kprof_charge kprof_charge(const struct kprof_capture *capture, u64 weight, u32 count,
				 u64 largest)
{
	struct kprof_charge charge = { .weight = weight, .count = count, .leaf = capture->leaf };
	struct kprof_profile *profile = capture->profile;

	if (capture->site) {
		charge.tally = kprof_stacks_tally(&profile->stacks, capture->site, capture->labels);
		charge.unlabelled = !kprof_tally_has_all_labels(charge.tally, capture->site,
								capture->labels);
		charge.truncated = *(const u32 *)capture->chain->key & KPROF_CHAIN_TRUNCATED;
	}
	book(profile, &charge, 1, largest);
	return charge;
}

void kprof_uncharge(struct kprof_profile *profile, struct kprof_charge *charge)
{
	book(profile, charge, -1, 0);
}
