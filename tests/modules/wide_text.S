/* SPDX-License-Identifier: GPL-2.0-only */
#include <linux/linkage.h>

#ifdef CONFIG_ARM64
#define NOP4 nop
#define CALL bl
#define RET ret
#else
#define NOP4 .byte 0x0f, 0x1f, 0x40, 0x00
#define CALL call
#endif

	.macro define_and_call
	.pushsection .text.wide, "ax"
	.balign 4
	.type wide_\@, @function
wide_\@:
	.rept 30
	NOP4
	.endr
	RET
	.size wide_\@, . - wide_\@
	.popsection
	CALL wide_\@
	.endm

	.text
SYM_FUNC_START(wide_all)
#ifdef CONFIG_ARM64
	stp x29, x30, [sp, -16]!
	mov x29, sp
#endif
	.rept 2000
	define_and_call
	.endr
#ifdef CONFIG_ARM64
	ldp x29, x30, [sp], 16
#endif
	RET
SYM_FUNC_END(wide_all)
