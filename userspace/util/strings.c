// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#include "util/strings.h"
#include "util/util.h"

struct string_entry {
	UT_hash_handle hh;
	uint32_t number;
	char text[];
};

void strings_init(struct strings *strings)
{
	TABLE_INIT(strings, 0);
	strings->at[0] = "";
	strings->index = NULL;
}

void strings_free(struct strings *strings)
{
	HASH_CLEAR(hh, strings->index);
	for (uint32_t i = 1; i < strings->end; i++)
		free((char *)strings->at[i] - offsetof(struct string_entry, text));
	table_free(&strings->table);
}

uint32_t strings_add_bytes(struct strings *strings, const void *bytes, size_t length)
{
	struct string_entry *entry;
	unsigned int hash;
	const char *text;

	if (!length)
		return 0;
	/* uthash's own functions have no seed, so a file could make all its names collide. */
	hash = table_hash_text(bytes, length);
	HASH_FIND_BYHASHVALUE(hh, strings->index, bytes, length, hash, entry);
	if (!entry) {
		entry = xcalloc(1, sizeof(*entry) + length + 1);
		text = memcpy(entry->text, bytes, length);
		entry->number = table_append(&strings->table, &text);
		HASH_ADD_KEYPTR_BYHASHVALUE(hh, strings->index, text, length, hash, entry);
	}
	return entry->number;
}

uint32_t strings_add(struct strings *strings, const char *text)
{
	return strings_add_bytes(strings, text, strlen(text));
}

uint32_t strings_take(struct strings *strings, char *text)
{
	uint32_t number = strings_add(strings, text);

	free(text);
	return number;
}
