// SPDX-License-Identifier: GPL-2.0-only
/*
 * Such code is named on the spot, while it is certain to be there. Each distinct name and size
 * gets a range of locations. The key of an entry is a struct kprof_kallsym, cut after the name.
 */
#include <linux/string.h>
#include <kprof/scope.h>

#include "code/modules.h"
#include "generated.h"

#define RANGE_ALIGN 64

/* Returns NULL if there is no room. */
static struct kprof_entry *intern(struct kprof_generated *generated, struct kprof_kallsym *symbol)
{
	size_t length = strlen(symbol->name), room = ALIGN(symbol->size + 1, RANGE_ALIGN);
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	u64 end;

	symbol->offset = 0;
	memset(symbol->name + length, 0, 8 - length % 8);
	entry = kprof_table_find(&generated->names, &lookup, (u64 *)symbol,
				 offsetof(struct kprof_kallsym, name) / 8 + length / 8 + 1);
	if (entry)
		return entry;
	entry = kprof_entry_new(&lookup, sizeof(u32), generated->pool, generated->pool->size);
	if (!entry)
		return NULL;
	end = atomic64_add_return(room, &generated->locs_used);
	if (end > U32_MAX - KPROF_LOC_GENERATED)
		return NULL;
	*(u32 *)kprof_entry_value(entry) = KPROF_LOC_GENERATED + end - room;
	return kprof_table_add(&generated->names, &lookup, entry);
}

u32 kprof_generated_locate(struct kprof_generated *generated, unsigned long address)
{
	struct kprof_kallsym symbol __aligned(8) __kprof_unset;
	struct kprof_entry *entry;
	unsigned long offset;

	if (!kprof_kallsyms_lookup(address, &symbol))
		return KPROF_LOC_UNKNOWN;
	/* ftrace keeps the names of freed init text, and gives them to whatever comes next. */
	if (symbol.module[0] && strcmp(symbol.module, "bpf") && !kprof_code_in_module(address))
		return KPROF_LOC_UNKNOWN;
	offset = symbol.offset;
	entry = intern(generated, &symbol);
	return entry ? *(u32 *)kprof_entry_value(entry) + offset : KPROF_LOC_DROPPED;
}

/*
 * A scope is a name of size 0. Points @module and @name to copies that last as long as the store.
 * Returns KPROF_LOC_NONE if there is no room.
 */
u32 kprof_generated_scope(struct kprof_generated *generated, const char **module, const char **name)
{
	struct kprof_kallsym symbol __aligned(8) __kprof_unset, *copy;
	struct kprof_entry *entry;

	symbol.size = 0;
	strscpy_pad(symbol.module, *module, sizeof(symbol.module));
	strscpy(symbol.name, *name, KPROF_SCOPE_NAME_MAX + 1);
	entry = intern(generated, &symbol);
	if (!entry)
		return KPROF_LOC_NONE;
	copy = (void *)entry->key;
	*module = copy->module;
	*name = copy->name;
	return *(u32 *)kprof_entry_value(entry);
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
		.is_scope = !key->size,
	};
	if (!key->module[0])
		symbol->module = strstarts(key->name, "bpf_") ? "bpf" : "vmlinux";
}
