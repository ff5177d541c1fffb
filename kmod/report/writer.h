/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a snapshot in the format of Documentation/recording-format.md. */
#ifndef KPROF_REPORT_WRITER_H
#define KPROF_REPORT_WRITER_H

#include <linux/sizes.h>

#include "snapshot.h"

struct kprof_chunk {
	struct kprof_chunk_header header;
	u8 payload[SZ_32K]; /* holds the longest string: the options of a start command */
};

struct kprof_writer {
	struct kprof_snapshot *snapshot;
	struct kprof_set facts; /* of u64[KPROF_FACT_FIELDS] */
	u32 written[KPROF_CHUNK_EVENTS]; /* the records of each table so far */

	struct kprof_set chunks; /* of pointers; set its count to 0 to use them again */
	struct kprof_chunk *chunk; /* the last one, while it is open */
	unsigned int fields;
	size_t used;
};

int kprof_writer_init(struct kprof_writer *writer, struct kprof_snapshot *snapshot);
void kprof_write_header(struct kprof_file_header *header);
void kprof_write_facts(struct kprof_writer *writer);
void kprof_write_fact(void *writer, const char *key, const char *text, u64 number);
void kprof_write_names(struct kprof_writer *writer);
void kprof_write_rows_and_end(struct kprof_writer *writer);
bool kprof_writer_reserve(struct kprof_writer *writer, enum kprof_chunk_type type,
			  unsigned int fields);
void kprof_write_record(struct kprof_writer *writer, enum kprof_chunk_type type, const u64 *values,
			unsigned int fields);
void kprof_writer_close_chunk(struct kprof_writer *writer);

static inline const struct kprof_chunk *kprof_chunk_at(const struct kprof_writer *writer, u32 id)
{
	return *(struct kprof_chunk **)kprof_set_at(&writer->chunks, id);
}

static inline size_t kprof_chunk_size(const struct kprof_chunk *chunk)
{
	return sizeof(chunk->header) + le32_to_cpu(chunk->header.size);
}

#endif
