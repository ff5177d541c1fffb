/* SPDX-License-Identifier: GPL-2.0-only */
/* straddle_hot begins in the middle of a 16-byte bucket, whose first byte is straddle_cold's. */
#include <linux/linkage.h>

#ifdef CONFIG_ARM64
#define RET ret
#elif defined(CONFIG_ARM)
#define RET bx lr
#endif

	.text
	.balign 16
	.type straddle_cold, %function
straddle_cold:
	RET
	.size straddle_cold, . - straddle_cold

	.globl straddle_hot
	.type straddle_hot, %function
straddle_hot:
#ifdef CONFIG_ARM64
	subs x0, x0, 1
	b.ne straddle_hot
#elif defined(CONFIG_ARM)
	subs r0, r0, #1
	bne straddle_hot
#else
	dec %rdi
	jnz straddle_hot
#endif
	RET
	.size straddle_hot, . - straddle_hot
