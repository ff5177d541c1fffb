// SPDX-License-Identifier: GPL-2.0-only
/* libdebuginfod is loaded only when it is wanted: it brings curl, TLS and megabytes with it. */
#include <stdlib.h>
#include <unistd.h>

#include "symbols/debuginfo.h"
#include "util/library.h"

#ifdef HAVE_DEBUGINFOD
#include <elfutils/debuginfod.h>

#define CALL(function, ...) LIBRARY_FUNCTION(library, function)(__VA_ARGS__)

static void *library;

static debuginfod_client *get_client(void)
{
	static debuginfod_client *client;
	const char *servers = getenv(DEBUGINFOD_URLS_ENV_VAR);

	if (client || !servers || !*servers)
		return client;
	library = dlopen("libdebuginfod.so.1", RTLD_NOW);
	if (library)
		client = CALL(debuginfod_begin);
	return client;
}

static char *path_of(int fd, char **path)
{
	if (fd < 0)
		return NULL;
	close(fd);
	return *path;
}

/* A build ID's length of 0 says that it is in hex. */
char *fetch_object(const char *build_id, enum need need)
{
	const unsigned char *id = (const unsigned char *)build_id;
	debuginfod_client *client = get_client();
	char *path;

	if (!client)
		return NULL;
	if (need == NEED_LINES)
		return path_of(CALL(debuginfod_find_debuginfo, client, id, 0, &path), &path);
	return path_of(CALL(debuginfod_find_executable, client, id, 0, &path), &path);
}

char *fetch_source(const char *build_id, const char *file)
{
	const unsigned char *id = (const unsigned char *)build_id;
	debuginfod_client *client = get_client();
	char *path;

	if (!client)
		return NULL;
	return path_of(CALL(debuginfod_find_source, client, id, 0, file, &path), &path);
}

#else

char *fetch_object(const char *build_id __always_unused, enum need need __always_unused)
{
	return NULL;
}

char *fetch_source(const char *build_id __always_unused, const char *file __always_unused)
{
	return NULL;
}

#endif
