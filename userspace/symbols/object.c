// SPDX-License-Identifier: GPL-2.0-only
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "symbols/object.h"

struct code_symbol {
	const char *name;
	uint64_t address, size;
	uint32_t section;
	bool is_init;
};

/* debuginfo.c does the searching, and checks what it finds. */
static int find_nothing(struct Dwfl_Module *module __always_unused, void **data __always_unused,
			const char *name __always_unused, Dwarf_Addr base __always_unused,
			const char *file __always_unused, const char *link __always_unused,
			GElf_Word crc __always_unused, char **found __always_unused)
{
	return -1;
}

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = find_nothing,
	.section_address = dwfl_offline_section_address,
};

static char *read_build_id(Dwfl_Module *module)
{
	const unsigned char *bytes;
	GElf_Addr address;
	int size = dwfl_module_build_id(module, &bytes, &address);
	char *hex = xcalloc(size > 0 ? size + 1 : 1, 2);

	for (int i = 0; i < size; i++)
		sprintf(hex + 2 * i, "%02x", bytes[i]);
	return hex;
}

struct object *object_open(const char *path)
{
	struct object *object;
	struct stat status;

	/* Opening a FIFO would wait for ever. */
	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	object = xcalloc(1, sizeof(*object));
	TABLE_INIT(&object->symbols, 0);
	object->path = xstrdup(path);
	object->dwfl = dwfl_begin(&callbacks);
	object->module = dwfl_report_offline(object->dwfl, path, path, -1) ?:
				 dwfl_report_offline(object->dwfl, path, path, unpack_zstd(path));
	if (!object->module || dwfl_report_end(object->dwfl, NULL, NULL)) {
		object_close(object);
		return NULL;
	}
	object->build_id = read_build_id(object->module);
	return object;
}

void object_close(struct object *object)
{
	if (!object)
		return;
	spans_free(object->units);
	table_free(&object->symbols.table);
	dwfl_end(object->dwfl);
	free(object->build_id);
	free(object->path);
	free(object);
}

bool object_has_lines(struct object *object)
{
	Dwarf_CU *unit;
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(object->module, &bias);

	return dwarf && !dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL);
}

/* The next section after @section that has bytes of code, or NULL. */
static Elf_Scn *next_code_section(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	while (elf && (section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == SHT_PROGBITS &&
		    (header->sh_flags & SHF_EXECINSTR) && header->sh_size)
			return section;
	return NULL;
}

bool object_has_code(struct object *object)
{
	GElf_Shdr header;
	GElf_Addr bias;

	return next_code_section(dwfl_module_getelf(object->module, &bias), NULL, &header);
}

/* By name, and then in the order that ordinals count in. */
static int compare_symbols(const void *first, const void *second)
{
	const struct code_symbol *a = first, *b = second;
	int order = strcmp(a->name, b->name) ?: COMPARE(a->is_init, b->is_init);

	return order ?: COMPARE(a->section, b->section) ?: COMPARE(a->address, b->address);
}

static void read_symbols(struct object *object)
{
	int count = dwfl_module_getsymtab(object->module);

	for (int i = 1; i < count; i++) {
		struct code_symbol symbol;
		const char *section_name;
		size_t section_names;
		GElf_Shdr header;
		GElf_Addr address;
		GElf_Sym entry;
		Elf *elf;

		symbol.name = dwfl_module_getsym_info(object->module, i, &entry, &address,
						      &symbol.section, &elf, NULL);
		if (!symbol.name || !gelf_getshdr(elf_getscn(elf, symbol.section), &header) ||
		    !(header.sh_flags & SHF_EXECINSTR) || elf_getshdrstrndx(elf, &section_names))
			continue;
		section_name = elf_strptr(elf, section_names, header.sh_name);
		symbol.is_init = section_name && !strncmp(section_name, ".init", strlen(".init"));
		symbol.address = address;
		symbol.size = entry.st_size;
		table_append(&object->symbols.table, &symbol);
	}
	qsort(object->symbols.at + 1, object->symbols.end - 1, sizeof(struct code_symbol),
	      compare_symbols);
}

/* Returns the first symbol called @name, and in @count how many there are. */
static const struct code_symbol *find_symbols(struct object *object, const char *name,
					      size_t *count)
{
	uint32_t low = 1, high;

	if (object->symbols.end == 1)
		read_symbols(object);
	for (high = object->symbols.end; low < high;) {
		uint32_t middle = low + (high - low) / 2;

		if (strcmp(object->symbols.at[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	while (high < object->symbols.end && !strcmp(object->symbols.at[high].name, name))
		high++;
	*count = high - low;
	return &object->symbols.at[low];
}

bool object_find_function(struct object *object, const struct profile *profile, uint32_t number,
			  uint64_t *address, uint64_t *size)
{
	const struct function *function = &profile->functions.at[number];
	const struct symbol *symbol = &profile->symbols.at[function->symbol];
	const struct code_symbol *found, *stext;
	size_t count, index = symbol->ordinal, has_stext;

	found = find_symbols(object, profile_string(profile, symbol->name), &count);
	if (count > 1 && !strcmp(profile_string(profile, symbol->module_name), "vmlinux")) {
		stext = find_symbols(object, "_stext", &has_stext);
		if (!has_stext)
			return false;
		for (index = 0; index < count; index++)
			if (found[index].address - stext->address == function->start)
				break;
	}
	if (index >= count)
		return false;
	*address = found[index].address;
	*size = found[index].size;
	return true;
}

static Elf_Scn *find_code_section(Elf *elf, uint64_t address, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;

	do {
		section = next_code_section(elf, section, header);
	} while (section && address - header->sh_addr >= header->sh_size);
	return section;
}

const uint8_t *object_code(struct object *object, uint64_t address, uint64_t *size)
{
	GElf_Shdr header;
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(object->module, &bias);
	Elf_Data *data = elf_getdata(find_code_section(elf, address - bias, &header), NULL);
	uint64_t offset;

	if (!data || !data->d_buf)
		return NULL;
	offset = address - bias - header.sh_addr;
	if (offset >= data->d_size)
		return NULL;
	if (*size > data->d_size - offset)
		*size = data->d_size - offset;
	return (const uint8_t *)data->d_buf + offset;
}

void object_relocations(struct object *object, uint64_t address, uint64_t size, struct table *found)
{
	GElf_Shdr code_header, header;
	GElf_Addr bias, target;
	Elf *elf = dwfl_module_getelf(object->module, &bias);
	Elf_Scn *code = find_code_section(elf, address - bias, &code_header), *section = NULL;
	GElf_Ehdr file;

	/* A vmlinux may keep its relocations, but they are applied. */
	if (!code || !gelf_getehdr(elf, &file) || file.e_type != ET_REL)
		return;
	while ((section = elf_nextscn(elf, section))) {
		GElf_Rela entry;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
		    header.sh_info != elf_ndxscn(code))
			continue;
		for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &entry); i++) {
			struct relocation relocation = {
				.address = bias + code_header.sh_addr + entry.r_offset,
				.type = GELF_R_TYPE(entry.r_info),
			};
			GElf_Word home;
			GElf_Sym symbol;

			if (relocation.address - address >= size)
				continue;
			relocation.name = dwfl_module_getsym_info(object->module,
								  GELF_R_SYM(entry.r_info), &symbol,
								  &target, &home, NULL, NULL);
			if (!relocation.name)
				continue;
			if (home != SHN_UNDEF)
				relocation.target = target + entry.r_addend;
			table_append(found, &relocation);
		}
	}
}
