// SPDX-License-Identifier: GPL-2.0-only
/* One line for each stack, as the module's showstacks file has them. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/output.h"
#include "profile/paths.h"

struct line {
	uint32_t task_name, path;
	uint64_t weight;
};

static void print_line(FILE *out, const struct line *line, const struct paths *paths,
		       const struct strings *names)
{
	uint32_t parts[PROFILE_DEPTH_MAX + 1], count = 0;

	for (uint32_t path = line->path; path; path = paths->at[path].parent)
		parts[count++] = paths->at[path].key;
	if (line->task_name)
		parts[count++] = line->task_name;
	while (count--) {
		fputs_unlocked(names->at[parts[count]], out);
		fputc_unlocked(count ? ';' : ' ', out);
	}
	fprintf(out, "%" PRIu64 "\n", line->weight);
}

int output_folded(FILE *out, const struct profile *profile)
{
	uint32_t *symbol_names = xcalloc(profile->symbols.end, sizeof(*symbol_names));
	uint32_t *task_names = xcalloc(profile->tasks.end, sizeof(*task_names));

	TABLE(struct line) lines;
	struct strings names;
	struct paths paths;

	strings_init(&names);
	for (uint32_t i = 1; i < profile->symbols.end; i++)
		symbol_names[i] = strings_take(&names, profile_folded_name(profile, i));
	for (uint32_t i = 0; i < profile->tasks.end; i++)
		task_names[i] = strings_take(&names, profile_task_name(profile, i));
	paths_init(&paths, profile, symbol_names);

	TABLE_INIT(&lines, offsetof(struct line, weight));
	table_expect(&lines.table, profile->rows.end);
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		struct line line = { .path = paths.of_stack[row->stack] };
		uint32_t place;

		if (row->task || row->context == KPROF_CONTEXT_TASK)
			line.task_name = task_names[row->task];
		place = table_intern(&lines.table, &line);
		lines.at[place].weight += row->weight;
	}
	for (uint32_t i = 1; i < lines.end && !ferror(out); i++)
		if (lines.at[i].weight)
			print_line(out, &lines.at[i], &paths, &names);

	table_free(&lines.table);
	paths_free(&paths);
	strings_free(&names);
	free(symbol_names);
	free(task_names);
	return 0;
}
