/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A growing array of records that can also be searched by key.
 *
 * Records are numbered from 1 in the order of their arrival; record 0 is all zeroes and stands for
 * "none". A record's key is its first bytes, a multiple of 4 and free of padding. The index takes
 * 8 to 16 bytes a record, where uthash takes 56, and is built only once a key is looked up. That is
 * what lets millions of stack nodes fit.
 */
#ifndef KPROF_TABLE_H
#define KPROF_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct table {
	void *records;
	uint32_t end; /* one more than the last record's number */
	uint32_t capacity;
	uint32_t record_size, key_size;
	uint32_t *slots;
	size_t slot_count;
	uint32_t indexed; /* records below this are in the slots */
};

/* A table whose records are at[1] to at[end - 1]. Adding a record may move them all. */
#define TABLE(type)                   \
	union {                       \
		struct table table;   \
		struct {              \
			type *at;     \
			uint32_t end; \
		};                    \
	}

#define TABLE_INIT(typed, key_size) table_init(&(typed)->table, sizeof(*(typed)->at), key_size)

void table_init(struct table *table, size_t record_size, size_t key_size);
void table_free(struct table *table);

/* Adds a record, whether or not its key is there, and returns its number. */
uint32_t table_append(struct table *table, const void *record);

/* Returns the number of the first record with this one's key, adding it if there is none. */
uint32_t table_intern(struct table *table, const void *record);

/* Says that this key will be looked up soon: at best, after TABLE_LOOK_AHEAD others. */
#define TABLE_LOOK_AHEAD 8
void table_prefetch(const struct table *table, const void *record);

/* Makes room in the index for this many records, which spares rebuilding it on the way. */
void table_expect(struct table *table, size_t records);

/* For an index of texts beside a table. It is seeded anew in each process, by table_init(). */
uint64_t table_hash_text(const char *text, size_t length);

/* Frees the index. Needed after records were moved or their keys changed. */
void table_drop_index(struct table *table);

#endif
