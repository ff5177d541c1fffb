// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "output/annotation.h"
#include "output/output.h"
#include "profile/listing.h"
#include "symbols/disassemble.h"
#include "symbols/source.h"

/* The weight at one offset of a function. */
struct hit {
	uint32_t function, offset;
	uint64_t self, callees;
};

struct annotator {
	FILE *out;
	const struct profile *profile;
	struct debuginfo *debuginfo;
	struct sources *sources;
	bool lacks_source;

	/* Of the function in hand. */
	struct object *lines; /* may be NULL */
	uint64_t address; /* in that file */
	uint64_t self;
	struct place shown[INLINE_DEPTH_MAX];
	size_t shown_count;
};

static int compare_hits(const void *first, const void *second)
{
	const struct hit *a = first, *b = second;

	return COMPARE(a->function, b->function) ?: COMPARE(a->offset, b->offset);
}

/* Returns the hits in order of function and offset. */
static struct hit *find_hits(const struct profile *profile, const bool *wanted, size_t *count)
{
	struct entry *entries = xcalloc(profile->frames.end, sizeof(*entries));
	uint32_t *keys = xcalloc(profile->frames.end, sizeof(*keys));
	struct hit *hits = xcalloc(profile->frames.end, sizeof(*hits));

	for (uint32_t i = 1; i < profile->frames.end; i++)
		keys[i] = i;
	tally_frames(profile, keys, entries, profile->frames.end);
	*count = 0;
	for (uint32_t i = 1; i < profile->frames.end; i++) {
		const struct frame *frame = &profile->frames.at[i];
		uint64_t self = entries[i].self.weight, total = entries[i].total.weight;

		if (total && wanted[profile_frame_symbol(profile, i)])
			hits[(*count)++] = (struct hit){ frame->function, frame->offset, self,
							 total - self };
	}
	qsort(hits, *count, sizeof(*hits), compare_hits);
	free(entries);
	free(keys);
	return hits;
}

static bool same_place(const struct place *a, const struct place *b)
{
	return a->line == b->line && !strcmp(a->file ?: "", b->file ?: "");
}

#define FIGURES_WIDTH 30

/* Prints the lines that lead to the code at @offset, as far as they differ from the last ones. */
static void print_source(struct annotator *state, uint32_t offset)
{
	struct place places[INLINE_DEPTH_MAX];
	size_t count, same = 0;

	count = state->lines ? object_places(state->lines, state->address + offset, places) : 0;
	while (same < count && same < state->shown_count &&
	       same_place(&places[same], &state->shown[same]))
		same++;
	/* Back from an inlined call, on the line that made it. */
	if (count && same == count && count < state->shown_count)
		same--;
	for (size_t i = same; i < count; i++) {
		char *text = sources_line(state->sources, state->lines, &places[i]);
		char *file = escape(place_short_file(&places[i]), "");
		char *function = escape(places[i].function ?: "", "");

		fprintf(state->out, "%*s%s:%u%s%s%s%s\n", (int)(FIGURES_WIDTH + 2 * i), "", file,
			places[i].line, *function ? " in " : "", function, text ? ":  " : "",
			text ?: "");
		state->lacks_source |= !text && places[i].line;
		free(function);
		free(file);
		free(text);
	}
	memcpy(state->shown, places, count * sizeof(*places));
	state->shown_count = count;
}

static void print_instruction(struct annotator *state, const struct hit *hit, const char *text)
{
	const char *unit = profile_unit(state->profile);
	char share[16] = "", offset[16];

	print_source(state, hit->offset);
	if (hit->self)
		snprintf(share, sizeof(share), "%.1f%%", 100.0 * hit->self / state->self);
	snprintf(offset, sizeof(offset), "+0x%x", hit->offset);
	fprintf(state->out, "%10s %6s %10s  %8s%s%s\n",
		hit->self ? format_amount(hit->self, unit).text : "", share,
		hit->callees ? format_amount(hit->callees, unit).text : "", offset,
		*text ? "  " : "", text);
}

/* Hits that no instruction holds are listed by their offset alone, so that none is lost. */
static void print_instructions(struct annotator *state, const struct instructions *code,
			       uint64_t size, const struct hit *hit, const struct hit *end)
{
	unsigned int bucket = profile_bucket_size(state->profile);

	for (uint32_t i = 1; i < code->end; i++) {
		uint64_t next = i + 1 < code->end ? code->at[i + 1].offset : size;
		struct hit sum = { .offset = code->at[i].offset };

		for (; hit < end && hit->offset < next; hit++) {
			/* A bucket's samples belong to an instruction that starts within it. */
			if (hit->offset > sum.offset && next < (uint64_t)hit->offset + bucket &&
			    next < size)
				break;
			sum.self += hit->self;
			sum.callees += hit->callees;
		}
		print_instruction(state, &sum, code->texts.at[code->at[i].text]);
	}
	for (; hit < end; hit++)
		print_instruction(state, hit, "");
}

static void print_title(const struct annotator *state, uint32_t function,
			const struct object *object)
{
	const struct profile *profile = state->profile;
	char *name = profile_symbol_name(profile, profile->functions.at[function].symbol);
	char *path = escape(object->path, "");

	fprintf(state->out, "%s: self %s, %.1f%% of all; from %s\n", name,
		format_amount(state->self, profile_unit(profile)).text,
		100.0 * state->self / profile->weight, path);
	fprintf(state->out, "%10s %6s %10s  %8s\n", "self", "share", "callees", "offset");
	free(name);
	free(path);
}

static int cannot_show(const struct profile *profile, uint32_t function, const char *reason)
{
	char *name = profile_symbol_name(profile, profile->functions.at[function].symbol);

	warnx("cannot annotate %s: %s", name, reason);
	free(name);
	return -1;
}

static int annotate(struct annotator *state, const struct hit *hits, const struct hit *end)
{
	const struct profile *profile = state->profile;
	uint32_t function = hits->function, module = profile->functions.at[function].module;
	struct instructions instructions;
	uint64_t address = 0, size = 0;
	struct object *code;

	if (!module)
		return cannot_show(profile, function, "it is a marker, not code");
	state->lines = debuginfo_find(state->debuginfo, module, NEED_LINES);
	code = debuginfo_find(state->debuginfo, module, NEED_CODE);
	if (state->lines && !object_find_function(state->lines, profile, function, &address, &size))
		state->lines = NULL;
	state->address = address;
	/* A file without symbols has its code where its debug file says. */
	if (code && !object_find_function(code, profile, function, &address, &size) &&
	    !state->lines)
		code = NULL;
	if (!code && !state->lines)
		return cannot_show(profile, function, "no file of the recorded build has it");
	size = size ?: profile->functions.at[function].size;

	TABLE_INIT(&instructions, 0);
	strings_init(&instructions.texts);
	if (code)
		disassemble(code, address, size, &instructions);
	state->shown_count = 0;
	state->self = 0;
	for (const struct hit *hit = hits; hit < end; hit++)
		state->self += hit->self;
	print_title(state, function, state->lines ?: code);
	print_instructions(state, &instructions, size, hits, end);
	fputc('\n', state->out);
	table_free(&instructions.table);
	strings_free(&instructions.texts);
	return 0;
}

int print_annotations(FILE *out, const struct profile *profile, const bool *wanted,
		      struct debuginfo *debuginfo, const char *source_directory)
{
	struct annotator state = {
		.out = out,
		.profile = profile,
		.debuginfo = debuginfo,
		.sources = sources_new(source_directory),
	};
	size_t count;
	struct hit *hits = find_hits(profile, wanted, &count);
	int error = count ? -1 : fail("that function has no samples in this selection");

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && hits[end].function == hits[first].function)
			end++;
		if (!annotate(&state, hits + first, hits + end))
			error = 0;
	}
	if (state.lacks_source)
		warnx("some source files were not found; name their tree with --source");
	sources_free(state.sources);
	free(hits);
	return error;
}
