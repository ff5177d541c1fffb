// SPDX-License-Identifier: GPL-2.0-only
#include <linux/crc32.h>
#include <linux/utsname.h>

#include "writer.h"

#define VARINT_MAX 10
#define PAYLOAD_SIZE sizeof_field(struct kprof_chunk, payload)

int kprof_writer_init(struct kprof_writer *writer, struct kprof_snapshot *snapshot)
{
	writer->snapshot = snapshot;
	kprof_set_init(&writer->facts, snapshot->arena, KPROF_FACT_FIELDS * sizeof(u64), 0);
	return kprof_set_init(&writer->chunks, snapshot->arena, sizeof(struct kprof_chunk *), 0);
}

void kprof_write_header(struct kprof_file_header *header)
{
	memcpy(header->magic, KPROF_MAGIC, sizeof(header->magic));
	header->version = cpu_to_le32(KPROF_FORMAT_VERSION);
}

void kprof_writer_close_chunk(struct kprof_writer *writer)
{
	struct kprof_chunk *chunk = writer->chunk;
	u32 crc;

	if (!chunk)
		return;
	chunk->header.size = cpu_to_le32(writer->used);
	crc = crc32_le(~0, (u8 *)chunk, offsetof(struct kprof_chunk_header, crc));
	chunk->header.crc = cpu_to_le32(~crc32_le(crc, chunk->payload, writer->used));
	writer->chunk = NULL;
	cond_resched();
}

static void put_varints(struct kprof_writer *writer, const u64 *values, unsigned int count)
{
	u8 *at = writer->chunk->payload + writer->used;
	u64 value;

	while (count--) {
		for (value = *values++; value >= 0x80; value >>= 7)
			*at++ = value | 0x80;
		*at++ = value;
	}
	writer->used = at - writer->chunk->payload;
}

static void put_varint(struct kprof_writer *writer, u64 value)
{
	put_varints(writer, &value, 1);
}

/* Makes room for @size bytes in a chunk of @type, which is a table if it has @fields. */
static bool reserve(struct kprof_writer *writer, enum kprof_chunk_type type, unsigned int fields,
		    size_t size)
{
	struct kprof_arena *arena = writer->snapshot->arena;
	struct kprof_chunk **slot;

	if (need_resched())
		cond_resched();
	if (writer->chunk && writer->chunk->header.type == cpu_to_le32(type) &&
	    writer->fields == fields && writer->used + size <= PAYLOAD_SIZE)
		return true;
	kprof_writer_close_chunk(writer);
	slot = kprof_set_at(&writer->chunks, kprof_set_append(&writer->chunks));
	*slot = *slot ?: kprof_arena_alloc(arena, 1, sizeof(**slot));
	if (arena->error)
		return false;
	writer->chunk = *slot;
	writer->chunk->header.type = cpu_to_le32(type);
	writer->fields = fields;
	writer->used = 0;
	if (fields)
		put_varint(writer, fields);
	return true;
}

/* Returns whether the next such record will be the first of its chunk. */
bool kprof_writer_reserve(struct kprof_writer *writer, enum kprof_chunk_type type,
			  unsigned int fields)
{
	return reserve(writer, type, fields, fields * VARINT_MAX) && writer->used == 1;
}

void kprof_write_record(struct kprof_writer *writer, enum kprof_chunk_type type, const u64 *values,
			unsigned int fields)
{
	if (reserve(writer, type, fields, fields * VARINT_MAX))
		put_varints(writer, values, fields);
}

/* Returns the next record of @set that has not been written, or NULL. */
static void *next_record(struct kprof_writer *writer, enum kprof_chunk_type type,
			 const struct kprof_set *set)
{
	if (writer->written[type] == set->count || writer->snapshot->arena->error)
		return NULL;
	return kprof_set_at(set, ++writer->written[type]);
}

static void put_strings(struct kprof_writer *writer)
{
	const struct kprof_string *string;

	while ((string = next_record(writer, KPROF_CHUNK_STRINGS,
				     &writer->snapshot->names.strings))) {
		size_t length = strnlen(string->text, PAYLOAD_SIZE - VARINT_MAX);

		if (!reserve(writer, KPROF_CHUNK_STRINGS, 0, VARINT_MAX + length))
			return;
		put_varint(writer, length);
		memcpy(writer->chunk->payload + writer->used, string->text, length);
		writer->used += length;
	}
}

/* For the sets whose records are arrays of the table's fields. */
static void put_arrays(struct kprof_writer *writer, enum kprof_chunk_type type,
		       const struct kprof_set *set)
{
	const u64 *values;

	while ((values = next_record(writer, type, set)))
		kprof_write_record(writer, type, values, set->record_size / sizeof(u64));
}

/* For those whose keys are. */
static void put_keys(struct kprof_writer *writer, enum kprof_chunk_type type,
		     const struct kprof_set *set)
{
	u64 values[KPROF_FUNCTION_FIELDS];
	const u32 *key;
	unsigned int i;

	while ((key = next_record(writer, type, set))) {
		for (i = 0; i < set->key_words; i++)
			values[i] = key[i];
		if (type == KPROF_CHUNK_STACKS && key[0])
			values[KPROF_STACK_PARENT_DISTANCE] = writer->written[type] - key[0];
		kprof_write_record(writer, type, values, set->key_words);
	}
}

/* Facts, and the names that are new since the last call. */
void kprof_write_names(struct kprof_writer *writer)
{
	const struct kprof_snapshot *snapshot = writer->snapshot;

	put_strings(writer);
	put_arrays(writer, KPROF_CHUNK_FACTS, &writer->facts);
	put_keys(writer, KPROF_CHUNK_MODULES, &snapshot->names.modules);
	put_keys(writer, KPROF_CHUNK_FUNCTIONS, &snapshot->names.functions);
	put_keys(writer, KPROF_CHUNK_FRAMES, &snapshot->names.frames);
	put_keys(writer, KPROF_CHUNK_STACKS, &snapshot->nodes);
	put_keys(writer, KPROF_CHUNK_TASKS, &snapshot->tasks);
}

static unsigned int row_fields(const struct kprof_profile_spec *spec)
{
	if (spec->calls)
		return KPROF_ROW_FIELDS;
	if (!spec->stacks)
		return KPROF_ROW_WEIGHT + 1;
	return (strcmp(spec->unit, "ns") ? KPROF_ROW_CPU : KPROF_ROW_WAKER) + 1;
}

void kprof_write_rows_and_end(struct kprof_writer *writer)
{
	const struct kprof_snapshot *snapshot = writer->snapshot;
	unsigned int fields = row_fields(&snapshot->facts.spec);
	const struct kprof_call_row *calls;
	const struct kprof_row *row;

	while ((row = next_record(writer, KPROF_CHUNK_ROWS, &snapshot->rows))) {
		calls = kprof_set_at(&snapshot->call_rows,
				     snapshot->facts.spec.calls ?
					     writer->written[KPROF_CHUNK_ROWS] :
					     0);
		kprof_write_record(writer, KPROF_CHUNK_ROWS,
				   (const u64[KPROF_ROW_FIELDS]){
					   [KPROF_ROW_CALLERS] = row->callers,
					   [KPROF_ROW_FRAME] = row->frame,
					   [KPROF_ROW_WEIGHT] = row->weight,
					   [KPROF_ROW_COUNT] = row->count,
					   [KPROF_ROW_MAX] = row->max,
					   [KPROF_ROW_CONTEXT] = row->context,
					   [KPROF_ROW_TASK] = row->task,
					   [KPROF_ROW_CPU] = row->cpu,
					   [KPROF_ROW_WAKER] = row->waker,
					   [KPROF_ROW_TOTAL] = calls->total,
					   [KPROF_ROW_SLEEP] = calls->sleep,
					   [KPROF_ROW_OPEN] = calls->open,
					   [KPROF_ROW_ALLOCATED] = calls->allocated,
					   [KPROF_ROW_FREED] = calls->freed,
				   },
				   fields);
	}
	put_arrays(writer, KPROF_CHUNK_TIMES, &snapshot->times);
	put_arrays(writer, KPROF_CHUNK_HISTOGRAM, &snapshot->histogram);
	reserve(writer, KPROF_CHUNK_END, 0, 0);
	kprof_writer_close_chunk(writer);
}

/* It goes out with the next names. */
void kprof_write_fact(void *data, const char *key, const char *text, u64 number)
{
	struct kprof_writer *writer = data;
	u64 *fact = kprof_set_at(&writer->facts, kprof_set_append(&writer->facts));

	fact[KPROF_FACT_KEY] = kprof_names_string(&writer->snapshot->names, key);
	fact[KPROF_FACT_TEXT] = kprof_names_string(&writer->snapshot->names, text ?: "");
	fact[KPROF_FACT_NUMBER] = number;
}

void kprof_write_facts(struct kprof_writer *writer)
{
	const struct kprof_facts *facts = &writer->snapshot->facts;
	char id[UUID_STRING_LEN + 1];

	kprof_facts_visit(facts, kprof_write_fact, writer);
	snprintf(id, sizeof(id), "%pU", &facts->spec.id);
	kprof_write_fact(writer, "profile", id, 0);
	kprof_write_fact(writer, "interval", NULL, facts->interval);
	kprof_write_fact(writer, "begin_ns", NULL, facts->times.begin_ns);
	kprof_write_fact(writer, "end_ns", NULL, facts->times.end_ns);
	kprof_write_fact(writer, "host", init_utsname()->nodename, 0);
	kprof_write_fact(writer, "release", init_utsname()->release, 0);
	kprof_write_fact(writer, "arch", init_utsname()->machine, 0);
}
