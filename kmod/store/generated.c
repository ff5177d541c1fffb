// SPDX-License-Identifier: GPL-2.0-only
/*
 * Such code is named on the spot, while it is certain to be there. Each distinct name and size
 * gets a range of locations. The key of an entry is a struct kprof_kallsym, cut after the name.
 */
#include <linux/string.h>

#include "code/modules.h"
#include "generated.h"

#define RANGE_ALIGN 64

u32 kprof_generated_locate(struct kprof_generated *generated, unsigned long address)
{
	struct kprof_kallsym symbol __aligned(8);
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	size_t length, words;
	unsigned long offset;
	u64 end;

	if (!kprof_kallsyms_lookup(address, &symbol))
		return KPROF_LOC_UNKNOWN;
	/* ftrace keeps the names of freed init text, and gives them to whatever comes next. */
	if (symbol.module[0] && strcmp(symbol.module, "bpf") && !kprof_code_in_module(address))
		return KPROF_LOC_UNKNOWN;

	offset = symbol.offset;
	symbol.offset = 0;
	length = strlen(symbol.name);
	memset(symbol.name + length, 0, 8 - length % 8);
	words = offsetof(struct kprof_kallsym, name) / 8 + length / 8 + 1;
	entry = kprof_table_find(&generated->names, &lookup, (u64 *)&symbol, words);
	if (!entry) {
		entry = kprof_entry_new(&lookup, sizeof(u32), generated->pool,
					generated->pool->size);
		if (!entry)
			return KPROF_LOC_DROPPED;
		end = atomic64_add_return(ALIGN(symbol.size, RANGE_ALIGN), &generated->locs_used);
		if (end > U32_MAX - KPROF_LOC_GENERATED)
			return KPROF_LOC_DROPPED;
		*(u32 *)kprof_entry_value(entry) =
			KPROF_LOC_GENERATED + end - ALIGN(symbol.size, RANGE_ALIGN);
		entry = kprof_table_add(&generated->names, &lookup, entry);
	}
	return *(u32 *)kprof_entry_value(entry) + offset;
}

void kprof_generated_describe(struct kprof_entry *entry, struct kprof_symbol *symbol)
{
	const struct kprof_kallsym *key = (void *)entry->key;

	*symbol = (struct kprof_symbol){
		.module = key->module,
		.build_id = "",
		.name = key->name,
		.loc = *(u32 *)kprof_entry_value(entry),
		.size = key->size,
	};
	if (!key->module[0])
		symbol->module = strstarts(key->name, "bpf_") ? "bpf" : "vmlinux";
}
