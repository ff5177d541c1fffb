// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "symbols/debuginfo.h"
#include "symbols/source.h"

#define SOURCE_SIZE_MAX (64 << 20)

struct source {
	TABLE(char *) lines; /* none if the file was not found */
};

struct sources {
	const char *directory;
	struct strings paths;

	TABLE(struct source) files; /* numbered as their paths */
};

struct sources *sources_new(const char *directory)
{
	struct sources *sources = xcalloc(1, sizeof(*sources));

	sources->directory = directory;
	strings_init(&sources->paths);
	TABLE_INIT(&sources->files, 0);
	return sources;
}

void sources_free(struct sources *sources)
{
	for (uint32_t i = 1; i < sources->files.end; i++) {
		struct source *source = &sources->files.at[i];

		for (uint32_t line = 1; line < source->lines.end; line++)
			free(source->lines.at[line]);
		table_free(&source->lines.table);
	}
	table_free(&sources->files.table);
	strings_free(&sources->paths);
	free(sources);
}

/* Frees @path. */
static bool read_source(struct source *source, char *path)
{
	struct stat status;
	FILE *file = NULL;
	char *line = NULL;
	size_t size;

	if (path && !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size &&
	    status.st_size <= SOURCE_SIZE_MAX)
		file = fopen(path, "re");
	free(path);
	if (!file)
		return false;
	while (getline(&line, &size, file) > 0)
		table_append(&source->lines.table, &(char *){ xstrdup(trim(line)) });
	free(line);
	fclose(file);
	return true;
}

static bool find_source(struct source *source, const char *directory, const char *path,
			const char *build_id)
{
	/* The tree may have been anywhere when it was built, so try ever shorter ends of the path. */
	for (const char *tail = path; directory && tail; tail = strchr(tail + 1, '/'))
		if (read_source(source, xasprintf("%s/%s", directory, tail)))
			return true;
	return read_source(source, xstrdup(path)) ||
	       read_source(source, fetch_source(build_id, path));
}

/* As escape(), but C needs its backslashes, and tabs are no danger. */
static char *escape_code(const char *line)
{
	char *text = escape(line, ""), *to = text;

	for (const char *from = text; *from; to++) {
		bool is_tab = !strncmp(from, "\\x09", 4), is_backslash = !strncmp(from, "\\x5c", 4);

		*to = is_tab ? ' ' : *from;
		from += is_tab || is_backslash ? 4 : 1;
	}
	*to = '\0';
	return text;
}

char *sources_line(struct sources *sources, const struct object *object, const struct place *place)
{
	const struct source *source;
	uint32_t number;

	if (!place->file || !*place->file)
		return NULL;
	if (*place->file == '/' || !place->directory)
		number = strings_add(&sources->paths, place->file);
	else
		number = strings_take(&sources->paths,
				      xasprintf("%s/%s", place->directory, place->file));
	if (number == sources->files.end) {
		struct source new;

		TABLE_INIT(&new.lines, 0);
		find_source(&new, sources->directory, sources->paths.at[number], object->build_id);
		table_append(&sources->files.table, &new);
	}
	source = &sources->files.at[number];
	if (!place->line || place->line >= source->lines.end)
		return NULL;
	return escape_code(source->lines.at[place->line]);
}
