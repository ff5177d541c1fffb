// SPDX-License-Identifier: GPL-2.0-only
/*
 * From an address to source lines and inlined functions.
 *
 * libdw's own look-ups need .debug_aranges, which clang leaves out, and walk a whole unit for each
 * address. So units, and the functions of each unit that is asked about, are indexed here.
 */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/object.h"

struct span {
	Dwarf_Addr low, high;
	Dwarf_Die die;
	struct spans *functions; /* of a unit; read on demand */
};

struct spans {
	TABLE(struct span);
};

static struct spans *spans_new(void)
{
	struct spans *spans = xcalloc(1, sizeof(*spans));

	TABLE_INIT(spans, 0);
	return spans;
}

void spans_free(struct spans *spans)
{
	if (!spans)
		return;
	for (uint32_t i = 1; i < spans->end; i++)
		spans_free(spans->at[i].functions);
	table_free(&spans->table);
	free(spans);
}

static int add_spans(Dwarf_Die *die, void *argument)
{
	struct span span = { .die = *die };
	struct spans *spans = argument;
	ptrdiff_t next = 0;
	Dwarf_Addr base;

	while ((next = dwarf_ranges(die, next, &base, &span.low, &span.high)) > 0)
		if (span.low < span.high)
			table_append(&spans->table, &span);
	return DWARF_CB_OK;
}

static int compare_spans(const void *first, const void *second)
{
	const struct span *a = first, *b = second;

	return COMPARE(a->low, b->low);
}

static void spans_sort(struct spans *spans)
{
	qsort(spans->at + 1, spans->end - 1, sizeof(struct span), compare_spans);
}

static int compare_address(const void *key, const void *element)
{
	Dwarf_Addr address = *(const Dwarf_Addr *)key;
	const struct span *span = element;

	return address < span->low ? -1 : address >= span->high;
}

static struct span *spans_find(struct spans *spans, Dwarf_Addr address)
{
	return bsearch(&address, spans->at + 1, spans->end - 1, sizeof(struct span),
		       compare_address);
}

static struct span *find_unit(struct object *object, Dwarf *dwarf, Dwarf_Addr address)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	if (!object->units) {
		object->units = spans_new();
		while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
			add_spans(&die, object->units);
		spans_sort(object->units);
	}
	return spans_find(object->units, address);
}

static struct span *find_function(struct span *unit, Dwarf_Addr address)
{
	if (!unit->functions) {
		unit->functions = spans_new();
		dwarf_getfuncs(&unit->die, add_spans, unit->functions, 0);
		spans_sort(unit->functions);
	}
	return spans_find(unit->functions, address);
}

/* Moves @scope to the block or inlined call within it that holds @address. */
static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr address)
{
	Dwarf_Die child;

	for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
	}
	return false;
}

static void read_call_site(Dwarf_Die *unit, Dwarf_Die *call, struct place *place)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return;
	place->file = dwarf_filesrc(files, file, NULL, NULL);
	place->line = line;
}

size_t object_places(struct object *object, uint64_t address, struct place places[INLINE_DEPTH_MAX])
{
	struct span *unit, *function;
	Dwarf_Attribute attribute;
	struct place *place = places;
	const char *directory;
	Dwarf_Line *line;
	Dwarf_Addr bias;
	Dwarf *dwarf;
	int number;

	dwarf = dwfl_module_getdwarf(object->module, &bias);
	if (!dwarf)
		return 0;
	address -= bias;
	unit = find_unit(object, dwarf, address);
	line = unit ? dwarf_getsrc_die(&unit->die, address) : NULL;
	if (!line || dwarf_lineno(line, &number))
		return 0;
	directory = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
	*place = (struct place){ .directory = directory };

	/* Assembly has lines but may have no functions. */
	function = find_function(unit, address);
	if (function) {
		for (Dwarf_Die scope = function->die;
		     place < places + INLINE_DEPTH_MAX - 1 && enter_scope(&scope, address);) {
			if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine ||
			    !dwarf_diename(&scope))
				continue;
			read_call_site(&unit->die, &scope, place++);
			*place = (struct place){ dwarf_diename(&scope), NULL, directory, 0 };
		}
	}
	place->file = dwarf_linesrc(line, NULL, NULL);
	place->line = number;
	return place - places + 1;
}

const char *place_short_file(const struct place *place)
{
	size_t length = place->directory ? strlen(place->directory) : 0;
	const char *file = place->file ?: "";

	if (length && !strncmp(file, place->directory, length) && file[length] == '/')
		file += length + 1;
	while (!strncmp(file, "./", 2))
		file += 2;
	return file;
}
