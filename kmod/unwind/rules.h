/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the ORC unwinder does at one address, in one word, so that CPUs and NMIs can share a cache
 * of rules with plain loads and stores:
 *
 *   63..32  the address's location
 *   31..23  the distance to the caller's stack pointer (or to the saved registers), in words
 *   22      KPROF_RULE_PLAIN
 *   21..19  the kind
 *   18..16  if not 0: the caller's bp is saved this many words below the return address
 *   15..0   bits 31..16 of the address. Bits 15..0 choose the slot; in text, the rest are ones
 */
#ifndef KPROF_UNWIND_RULES_H
#define KPROF_UNWIND_RULES_H

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/compiler.h>

#define KPROF_RULE_LOC GENMASK_ULL(63, 32)
#define KPROF_RULE_WORDS GENMASK_ULL(31, 23)
#define KPROF_RULE_PLAIN BIT_ULL(22) /* of kind BY_SP, as is nearly every frame */
#define KPROF_RULE_KIND GENMASK_ULL(21, 19)
#define KPROF_RULE_SAVED_BP GENMASK_ULL(18, 16)
#define KPROF_RULE_TAG GENMASK_ULL(15, 0)

#define KPROF_RULE_SLOTS 0x10000

enum kprof_rule_kind {
	KPROF_RULE_NONE, /* an empty slot */
	KPROF_RULE_BY_SP,
	KPROF_RULE_BY_BP,
	KPROF_RULE_REGS, /* a full struct pt_regs, above sp */
	KPROF_RULE_END,
	KPROF_RULE_OTHER, /* left to the kernel's unwinder each time */
};

extern u64 *kprof_rules;

u64 kprof_rules_learn(unsigned long address, u32 loc);

static __always_inline bool kprof_rule_is_for(u64 rule, unsigned long address)
{
	return (long)address >> 16 == (s16)rule;
}

#endif
