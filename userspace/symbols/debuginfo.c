// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/match.h"
#include "symbols/debuginfo.h"
#include "symbols/object.h"

#define BUILD_ID_DIRECTORY "/usr/lib/debug/.build-id"

/* Where distributions put a kernel's files; the release follows. */
static const struct {
	const char *before, *after;
} usual_places[] = {
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/usr/lib/debug/lib/modules/", "" },
	{ "/lib/modules/", "/build/vmlinux" },
	{ "/lib/modules/", "" },
	{ "/boot/vmlinux-", "" },
};

struct build {
	struct object *objects[NEEDS];
	bool searched[NEEDS];
	char *complaint; /* about the first file of its name that would not do */
};

struct debuginfo {
	const struct profile *profile;
	struct build *builds; /* for each module */

	TABLE(struct object *) opened;
	struct strings files; /* whose names suggest a kernel or a module */
	bool has_usual_files; /* listing those takes longer than all else, so it is put off */
};

static bool may_be_object(const char *name)
{
	return !fnmatch("@(*.ko|*.debug|vmlinux?(-*|.unstripped))?(.gz|.xz|.zst)", name,
			FNM_EXTMATCH);
}

/* @root is a file or a directory. Links to directories are not followed below it. */
static void collect_files(struct debuginfo *debuginfo, const char *root, bool recurse)
{
	FTS *walk = fts_open((char *[]){ (char *)root, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	FTSENT *entry;

	if (!walk)
		return;
	while ((entry = fts_read(walk))) {
		if (entry->fts_info == FTS_D && entry->fts_level && !recurse)
			fts_set(walk, entry, FTS_SKIP);
		else if (may_be_object(entry->fts_name))
			strings_add(&debuginfo->files, entry->fts_path);
	}
	fts_close(walk);
}

static void collect_usual_files(struct debuginfo *debuginfo)
{
	char *releases = xstrdup(profile_text(debuginfo->profile, "release")), *rest = releases;

	collect_files(debuginfo, ".", false);
	/* A merged recording lists several. None may lead out of those directories. */
	for (int tried = 0; rest && tried < 16; tried++) {
		const char *release = trim(strsep(&rest, ","));

		if (!*release || *release == '.' || strchr(release, '/'))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(usual_places); i++) {
			char *path = xasprintf("%s%s%s", usual_places[i].before, release,
					       usual_places[i].after);

			collect_files(debuginfo, path, true);
			free(path);
		}
	}
	free(releases);
	debuginfo->has_usual_files = true;
}

/* Empty unless it is fit to be part of a path. */
static const char *recorded_id(const struct debuginfo *debuginfo, uint32_t module)
{
	const struct profile *profile = debuginfo->profile;
	const char *id = profile_string(profile, profile->modules.at[module].build_id);
	size_t length = strspn(id, "0123456789abcdef");

	return !id[length] && length > 2 ? id : "";
}

static const char *module_name(const struct debuginfo *debuginfo, uint32_t module)
{
	return profile_string(debuginfo->profile, debuginfo->profile->modules.at[module].name);
}

static bool is_build_of(const struct debuginfo *debuginfo, uint32_t module,
			const struct object *object)
{
	return *object->build_id && !strcmp(object->build_id, recorded_id(debuginfo, module));
}

/* Whether @path is named for this module (ext4.ko.xz, vmlinux-6.1.0) or for its build ID. */
static bool is_named_for(const struct debuginfo *debuginfo, uint32_t module, const char *path)
{
	const char *name = module_name(debuginfo, module), *id = recorded_id(debuginfo, module);
	char *stem = xstrdup(basename(path));
	bool named;

	stem[strcspn(stem, ".")] = '\0';
	named = match_module(stem, name) || (*id && !strcmp(stem, id + 2)) ||
		(!strcmp(name, "vmlinux") && !strncmp(stem, name, strlen(name)));
	free(stem);
	return named;
}

static bool meets(struct object *object, enum need need)
{
	return need == NEED_LINES ? object_has_lines(object) : object_has_code(object);
}

static char *describe_mismatch(const struct debuginfo *debuginfo, uint32_t module,
			       const struct object *object)
{
	return xasprintf("%s is another build (its ID is %s, the recorded one %s)", object->path,
			 *object->build_id ? object->build_id : "missing",
			 *recorded_id(debuginfo, module) ? recorded_id(debuginfo, module) :
							   "missing");
}

static bool try_object(struct debuginfo *debuginfo, uint32_t module, enum need need,
		       struct object *object)
{
	struct build *build = &debuginfo->builds[module];

	if (!is_build_of(debuginfo, module, object))
		return false;
	if (meets(object, need)) {
		build->objects[need] = object;
		return true;
	}
	free(build->complaint);
	build->complaint = xasprintf("%s is the right build, but stripped of it", object->path);
	return false;
}

/* Frees @path. */
static bool try_file(struct debuginfo *debuginfo, uint32_t module, enum need need, char *path)
{
	struct object *object = path ? object_open(path) : NULL;
	struct build *build = &debuginfo->builds[module];

	if (path && !object && !build->complaint && !access(path, F_OK))
		build->complaint = xasprintf("%s cannot be read", path);
	free(path);
	if (!object)
		return false;
	if (try_object(debuginfo, module, need, object)) {
		table_append(&debuginfo->opened.table, &object);
		return true;
	}
	if (!build->complaint)
		build->complaint = describe_mismatch(debuginfo, module, object);
	object_close(object);
	return false;
}

static bool try_files(struct debuginfo *debuginfo, uint32_t module, enum need need, uint32_t first)
{
	for (uint32_t i = first; i < debuginfo->files.end; i++)
		if (is_named_for(debuginfo, module, debuginfo->files.at[i]) &&
		    try_file(debuginfo, module, need, xstrdup(debuginfo->files.at[i])))
			return true;
	return false;
}

static bool search(struct debuginfo *debuginfo, uint32_t module, enum need need)
{
	const char *id = recorded_id(debuginfo, module);
	uint32_t listed = debuginfo->files.end;

	for (uint32_t i = 1; i < debuginfo->opened.end; i++)
		if (try_object(debuginfo, module, need, debuginfo->opened.at[i]))
			return true;
	if (try_files(debuginfo, module, need, 1))
		return true;
	if (!debuginfo->has_usual_files)
		collect_usual_files(debuginfo);
	return try_files(debuginfo, module, need, listed) ||
	       try_file(debuginfo, module, need,
			xasprintf(BUILD_ID_DIRECTORY "/%.2s/%s.debug", id, id + 2)) ||
	       try_file(debuginfo, module, need, fetch_object(id, need));
}

static void explain_failure(const struct debuginfo *debuginfo, uint32_t module, enum need need)
{
	const char *what = need == NEED_LINES ? "debug information" : "machine code";
	char *name = escape(module_name(debuginfo, module), "");
	char *complaint = escape(debuginfo->builds[module].complaint ?: "", "");

	if (!*recorded_id(debuginfo, module))
		warnx("no %s for %s: the recording has no build ID to check a file against", what,
		      name);
	else
		warnx("no %s for %s%s%s; %s, or name its file or build tree with --debug-info",
		      what, name, *complaint ? ": " : "", complaint,
		      "install the kernel's -dbg package, set DEBUGINFOD_URLS");
	free(name);
	free(complaint);
}

struct object *debuginfo_search(struct debuginfo *debuginfo, uint32_t module, enum need need)
{
	if (!*recorded_id(debuginfo, module) || !search(debuginfo, module, need))
		return NULL;
	return debuginfo->builds[module].objects[need];
}

struct object *debuginfo_find(struct debuginfo *debuginfo, uint32_t module, enum need need)
{
	struct build *build = &debuginfo->builds[module];

	if (!build->searched[need]) {
		build->searched[need] = true;
		if (!debuginfo_search(debuginfo, module, need))
			explain_failure(debuginfo, module, need);
	}
	return build->objects[need];
}

static int add_file(struct debuginfo *debuginfo, const char *path)
{
	struct object *object = object_open(path);
	uint32_t namesake = 0;
	char *mismatch;

	if (!object)
		return fail("%s: cannot be read as a kernel, a module or a debug file", path);
	table_append(&debuginfo->opened.table, &object);
	for (uint32_t module = 1; module < debuginfo->profile->modules.end; module++) {
		if (is_build_of(debuginfo, module, object))
			return 0;
		if (is_named_for(debuginfo, module, path))
			namesake = module;
	}
	if (!namesake)
		return fail("%s: its build ID is that of nothing in the recording", path);
	mismatch = describe_mismatch(debuginfo, namesake, object);
	warnx("%s; use the file that was running, or record again", mismatch);
	free(mismatch);
	return -1;
}

static int add_path(struct debuginfo *debuginfo, const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return fail("%s: %m", path);
	if (!S_ISDIR(status.st_mode))
		return add_file(debuginfo, path);
	collect_files(debuginfo, path, true);
	return 0;
}

struct debuginfo *debuginfo_new(const struct profile *profile, const struct strings *paths)
{
	struct debuginfo *debuginfo = xcalloc(1, sizeof(*debuginfo));

	debuginfo->profile = profile;
	debuginfo->builds = xcalloc(profile->modules.end, sizeof(struct build));
	TABLE_INIT(&debuginfo->opened, 0);
	strings_init(&debuginfo->files);
	for (uint32_t i = 1; i < paths->end; i++) {
		if (add_path(debuginfo, paths->at[i])) {
			debuginfo_free(debuginfo);
			return NULL;
		}
	}
	return debuginfo;
}

void debuginfo_free(struct debuginfo *debuginfo)
{
	if (!debuginfo)
		return;
	for (uint32_t i = 1; i < debuginfo->opened.end; i++)
		object_close(debuginfo->opened.at[i]);
	for (uint32_t i = 1; i < debuginfo->profile->modules.end; i++)
		free(debuginfo->builds[i].complaint);
	table_free(&debuginfo->opened.table);
	strings_free(&debuginfo->files);
	free(debuginfo->builds);
	free(debuginfo);
}
