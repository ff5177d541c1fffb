// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "util/table.h"
#include "util/util.h"

#define FIRST_SLOTS 16
#define CACHED_SLOTS (16 << 10) /* so few are at hand without a prefetch */

/* Random, so that no file can be made whose keys all collide. */
static uint64_t seed;

void table_init(struct table *table, size_t record_size, size_t key_size)
{
	memcpy(&seed, (void *)getauxval(AT_RANDOM), sizeof(seed));
	*table = (struct table){
		.records = xcalloc(1, record_size),
		.end = 1,
		.capacity = 1, /* each recording that is read has a dozen tables that stay empty */
		.record_size = record_size,
		.key_size = key_size,
	};
}

void table_free(struct table *table)
{
	free(table->records);
	free(table->slots);
}

static void *record_at(const struct table *table, uint32_t number)
{
	return (char *)table->records + (size_t)number * table->record_size;
}

uint32_t table_append(struct table *table, const void *record)
{
	if (table->end == table->capacity) {
		if (table->capacity > UINT32_MAX / 2)
			errx(EXIT_FAILURE, "too much data; use fewer recordings at a time");
		table->capacity *= 2;
		table->records = xreallocarray(table->records, table->capacity, table->record_size);
	}
	memcpy(record_at(table, table->end), record, table->record_size);
	return table->end++;
}

static uint64_t mix(uint64_t hash, uint32_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

static uint64_t hash_words(const char *key, size_t size)
{
	uint64_t hash = seed;

	for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, key + i, sizeof(word));
		hash = mix(hash, word);
	}
	return hash;
}

uint64_t table_hash_text(const char *text, size_t length)
{
	size_t done = length - length % sizeof(uint32_t);
	uint64_t hash = hash_words(text, done);

	while (done < length)
		hash = mix(hash, (unsigned char)text[done++]);
	return hash;
}

/*
 * The number of the first record with this key; if there is none, @number takes that place.
 * The bits of a slot that no number needs hold some of the hash, which spares most looks at records.
 */
static uint32_t find_or_place(struct table *table, const void *key, uint32_t number)
{
	uint64_t hash = hash_words(key, table->key_size);
	uint32_t mask = table->slot_count - 1, tag = hash >> 32 & ~mask;

	for (;; hash++) {
		uint32_t *slot = &table->slots[hash & mask];

		if (!*slot) {
			*slot = tag | number;
			return number;
		}
		if ((*slot & ~mask) == tag &&
		    !memcmp(record_at(table, *slot & mask), key, table->key_size))
			return *slot & mask;
	}
}

void table_prefetch(const struct table *table, const void *record)
{
	if (table->slot_count > CACHED_SLOTS)
		__builtin_prefetch(&table->slots[hash_words(record, table->key_size) &
						 (table->slot_count - 1)]);
}

void table_drop_index(struct table *table)
{
	free(table->slots);
	table->slots = NULL;
	table->slot_count = 0;
}

void table_expect(struct table *table, size_t records)
{
	if (table->slot_count >= 2 * records)
		return;
	table_drop_index(table);
	for (table->slot_count = FIRST_SLOTS; table->slot_count < 2 * records;)
		table->slot_count *= 2;
	table->slots = xcalloc(table->slot_count, sizeof(*table->slots));
	table->indexed = 1;
}

uint32_t table_intern(struct table *table, const void *record)
{
	uint32_t number;

	table_expect(table, table->end);
	for (; table->indexed < table->end; table->indexed++) {
		if (table->end - table->indexed > TABLE_LOOK_AHEAD)
			table_prefetch(table, record_at(table, table->indexed + TABLE_LOOK_AHEAD));
		find_or_place(table, record_at(table, table->indexed), table->indexed);
	}
	number = find_or_place(table, record, table->end);
	if (number == table->end) {
		table_append(table, record);
		table->indexed++;
	}
	return number;
}
