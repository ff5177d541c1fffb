// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "profile/directory.h"

#define BEGIN_FORMAT "%Y%m%dT%H%M%SZ"

char *watched_name_format(const struct watched_name *name)
{
	time_t begin = name->begin;
	char text[32];
	struct tm tm;

	strftime(text, sizeof(text), BEGIN_FORMAT, gmtime_r(&begin, &tm));
	return xasprintf("%s-%" PRIu64 "s-%" PRIu64 ".kprof", text, name->seconds, name->serial);
}

bool watched_name_parse(struct watched_name *name, const char *text)
{
	struct tm tm = {};
	const char *rest = strptime(text, BEGIN_FORMAT, &tm);
	bool is_exact;
	char *again;

	/* The widths keep sums of these from overflowing. */
	if (!rest || sscanf(rest, "-%9" SCNu64 "s-%18" SCNu64, &name->seconds, &name->serial) != 2)
		return false;
	name->begin = timegm(&tm);
	again = watched_name_format(name);
	is_exact = !strcmp(again, text);
	free(again);
	return is_exact;
}

static int is_recording(const struct dirent *entry)
{
	return *entry->d_name != '.' &&
	       (has_suffix(entry->d_name, ".kprof") || has_suffix(entry->d_name, ".kprof.gz"));
}

int directory_list(int fd, struct dirent ***entries)
{
	return scandirat(fd, ".", entries, is_recording, alphasort);
}
