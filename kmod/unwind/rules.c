// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ORC tables are private to the kernel, and their layout changes. So a rule is learnt by
 * watching one step of the kernel's unwinder over a made-up stack in which each word tells its own
 * address. The cache exists while some profile uses it.
 */
#include <linux/mutex.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <asm/unwind.h>

#include "code/map.h"
#include "code/modules.h"
#include "cached.h"
#include "rules.h"

/* Makes each word an invalid address, so that a rule that follows one fails. */
#define MARK BIT_ULL(62)
#define REACH ((KPROF_RULE_WORDS >> __bf_shf(KPROF_RULE_WORDS)) + 1)

static struct laboratory {
	u64 rules[KPROF_RULE_SLOTS];
	unsigned long stack[4 * REACH];
	struct unwind_state before;
	/* Not current, so the unwinder logs nothing, and it has no stack or hooks to consult. */
	struct task_struct nobody;
} * laboratory;

u64 *kprof_rules __read_mostly;

static DEFINE_MUTEX(users_lock);
static unsigned int users;

static u64 make_rule(enum kprof_rule_kind kind, unsigned long bytes, unsigned long saved_bp)
{
	if (bytes % 8 || bytes / 8 >= REACH || saved_bp > FIELD_MAX(KPROF_RULE_SAVED_BP))
		return FIELD_PREP(KPROF_RULE_KIND, KPROF_RULE_OTHER);
	return FIELD_PREP(KPROF_RULE_KIND, kind) | FIELD_PREP(KPROF_RULE_WORDS, bytes / 8) |
	       FIELD_PREP(KPROF_RULE_SAVED_BP, saved_bp);
}

static u64 observe(unsigned long address)
{
	unsigned long sp = laboratory->before.sp, bp = laboratory->before.bp, saved_bp = 0;
	const u64 other = make_rule(KPROF_RULE_OTHER, 0, 0);
	struct unwind_state state __kprof_unset = laboratory->before;
	bool more;

	state.ip = address;
	more = unwind_next_frame(&state);
	if (state.error)
		return other;
	if (!more)
		return make_rule(KPROF_RULE_END, 0, 0);
	if (state.regs) {
		if (!state.full_regs || !state.signal || state.bp != state.regs->bp)
			return other;
		return make_rule(KPROF_RULE_REGS, (unsigned long)state.regs - sp, 0);
	}
	if (state.signal || state.ip != ((state.sp - 8) ^ MARK))
		return other;
	if (state.bp != bp) {
		saved_bp = (state.sp - 8 - (state.bp ^ MARK)) / 8;
		if (!saved_bp)
			return other;
	}
	if (state.sp > bp)
		return make_rule(KPROF_RULE_BY_BP, state.sp - bp, saved_bp);
	/* The walk checks only the top of such a frame, so nothing may be read below sp. */
	if (state.sp - 8 - saved_bp * 8 < sp)
		return other;
	return make_rule(KPROF_RULE_BY_SP, state.sp - sp, saved_bp);
}

/* Any context with preemption off. Only for text that lasts until a module is unloaded. */
u64 kprof_rules_learn(unsigned long address, u32 loc)
{
	/* The replay must pause wherever a walk may have to end. */
	bool pause = kprof_is_landmark(KPROF_LANDMARK_SOFTIRQ, address) ||
		     kprof_is_landmark(KPROF_LANDMARK_DEAD_END, address);
	u64 rule = pause ? make_rule(KPROF_RULE_OTHER, 0, 0) : observe(address);

	rule |= FIELD_PREP(KPROF_RULE_LOC, loc) | (u16)(address >> 16);
	if (FIELD_GET(KPROF_RULE_KIND, rule) == KPROF_RULE_BY_SP)
		rule |= KPROF_RULE_PLAIN;
	WRITE_ONCE(kprof_rules[(u16)address], rule);
	return rule;
}

/* By now the code map has dropped the module and waited, so none of its rules can come back. */
static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;
	struct kprof_span text = kprof_module_text(mod);
	unsigned long slot;

	if (state != MODULE_STATE_GOING)
		return NOTIFY_DONE;
	for (slot = 0; slot < KPROF_RULE_SLOTS; slot++) {
		unsigned long address = (long)(s16)READ_ONCE(kprof_rules[slot]) * 0x10000 + slot;

		if (kprof_span_holds(&text, address))
			WRITE_ONCE(kprof_rules[slot], 0);
	}
	return NOTIFY_DONE;
}

static struct notifier_block notifier = {
	.notifier_call = module_changed,
	.priority = KPROF_MODULES_PRIORITY - 1,
};

static int create_cache(void)
{
	unsigned int i;
	int error;

	laboratory = kvzalloc(sizeof(*laboratory), GFP_KERNEL);
	if (!laboratory)
		return -ENOMEM;
	for (i = 0; i < ARRAY_SIZE(laboratory->stack); i++)
		laboratory->stack[i] = (unsigned long)&laboratory->stack[i] ^ MARK;
	laboratory->before = (struct unwind_state){
		.stack_info = { STACK_TYPE_TASK, laboratory->stack, laboratory->stack + 4 * REACH },
		.task = &laboratory->nobody,
		.signal = true,
		.sp = (unsigned long)&laboratory->stack[REACH / 2],
		.bp = (unsigned long)&laboratory->stack[REACH / 2 + 2 * REACH],
	};
	kprof_rules = laboratory->rules;
	error = register_module_notifier(&notifier);
	if (error)
		kvfree(laboratory);
	return error;
}

/* Rules hold locations, so the caller is a user of the code map until kprof_rules_put(). */
int kprof_rules_get(void)
{
	int error;

	mutex_lock(&users_lock);
	error = users ? 0 : create_cache();
	if (!error)
		WRITE_ONCE(users, users + 1);
	mutex_unlock(&users_lock);
	return error;
}

void kprof_rules_put(void)
{
	mutex_lock(&users_lock);
	WRITE_ONCE(users, users - 1);
	if (!users) {
		unregister_module_notifier(&notifier);
		kvfree(laboratory);
	}
	mutex_unlock(&users_lock);
}

size_t kprof_rules_bytes(void)
{
	return READ_ONCE(users) ? sizeof(*laboratory) : 0;
}
