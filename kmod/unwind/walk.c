// SPDX-License-Identifier: GPL-2.0-only
/* Walks by the kernel's own unwinder. */
#include <linux/kprobes.h>
#include <linux/stacktrace.h>
#ifdef CONFIG_X86
#include <asm/unwind.h>
#endif

#include "walk.h"

/*
 * Adds a frame; @exact is for an interrupted instruction, as opposed to a return address.
 * Returns whether the walk goes on.
 */
bool kprof_walk_push(struct kprof_walk *walk, unsigned long address, bool exact)
{
	if (exact && walk->count && walk->context == KPROF_CONTEXT_HARDIRQ)
		return false;
	/* Where two tracers hook one return, the kernel undoes only one. Nothing beyond is right. */
	if (!exact && kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, address)) {
		walk->lost = true;
		return false;
	}
	address -= !exact;
	return kprof_walk_push_loc(walk, address, kprof_locate(walk->generated, address));
}

/* A function that has not stored its frame record has its caller only in the link register. */
static bool push_link_register(struct kprof_walk *walk, struct pt_regs *regs, unsigned long caller)
{
#ifdef CONFIG_ARM64
	unsigned long link = ptrauth_strip_kernel_insn_pac(regs->regs[30]);

#if defined(CONFIG_KRETPROBES) && !defined(CONFIG_KRETPROBE_ON_RETHOOK)
	/* A kretprobe has taken it over, and that is the task's innermost one. */
	if (kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, link) &&
	    !kprof_is_landmark(KPROF_LANDMARK_DEAD_END, link) && current->kretprobe_instances.first)
		link = ptrauth_strip_kernel_insn_pac(
			(unsigned long)llist_entry(current->kretprobe_instances.first,
						   struct kretprobe_instance, llist)
				->ret_addr);
#endif
	if (link != caller && kprof_map_locate(link - 1) &&
	    !kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, link)) {
		walk->link_register = true;
		return kprof_walk_push(walk, link, false);
	}
#endif
	return true;
}

/* Most architectures can only walk from here, so our own frames come first and are skipped. */
static void walk_from_here(struct kprof_walk *walk, struct pt_regs *regs)
{
	unsigned long *addresses = walk->addresses, pc = instruction_pointer(regs);
	unsigned int count = 0, i = 0;

#ifdef CONFIG_STACKTRACE
	count = stack_trace_save(addresses, walk->most + KPROF_WALK_OWN_FRAMES, 0);
#endif
	while (i < count && addresses[i] != pc)
		i++;
	walk->lost = i == count;
	if (!kprof_walk_push(walk, pc, kprof_regs_are_real(regs)) || ++i >= count ||
	    (kprof_regs_are_real(regs) && !push_link_register(walk, regs, addresses[i])))
		return;
	while (i < count &&
	       kprof_walk_push(walk, addresses[i],
			       kprof_is_landmark(KPROF_LANDMARK_EXCEPTION, addresses[i - 1] - 1)))
		i++;
}

#if defined(CONFIG_X86) && !defined(CONFIG_UNWINDER_GUESS)
static void follow(struct kprof_walk *walk, struct unwind_state *state)
{
	unsigned long address;
	bool guessed = false;

	for (; !unwind_done(state); unwind_next_frame(state)) {
#ifdef CONFIG_UNWINDER_ORC
		bool exact = state->signal;
#else
		bool exact = state->regs;
#endif

		address = unwind_get_return_address(state);
		if (!address || !kprof_walk_push(walk, address, exact))
			return;
		guessed = unwind_error(state);
	}
	/* After a guess, as through BPF code, the error stays set though the walk ends well. */
	walk->lost = !guessed && unwind_error(state);
}

static void walk_from_regs(struct kprof_walk *walk, struct pt_regs *regs)
{
	struct unwind_state state;

	/* An NMI can find a system call still on the user's stack. That one frame is all. */
	if (!kprof_walk_push(walk, regs->ip, true) || regs->sp < TASK_SIZE_MAX)
		return;
	unwind_start(&state, current, regs, NULL);
	follow(walk, &state);
}

static void walk_sleeper(struct kprof_walk *walk, struct task_struct *task)
{
	struct unwind_state state;

	unwind_start(&state, task, NULL, NULL);
	follow(walk, &state);
}
#else
#define walk_from_regs walk_from_here

static void walk_sleeper(struct kprof_walk *walk, struct task_struct *task)
{
#ifdef KPROF_HAVE_SAVE_TSK
	unsigned int count = stack_trace_save_tsk(task, walk->addresses, walk->most, 0), i = 0;

	while (i < count && kprof_walk_push(walk, walk->addresses[i], false))
		i++;
#endif
}
#endif

void kprof_walk_kernel(struct kprof_walk *walk, struct pt_regs *regs)
{
	walk->count = 0;
	if (kprof_regs_are_real(regs))
		walk_from_regs(walk, regs);
	else
		walk_from_here(walk, regs);
	/* A made-up PC is a return address, which a tracer may have replaced. */
	if (unlikely(!walk->count))
		kprof_walk_just(walk, KPROF_LOC_UNKNOWN);
}

/* The caller holds the task's pi_lock, without which it can neither be woken nor die. */
bool kprof_walk_sleeper(struct kprof_walk *walk, struct task_struct *task)
{
	walk->count = 0;
	walk_sleeper(walk, task);
	return walk->count;
}
