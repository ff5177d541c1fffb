// SPDX-License-Identifier: GPL-2.0-only
/*
 * Replays cached rules, and keeps a struct unwind_state just as the kernel's unwinder would have
 * it. So whatever is not plain, be it a change of stack, generated code or a tracer's hook, costs
 * one step of the kernel's unwinder, and the replay goes on after it.
 *
 * The state always describes a frame that has not been added yet.
 */
#include <linux/sched/task_stack.h>
#include <asm/unwind.h>

#include "cached.h"
#include "rules.h"

/* Learnt from the kernel's unwinder: the kernel does not export it. */
static DEFINE_PER_CPU(struct stack_info, irq_stack);

static __always_inline unsigned long read_stack(unsigned long address)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)address);
}

static __always_inline bool stack_holds(const struct stack_info *stack, unsigned long address)
{
	return address >= (unsigned long)stack->begin && address < (unsigned long)stack->end;
}

/* The replay reads only between sp and this. */
static __always_inline unsigned long stack_limit(const struct unwind_state *state)
{
	return stack_holds(&state->stack_info, state->sp) ? (unsigned long)state->stack_info.end :
							    0;
}

/* Sets what the replay needs. Most walks never need more. */
static __always_inline void start_state(struct unwind_state *state, struct pt_regs *regs)
{
	unsigned long *base = task_stack_page(current);

	state->stack_info.type = STACK_TYPE_TASK;
	state->stack_info.begin = base;
	state->stack_info.end = base + THREAD_SIZE / sizeof(*base);
	state->task = NULL;
	state->signal = true;
	state->regs = regs;
	state->ip = regs->ip;
	state->sp = regs->sp;
	state->bp = regs->bp;
	if (unlikely(!stack_holds(&state->stack_info, regs->sp))) {
		state->stack_info = *this_cpu_ptr(&irq_stack);
		/* A type that x86-64 does not use, so that the kernel looks the stack up. */
		if (!state->stack_info.type || !stack_holds(&state->stack_info, regs->sp))
			state->stack_info = (struct stack_info){ STACK_TYPE_SOFTIRQ };
	}
}

static void complete_state(struct unwind_state *state)
{
	if (state->task)
		return;
	*state = (struct unwind_state){
		.stack_info = { state->stack_info.type, state->stack_info.begin,
				state->stack_info.end },
		.stack_mask = BIT(state->stack_info.type),
		.task = current,
		.signal = state->signal,
		.full_regs = true,
		.regs = state->regs,
		.ip = state->ip,
		.sp = state->sp,
		.bp = state->bp,
	};
}

static bool step_by_kernel(struct kprof_walk *walk, struct unwind_state *state)
{
	struct stack_info *known = this_cpu_ptr(&irq_stack);
	bool guessed;

	complete_state(state);
	guessed = unwind_error(state);
	if (!unwind_next_frame(state)) {
		walk->lost = !guessed && unwind_error(state);
		return false;
	}
	if (state->stack_info.type == STACK_TYPE_IRQ && !known->type) {
		known->begin = state->stack_info.begin;
		known->end = state->stack_info.end;
		barrier(); /* for an NMI */
		known->type = STACK_TYPE_IRQ;
	}
	return true;
}

static __always_inline void returned_to(struct unwind_state *state, unsigned long ip,
					unsigned long sp, unsigned long bp)
{
	state->ip = ip;
	state->sp = sp;
	state->bp = bp;
	state->signal = false;
	state->regs = NULL;
	state->prev_regs = NULL;
}

static __always_inline bool is_user_frame(u64 rule, unsigned long regs, unsigned long limit)
{
	return FIELD_GET(KPROF_RULE_KIND, rule) == KPROF_RULE_REGS &&
	       regs + sizeof(struct pt_regs) <= limit &&
	       (long)read_stack(regs + offsetof(struct pt_regs, ip)) >= 0;
}

static __always_inline unsigned long frame_bytes(u64 rule)
{
	return (unsigned long)((u32)rule >> __bf_shf(KPROF_RULE_WORDS)) * 8;
}

/* For the rare paths, so that the common one need not keep the value for them. */
static __always_inline unsigned long frame_bytes_again(u64 rule)
{
	OPTIMIZER_HIDE_VAR(rule);
	return frame_bytes(rule);
}

/* Most frames save their caller's bp, and few need it. So it is read only when they do. */
struct lazy_bp {
	u64 rule; /* of the last frame that saved it, or 0 */
	unsigned long word; /* that frame's caller's sp, or else the value */
};

static __always_inline unsigned long read_bp(struct lazy_bp bp)
{
	return bp.rule ? read_stack(bp.word - 8 - FIELD_GET(KPROF_RULE_SAVED_BP, bp.rule) * 8) :
			 bp.word;
}

/* Adds frames for as long as their rules are cached and plain. Returns whether the walk goes on. */
static __always_inline bool replay(struct kprof_walk *walk, struct unwind_state *state)
{
	unsigned long address = state->ip - !state->signal, sp = state->sp;
	struct lazy_bp bp = { 0, state->bp };
	u32 *out = walk->locs + walk->count, *end = walk->locs + walk->most;
	unsigned long limit = stack_limit(state);
	const u64 *rules = kprof_rules;
	bool more = false;

	/* Or the compiler loads it again for each frame. */
	OPTIMIZER_HIDE_VAR(rules);
	do {
		/* With the next line it is read once, and gcc spends one instruction less. */
		u64 rule = data_race(rules[(u16)address]);

		OPTIMIZER_HIDE_VAR(rule);
		if (unlikely(!kprof_rule_is_for(rule, address)))
			goto other;
		if (likely(rule & KPROF_RULE_PLAIN)) {
			sp += frame_bytes(rule);
			if (unlikely(sp > limit)) {
				sp -= frame_bytes_again(rule);
				goto other;
			}
		} else if (is_user_frame(rule, sp + frame_bytes_again(rule), limit)) {
			*out++ = FIELD_GET(KPROF_RULE_LOC, rule);
			goto done;
		} else {
			unsigned long next_sp = read_bp(bp) + frame_bytes_again(rule);

			if (FIELD_GET(KPROF_RULE_KIND, rule) != KPROF_RULE_BY_BP ||
			    next_sp > limit ||
			    next_sp < sp + 8 + FIELD_GET(KPROF_RULE_SAVED_BP, rule) * 8)
				goto other;
			sp = next_sp;
		}
		if (rule & KPROF_RULE_SAVED_BP)
			bp = (struct lazy_bp){ rule, sp };
		address = read_stack(sp - 8) - 1;
		*out++ = FIELD_GET(KPROF_RULE_LOC, rule);
	} while (out < end);
	goto done;

other:
	more = true;
	if (sp != state->sp)
		returned_to(state, read_stack(sp - 8), sp, read_bp(bp));
done:
	walk->count = out - walk->locs;
	return more;
}

/* Whether the hook came straight from the stack, and not from undoing another. */
static bool is_planted(const struct unwind_state *state)
{
	return !state->regs && read_stack(state->sp - 8) == state->ip;
}

/*
 * A tracer has replaced the return address. The kernel's unwinder has a rule for a call through a
 * null pointer, which makes it read that word again and look up the true one.
 */
static bool undo_return_hook(struct kprof_walk *walk, struct unwind_state *state)
{
	state->ip = 0;
	state->signal = true;
	state->sp -= 8;
	return step_by_kernel(walk, state);
}

/* Steps into kernel code that an exception interrupted, if it is on the same stack. */
static bool enter_regs(struct unwind_state *state, struct pt_regs *regs)
{
	unsigned long ip = READ_ONCE_NOCHECK(regs->ip), sp = READ_ONCE_NOCHECK(regs->sp);

	if (sp <= state->sp || !stack_holds(&state->stack_info, sp) ||
	    kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, ip))
		return false;
	returned_to(state, ip, sp, READ_ONCE_NOCHECK(regs->bp));
	state->signal = true;
	state->full_regs = true;
	state->regs = regs;
	return true;
}

static bool step_by_rule(struct kprof_walk *walk, struct unwind_state *state, u64 rule)
{
	unsigned long regs = state->sp + FIELD_GET(KPROF_RULE_WORDS, rule) * 8;

	if (FIELD_GET(KPROF_RULE_KIND, rule) == KPROF_RULE_END)
		return false;
	if (FIELD_GET(KPROF_RULE_KIND, rule) == KPROF_RULE_REGS &&
	    regs + sizeof(struct pt_regs) <= stack_limit(state) &&
	    enter_regs(state, (struct pt_regs *)regs))
		return true;
	return step_by_kernel(walk, state);
}

/* Learns the frame's rule, or adds it and steps to its caller. Returns whether the walk goes on. */
static noinline bool add_other(struct kprof_walk *walk, struct unwind_state *state)
{
	unsigned long address = state->ip - !state->signal;
	u64 rule = READ_ONCE(kprof_rules[(u16)address]);

	if (!rule || !kprof_rule_is_for(rule, address)) {
		/* No rule is kept for the byte before a hook, so that hooks come this way. */
		bool hook = kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, address + 1);

		if (hook && is_planted(state)) {
			if (!undo_return_hook(walk, state))
				return false;
			if (state->ip != address + 1)
				return true;
		}
		if (walk->count && !kprof_span_holds(&kprof_kernel_text, address) &&
		    !unwind_get_return_address(state))
			return false;
		if (hook || !kprof_map_is_lasting(address))
			return kprof_walk_push(walk, state->ip, state->signal) &&
			       step_by_kernel(walk, state);
		rule = kprof_rules_learn(address, kprof_locate(walk->generated, address));
		/* Once only: a rival for the slot could keep the replay from ever seeing it. */
		if (walk->relearnt != walk->count + 1) {
			walk->relearnt = walk->count + 1;
			return true;
		}
	}
	return kprof_walk_push_loc(walk, address, FIELD_GET(KPROF_RULE_LOC, rule)) &&
	       step_by_rule(walk, state, rule);
}

void kprof_walk_cached(struct kprof_walk *walk, struct pt_regs *regs)
{
	struct unwind_state state __kprof_unset;

	/* Both are rare, and end or begin in ways that only the kernel's walk knows. */
	if (unlikely(walk->context == KPROF_CONTEXT_HARDIRQ || !kprof_regs_are_real(regs))) {
		kprof_walk_kernel(walk, regs);
		return;
	}
	start_state(&state, regs);
	walk->count = 0;
	walk->relearnt = 0;
	while (replay(walk, &state) && add_other(walk, &state))
		;
}

/*
 * The unwinder's state is no stable interface. This walks the caller's stack both ways, once
 * learning and once from the cache, to catch a kernel that has changed its meaning.
 */
bool kprof_walk_cached_works(struct kprof_generated *generated)
{
	u32 ours[32], theirs[ARRAY_SIZE(ours)];
	struct kprof_walk walk = { generated, KPROF_CONTEXT_TASK, ARRAY_SIZE(ours) };
	struct pt_regs regs = {};
	unsigned int count, round;
	bool same = true;

	preempt_disable();
	kprof_regs_here(&regs);
	walk.locs = theirs;
	kprof_walk_kernel(&walk, &regs);
	count = walk.count;
	walk.locs = ours;
	for (round = 0; round < 2; round++) {
		kprof_walk_cached(&walk, &regs);
		same &= walk.count == count && !memcmp(ours, theirs, count * sizeof(*ours));
	}
	preempt_enable();
	return same && count > 2;
}
