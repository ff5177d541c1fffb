/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_CODE_MODULES_H
#define KPROF_CODE_MODULES_H

#include <linux/list.h>

#include "kernel.h"

/* Below kprobes and the like, and above those who must see a module unmapped. */
#define KPROF_MODULES_PRIORITY (-1)

/* A holder of locations. Those made while it is registered keep their names until it leaves. */
struct kprof_code_user {
	struct list_head link;
	u64 since;
};

int kprof_code_get(struct kprof_code_user *user);
void kprof_code_put(struct kprof_code_user *user);
size_t kprof_code_bytes(void);
bool kprof_code_in_module(unsigned long address);

int kprof_modules_visit(const struct module *only, kprof_function_fn *visit, void *data);

void kprof_code_lock(void);
void kprof_code_unlock(void);
int kprof_code_describe(u32 loc, struct kprof_symbol *symbol, struct kprof_kallsym *scratch);

#endif
