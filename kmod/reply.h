/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user reads back from ctl. */
#ifndef KPROF_REPLY_H
#define KPROF_REPLY_H

#include <linux/compiler.h>

struct kprof_reply {
	char text[1024];
};

__printf(2, 3) void kprof_reply_add(struct kprof_reply *reply, const char *format, ...);
__printf(2, 3) void kprof_reply_refusal(struct kprof_reply *reply, const char *format, ...);

/* Replies and logs "cause; remedy", and yields @error. */
#define kprof_refuse(reply, error, ...) (kprof_reply_refusal(reply, __VA_ARGS__), (error))

#define kprof_refuse_memory(reply) \
	kprof_refuse(reply, -ENOMEM, "out of memory; free some or lower memory=")

#define kprof_refuse_lack(reply, feature, config) \
	kprof_refuse(reply, -EOPNOTSUPP, "%s needs %s; boot a kernel that has it", feature, config)

/* For tables: the name of a config option if the kernel lacks it, else NULL. */
#define KPROF_NEEDS(config) (IS_BUILTIN(config) ? NULL : #config)

#endif
