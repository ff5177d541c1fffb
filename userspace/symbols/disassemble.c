// SPDX-License-Identifier: GPL-2.0-only
#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/disassemble.h"
#include "util/library.h"

#ifdef HAVE_CAPSTONE
#include <capstone.h>

#define CAPSTONE(function) LIBRARY_FUNCTION(library, function)

/* Relocating its tables would cost every command megabytes of memory. */
static void *library;

struct disassembler {
	struct object *object;
	uint64_t start, size;
	csh handle;
	bool is_x86;

	TABLE(struct relocation) relocations;
};

static char *name_address(const struct disassembler *state, uint64_t address)
{
	const char *name;
	GElf_Off offset;
	GElf_Sym symbol;

	if (address - state->start < state->size)
		return xasprintf("+0x%" PRIx64, address - state->start);
	name = dwfl_module_addrinfo(state->object->module, address, &offset, &symbol, NULL, NULL,
				    NULL);
	/* $x and $d only mark where arm64 code and data begin. */
	if (!name || !*name || *name == '$')
		return NULL;
	return offset ? xasprintf("%s+0x%" PRIx64, name, (uint64_t)offset) : xstrdup(name);
}

/* What a module's instruction will refer to once it is loaded, or NULL. */
static char *name_relocation(const struct disassembler *state, const cs_insn *insn)
{
	for (uint32_t i = 1; i < state->relocations.end; i++) {
		const struct relocation *relocation = &state->relocations.at[i];
		uint64_t target = relocation->target;

		if (relocation->address - insn->address >= insn->size)
			continue;
		if (*relocation->name)
			return xstrdup(relocation->name);
		/* It names a section. x86 counts from the end of the instruction. */
		if (state->is_x86 &&
		    (relocation->type == R_X86_64_PC32 || relocation->type == R_X86_64_PLT32))
			target += insn->address + insn->size - relocation->address;
		return name_address(state, target) ?: xstrdup("(relocated)");
	}
	return NULL;
}

/* The address that ends a direct jump's or call's operands, or NULL. */
static const char *find_branch_target(const struct disassembler *state, const cs_insn *insn)
{
	const char *last = strrchr(insn->op_str, ' ');

	/* Capstone 4 puts arm64's bl in no group. */
	if (!CAPSTONE(cs_insn_group)(state->handle, insn, CS_GRP_JUMP) &&
	    !CAPSTONE(cs_insn_group)(state->handle, insn, CS_GRP_CALL) &&
	    strcmp(insn->mnemonic, "bl"))
		return NULL;
	last = last ? last + 1 : insn->op_str;
	return *last == '#' || (state->is_x86 && last == insn->op_str && *last != '*') ? last :
											 NULL;
}

static char *spell(const struct disassembler *state, const cs_insn *insn)
{
	const char *target = find_branch_target(state, insn);
	char *name = name_relocation(state, insn), *text, *safe;

	if (!name && target && *target)
		name = name_address(state, strtoull(target + (*target == '#'), NULL, 0));
	if (name && target)
		text = xasprintf("%-7s %.*s%s", insn->mnemonic, (int)(target - insn->op_str),
				 insn->op_str, name);
	else
		text = xasprintf("%-7s %s%s%s", insn->mnemonic, insn->op_str, name ? "  # " : "",
				 name ?: "");
	safe = escape(trim(text), "");
	free(text);
	free(name);
	return safe;
}

/* Capstone 4 does not know all instructions; these stand at the start of most x86 functions. */
static char *spell_unknown(const struct disassembler *state, const uint8_t *code, size_t *length)
{
	if (state->is_x86 && *length >= 4 && !memcmp(code, "\xf3\x0f\x1e\xfa", 4)) {
		*length = 4;
		return xstrdup("endbr64");
	}
	if (state->is_x86 || *length < 4) {
		*length = 1;
		return xasprintf(".byte   0x%02x", *code);
	}
	*length = 4;
	return xasprintf(".inst   0x%02x%02x%02x%02x", code[3], code[2], code[1], code[0]);
}

static int open_capstone(struct disassembler *state)
{
	char library_name[32];
	GElf_Ehdr header;
	GElf_Addr bias;

	snprintf(library_name, sizeof(library_name), "libcapstone.so.%d", CS_API_MAJOR);
	library = library ?: dlopen(library_name, RTLD_NOW);
	if (!library)
		return fail("%s; install capstone to see instructions", dlerror());
	if (!gelf_getehdr(dwfl_module_getelf(state->object->module, &bias), &header) ||
	    (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64))
		return fail("only x86-64 and arm64 code can be disassembled");
	state->is_x86 = header.e_machine == EM_X86_64;
	if (CAPSTONE(cs_open)(state->is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64,
			      state->is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN, &state->handle))
		return fail("this capstone library was built without that architecture");
	CAPSTONE(cs_option)(state->handle, CS_OPT_DETAIL, CS_OPT_ON);
	if (state->is_x86)
		CAPSTONE(cs_option)(state->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
	return 0;
}

void disassemble(struct object *object, uint64_t address, uint64_t size,
		 struct instructions *instructions)
{
	const uint8_t *code = object_code(object, address, &size);
	struct disassembler state = { .object = object, .start = address, .size = size };
	cs_insn *insn;

	if (!code || open_capstone(&state))
		return;
	TABLE_INIT(&state.relocations, 0);
	object_relocations(object, address, size, &state.relocations.table);
	for (size_t offset = 0, length; offset < size; offset += length) {
		struct instruction instruction = { .offset = offset };
		char *text;

		length = size - offset;
		if (CAPSTONE(cs_disasm)(state.handle, code + offset, length, address + offset, 1,
					&insn)) {
			text = spell(&state, insn);
			length = insn->size;
			CAPSTONE(cs_free)(insn, 1);
		} else {
			text = spell_unknown(&state, code + offset, &length);
		}
		instruction.text = strings_take(&instructions->texts, text);
		table_append(&instructions->table, &instruction);
	}
	table_free(&state.relocations.table);
	CAPSTONE(cs_close)(&state.handle);
}

#else

void disassemble(struct object *object __always_unused, uint64_t address __always_unused,
		 uint64_t size __always_unused, struct instructions *instructions __always_unused)
{
	warnx("this kprof was built without capstone, so it shows no instructions");
}

#endif
