/* SPDX-License-Identifier: GPL-2.0-only */
/* The core kernel's text. */
#ifndef KPROF_CODE_KERNEL_H
#define KPROF_CODE_KERNEL_H

#include "compat.h"
#include "kallsyms.h"
#include "location.h"

extern struct kprof_span kprof_kernel_text;

/* The symbol's strings last only for the call. A result other than 0 ends the visit. */
typedef int kprof_function_fn(void *data, const struct kprof_symbol *symbol, unsigned long address);

int kprof_kernel_init(void);
void kprof_kernel_exit(void);
int kprof_kernel_visit(kprof_function_fn *visit, void *data);
size_t kprof_kernel_bytes(void);
bool kprof_kernel_describe(u32 loc, struct kprof_symbol *symbol, struct kprof_kallsym *scratch);

#endif
