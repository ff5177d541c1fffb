// SPDX-License-Identifier: GPL-2.0-only
/* Rewrites a profile's stacks with what debug information says, for every report and export. */
#include <stdlib.h>
#include <string.h>

#include "symbols/debuginfo.h"
#include "symbols/object.h"

struct expansion {
	struct debuginfo *debuginfo;
	struct profile *profile;
	bool lines;
	size_t resolved; /* frames */

	TABLE(uint32_t)
	chains; /* for each frame, those that replace it, outermost first, and a 0 */
	uint32_t *chain_of_frame;
};

static uint32_t place_frame(struct expansion *expansion, struct frame frame,
			    const struct place *place)
{
	struct profile *profile = expansion->profile;
	struct function function = profile->functions.at[frame.function];
	struct symbol symbol = profile->symbols.at[function.symbol];

	if (place->function) {
		symbol.name = strings_add(&profile->strings, place->function);
		symbol.ordinal = 0;
		symbol.inlined = true;
		function.start = 0;
		function.size = 0;
	}
	if (expansion->lines) {
		symbol.file = strings_add(&profile->strings, place_short_file(place));
		symbol.line = place->line;
	}
	function.symbol = table_intern(&profile->symbols.table, &symbol);
	frame = (struct frame){ .function = table_intern(&profile->functions.table, &function) };
	return table_intern(&profile->frames.table, &frame);
}

static size_t find_places(struct expansion *expansion, struct frame frame, struct place *places)
{
	const struct profile *profile = expansion->profile;
	uint32_t module = profile->functions.at[frame.function].module;
	struct object *object;
	uint64_t address, size;

	/* Markers and BPF programs have no file, so there is nothing to complain of. */
	if (!module || !strcmp(profile_string(profile, profile->modules.at[module].name), "bpf"))
		return 0;
	object = debuginfo_find(expansion->debuginfo, module, NEED_LINES);
	if (!object || !object_find_function(object, profile, frame.function, &address, &size))
		return 0;
	return object_places(object, address + frame.offset, places);
}

static const uint32_t *chain_of(struct expansion *expansion, uint32_t number)
{
	if (!expansion->chain_of_frame[number]) {
		struct frame frame = expansion->profile->frames.at[number];
		struct place places[INLINE_DEPTH_MAX];
		size_t count = find_places(expansion, frame, places);

		expansion->chain_of_frame[number] = expansion->chains.end;
		for (size_t i = 0; i < count; i++)
			table_append(&expansion->chains.table,
				     &(uint32_t){ place_frame(expansion, frame, &places[i]) });
		if (count)
			expansion->resolved++;
		else
			table_append(&expansion->chains.table, &number);
		table_append(&expansion->chains.table, &(uint32_t){ 0 });
	}
	return &expansion->chains.at[expansion->chain_of_frame[number]];
}

static int expand_stacks(struct expansion *expansion)
{
	struct profile *profile = expansion->profile;
	bool *used = profile_used_stacks(profile);
	typeof(profile->stacks) old = profile->stacks;
	struct {
		uint32_t stack, depth;
	} *new = xcalloc(old.end, sizeof(*new));
	int error = 0;

	TABLE_INIT(&profile->stacks, sizeof(struct stack));
	for (uint32_t i = 1; i < old.end && !error; i++) {
		if (!used[i])
			continue;
		new[i] = new[old.at[i].parent];
		for (const uint32_t *frame = chain_of(expansion, old.at[i].frame); *frame;
		     frame++) {
			struct stack stack = { new[i].stack, *frame };

			new[i].stack = table_intern(&profile->stacks.table, &stack);
			new[i].depth++;
		}
		if (new[i].depth > PROFILE_DEPTH_MAX)
			error = fail(
				"with inlined functions a stack is over %d frames deep; lower depth=",
				KPROF_STACK_DEPTH_MAX);
	}
	for (uint32_t i = 1; i < profile->rows.end; i++)
		profile->rows.at[i].stack = new[profile->rows.at[i].stack].stack;
	table_drop_index(&profile->stacks.table);
	table_free(&old.table);
	free(used);
	free(new);
	return error;
}

uint32_t debuginfo_place_site(struct debuginfo *debuginfo, struct profile *profile, uint32_t site)
{
	struct expansion expansion = { .debuginfo = debuginfo, .profile = profile, .lines = true };
	struct frame frame = profile->frames.at[site];
	struct place places[INLINE_DEPTH_MAX];
	size_t count;

	if (profile->symbols.at[profile_frame_symbol(profile, site)].file)
		return site;
	count = find_places(&expansion, frame, places);
	return count ? place_frame(&expansion, frame, &places[count - 1]) : site;
}

static int expand_sites(struct debuginfo *debuginfo, struct profile *profile)
{
	uint32_t *placed;

	if (profile->events.end == 1)
		return fail(
			"timed calls have source lines only where they were made; use 'kprof time --timeline'");
	placed = xcalloc(profile->frames.end, sizeof(*placed));
	for (uint32_t i = 1; i < profile->events.end; i++) {
		uint32_t *site = &profile->events.at[i].site;

		if (*site && !placed[*site])
			placed[*site] = debuginfo_place_site(debuginfo, profile, *site);
		*site = placed[*site];
	}
	free(placed);
	return 0;
}

static int expand_rows(struct debuginfo *debuginfo, struct profile *profile, bool lines)
{
	struct expansion expansion = {
		.debuginfo = debuginfo,
		.profile = profile,
		.lines = lines,
		.chain_of_frame = xcalloc(profile->frames.end, sizeof(uint32_t)),
	};
	int error;

	TABLE_INIT(&expansion.chains, 0);
	error = expand_stacks(&expansion);
	if (!error && !expansion.resolved && profile->weight)
		error = fail("found no source line for any sample");
	table_free(&expansion.chains.table);
	free(expansion.chain_of_frame);
	return error;
}

int debuginfo_expand(struct debuginfo *debuginfo, struct profile *profile, bool lines)
{
	return profile_is_timed(profile) ? expand_sites(debuginfo, profile) :
					   expand_rows(debuginfo, profile, lines);
}
