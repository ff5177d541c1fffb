/* SPDX-License-Identifier: GPL-2.0-only */
/* A copy of a module's function names, which can outlive the module. */
#ifndef KPROF_CODE_SYMTAB_H
#define KPROF_CODE_SYMTAB_H

#include "compat.h"

struct kprof_symtab_entry {
	u32 offset; /* in the module's text, with the init text placed after it */
	u32 size;
	u32 ordinal;
	u32 name; /* index into names */
};

struct kprof_symtab {
	size_t bytes;
	char *names;
	u32 count;
	struct kprof_symtab_entry entries[];
};

struct kprof_symtab *kprof_symtab_copy(struct module *mod, bool with_init);
const struct kprof_symtab_entry *kprof_symtab_find(const struct kprof_symtab *symtab, u32 offset);

#endif
