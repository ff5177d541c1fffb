// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "util/table.h"
#include "util/util.h"

#define FIRST_CAPACITY 16

/* Random, so that no file can be made whose keys all collide. */
static uint64_t seed;

void table_init(struct table *table, size_t record_size, size_t key_size)
{
	memcpy(&seed, (void *)getauxval(AT_RANDOM), sizeof(seed));
	*table = (struct table){
		.records = xcalloc(FIRST_CAPACITY, record_size),
		.end = 1,
		.capacity = FIRST_CAPACITY,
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

/* The slot that holds this key, or else the empty one where it belongs. */
static uint32_t *find_slot(const struct table *table, const char *key)
{
	uint64_t hash = seed;

	for (size_t i = 0; i < table->key_size; i += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, key + i, sizeof(word));
		hash = (hash ^ word) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	}
	for (;; hash++) {
		uint32_t *slot = &table->slots[hash & (table->slot_count - 1)];

		if (!*slot || !memcmp(record_at(table, *slot), key, table->key_size))
			return slot;
	}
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
	for (table->slot_count = FIRST_CAPACITY; table->slot_count < 2 * records;)
		table->slot_count *= 2;
	table->slots = xcalloc(table->slot_count, sizeof(*table->slots));
	table->indexed = 1;
}

uint32_t table_intern(struct table *table, const void *record)
{
	uint32_t *slot;

	table_expect(table, table->end);
	for (; table->indexed < table->end; table->indexed++) {
		slot = find_slot(table, record_at(table, table->indexed));
		if (!*slot)
			*slot = table->indexed;
	}
	slot = find_slot(table, record);
	if (!*slot) {
		*slot = table_append(table, record);
		table->indexed++;
	}
	return *slot;
}
