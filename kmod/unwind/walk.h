/* SPDX-License-Identifier: GPL-2.0-only */
/* Call stacks of the interrupted code, as locations. Any context with preemption off. */
#ifndef KPROF_UNWIND_WALK_H
#define KPROF_UNWIND_WALK_H

#include <linux/ptrace.h>
#include <kprof/format.h>

#include "code/landmarks.h"
#include "store/generated.h"

/* Room for the frames of the sampling interrupt, which a generic walk has to pass through. */
#define KPROF_WALK_OWN_FRAMES 48

struct kprof_walk {
	struct kprof_generated *generated;
	enum kprof_context context; /* interrupt work ends where it was entered */
	unsigned int most;
	unsigned long *addresses; /* scratch for most + KPROF_WALK_OWN_FRAMES */

	u32 *locs; /* the PC, then its callers by the last byte of each call */
	unsigned int count;
	unsigned int relearnt; /* the last frame whose rule was learnt, plus 1 */
	bool lost; /* the walk failed before the end of the stack */
	bool link_register; /* locs[1] is from the link register, which may be stale */
};

void kprof_walk_kernel(struct kprof_walk *walk, struct pt_regs *regs);
bool kprof_walk_sleeper(struct kprof_walk *walk, struct task_struct *task);
bool kprof_walk_push(struct kprof_walk *walk, unsigned long address, bool exact);

static inline bool kprof_walk_push_loc(struct kprof_walk *walk, unsigned long address, u32 loc)
{
	walk->locs[walk->count++] = loc;
	if (walk->context == KPROF_CONTEXT_SOFTIRQ &&
	    kprof_is_landmark(KPROF_LANDMARK_SOFTIRQ, address))
		return false;
	if (IS_ENABLED(CONFIG_X86) && kprof_is_landmark(KPROF_LANDMARK_DEAD_END, address)) {
		walk->lost = true;
		return false;
	}
	return walk->count < walk->most;
}

static __always_inline void kprof_walk_just(struct kprof_walk *walk, u32 loc)
{
	walk->locs[0] = loc;
	walk->count = 1;
}

/* Fills in as much of @regs as a walk from the calling function needs. */
static __always_inline struct pt_regs *kprof_regs_here(struct pt_regs *regs)
{
#ifdef CONFIG_X86_64
	regs->cs = __KERNEL_CS;
	regs->flags = X86_EFLAGS_FIXED;
	asm volatile("lea (%%rip), %0; mov %%rsp, %1; mov %%rbp, %2"
		     : "=a"(regs->ip), "=c"(regs->sp), "=d"(regs->bp), ASM_CALL_CONSTRAINT);
#else
	memset(regs, 0, sizeof(*regs));
	instruction_pointer_set(regs, _RET_IP_);
#endif
	return regs;
}

/* Software events may bring made-up registers, which have no frame of their own to start from. */
static inline bool kprof_regs_are_real(const struct pt_regs *regs)
{
#ifdef CONFIG_X86
	return regs->flags & X86_EFLAGS_FIXED;
#elif defined(CONFIG_ARM64)
	return regs->regs[30];
#else
	return true;
#endif
}

#endif
