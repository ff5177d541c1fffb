// SPDX-License-Identifier: GPL-2.0-only
/* sprint_symbol() is all of kallsyms that modules may use, so its text is taken apart again. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "kallsyms.h"

/* Any context. Returns false if @address has no name. */
bool kprof_kallsyms_lookup(unsigned long address, struct kprof_kallsym *symbol)
{
	char *at;

	sprint_symbol(symbol->name, address);
	at = strchr(symbol->name, '+');
	if (!at)
		return false;
	*at = '\0';
	symbol->offset = simple_strtoul(at + 1, &at, 16);
	symbol->size = simple_strtoul(at + 1, &at, 16);
	memset(symbol->module, 0, sizeof(symbol->module));
	if (*at)
		memcpy(symbol->module, at + 2,
		       min(strcspn(at + 2, " ]"), sizeof(symbol->module) - 1));
	return symbol->offset < symbol->size;
}
