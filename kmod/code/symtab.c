// SPDX-License-Identifier: GPL-2.0-only
#include <linux/bsearch.h>
#include <linux/slab.h>

#include "sort.h"
#include "symtab.h"

struct source {
	const struct mod_kallsyms *symbols;
	struct kprof_span text, init;
};

/* Returns the name of symbol @i if it names code, by the rules of kallsyms. */
static const char *code_symbol(const struct source *source, unsigned int i, u32 *offset)
{
	const Elf_Sym *symbol = &source->symbols->symtab[i];
	const char *name = source->symbols->strtab + symbol->st_name;
	unsigned long address = kallsyms_symbol_value(symbol);

	cond_resched();
	if (symbol->st_shndx == SHN_UNDEF || !name[0] || name[0] == '$' || strstarts(name, ".L"))
		return NULL;
	if (kprof_span_holds(&source->text, address))
		*offset = address - source->text.start;
	else if (kprof_span_holds(&source->init, address))
		*offset = address - source->init.start + source->text.size;
	else
		return NULL;
	return name;
}

/* Among aliases, kallsyms shows the first in the symbol table: the one whose name came first. */
static int by_offset(const void *a, const void *b, const void *names)
{
	const struct kprof_symtab_entry *left = a, *right = b;

	return kprof_compare(left->offset, right->offset) ?: kprof_compare(left->name, right->name);
}

static int by_name(const void *a, const void *b, const void *names)
{
	const struct kprof_symtab_entry *left = a, *right = b;
	int by_place = by_offset(a, b, names);

	return strcmp(names + left->name, names + right->name) ?: by_place;
}

static void sort_entries(struct kprof_symtab *symtab, cmp_r_func_t compare)
{
	sort_r(symtab->entries, symtab->count, sizeof(symtab->entries[0]), compare, NULL,
	       symtab->names);
}

static void number_namesakes(struct kprof_symtab *symtab)
{
	struct kprof_symtab_entry *entry = symtab->entries;
	u32 i;

	sort_entries(symtab, by_name);
	for (i = 1; i < symtab->count; i++)
		if (!strcmp(symtab->names + entry[i].name, symtab->names + entry[i - 1].name))
			entry[i].ordinal = entry[i - 1].ordinal + 1;
}

/*
 * A function ends where its size says, so that stripped functions and linker veneers are not
 * blamed on a neighbour. A label without a size reaches to the next symbol.
 */
static void settle_extents(struct kprof_symtab *symtab, const struct source *source)
{
	struct kprof_symtab_entry *entry = symtab->entries;
	u32 i, kept = 0;

	sort_entries(symtab, by_offset);
	for (i = 0; i < symtab->count; i++) {
		if (kept && entry[kept - 1].offset == entry[i].offset)
			entry[kept - 1].size = max(entry[kept - 1].size, entry[i].size);
		else
			entry[kept++] = entry[i];
	}
	symtab->count = kept;
	for (i = 0; i < kept; i++) {
		u32 end = source->text.size;

		if (entry[i].offset >= end)
			end += source->init.size;
		if (i + 1 < kept)
			end = min(end, entry[i + 1].offset);
		entry[i].size = min_not_zero(entry[i].size, end - entry[i].offset);
	}
}

/*
 * The caller keeps @mod from getting past its next notifier call. @with_init is for a module that
 * has not passed MODULE_STATE_LIVE. Free the result with kvfree().
 */
struct kprof_symtab *kprof_symtab_copy(struct module *mod, bool with_init)
{
	struct source source = { .symbols = &mod->core_kallsyms, .text = kprof_module_text(mod) };
	size_t count = 0, name_bytes = 0, bytes;
	struct kprof_symtab *symtab;
	const char *name;
	unsigned int i;
	char *names;
	u32 offset;

	if (with_init) {
		source.symbols = rcu_dereference_protected(mod->kallsyms, true);
		source.init = kprof_module_init_text(mod);
	}
	for (i = 1; i < source.symbols->num_symtab; i++) {
		name = code_symbol(&source, i, &offset);
		count += !!name;
		name_bytes += name ? strlen(name) + 1 : 0;
	}
	bytes = struct_size(symtab, entries, count) + name_bytes;
	symtab = kvzalloc(bytes, GFP_KERNEL);
	if (!symtab)
		return NULL;
	symtab->bytes = bytes;
	names = (char *)symtab + bytes - name_bytes;
	symtab->names = names;
	for (i = 1; i < source.symbols->num_symtab; i++) {
		name = code_symbol(&source, i, &offset);
		if (!name)
			continue;
		symtab->entries[symtab->count++] = (struct kprof_symtab_entry){
			.offset = offset,
			.size = source.symbols->symtab[i].st_size,
			.name = names - symtab->names,
		};
		names += strscpy(names, name, symtab->names + name_bytes - names) + 1;
	}
	number_namesakes(symtab);
	settle_extents(symtab, &source);
	return symtab;
}

static int holds_offset(const void *key, const void *element)
{
	const struct kprof_symtab_entry *entry = element;
	u32 offset = *(const u32 *)key;

	return offset < entry->offset ? -1 : offset - entry->offset >= entry->size;
}

const struct kprof_symtab_entry *kprof_symtab_find(const struct kprof_symtab *symtab, u32 offset)
{
	return bsearch(&offset, symtab->entries, symtab->count, sizeof(symtab->entries[0]),
		       holds_offset);
}
