// SPDX-License-Identifier: GPL-2.0-only
/* Writes a snapshot in the format of Documentation/recording-format.md. A line is a chunk. */
#include <linux/crc32.h>
#include <linux/sizes.h>
#include <linux/utsname.h>

#include "report.h"

#define VARINT_MAX 10
#define PAYLOAD_SIZE SZ_32K /* holds the longest string: the options of a start command */

struct chunk {
	struct kprof_chunk_header header;
	u8 payload[PAYLOAD_SIZE];
};

struct writer {
	struct kprof_snapshot *snapshot;
	struct kprof_arena *arena;
	struct kprof_set facts; /* of u64[KPROF_FACT_FIELDS] */
	struct kprof_set chunks; /* of pointers */
	struct chunk *chunk;
	size_t used;
};

static void close_chunk(struct writer *writer)
{
	struct chunk *chunk = writer->chunk;
	u32 crc;

	if (!chunk)
		return;
	chunk->header.size = cpu_to_le32(writer->used);
	crc = crc32_le(~0, (u8 *)chunk, offsetof(struct kprof_chunk_header, crc));
	chunk->header.crc = cpu_to_le32(~crc32_le(crc, chunk->payload, writer->used));
	*(struct chunk **)kprof_set_at(&writer->chunks, kprof_set_append(&writer->chunks)) = chunk;
	writer->chunk = NULL;
}

static void put_varint(struct writer *writer, u64 value)
{
	u8 *at = writer->chunk->payload + writer->used;

	for (; value >= 0x80; value >>= 7)
		*at++ = value | 0x80;
	*at++ = value;
	writer->used = at - writer->chunk->payload;
}

/* Makes room for @size bytes in a chunk of @type, which is a table if it has @fields. */
static bool reserve(struct writer *writer, enum kprof_chunk_type type, unsigned int fields,
		    size_t size)
{
	cond_resched();
	if (writer->chunk && writer->chunk->header.type == cpu_to_le32(type) &&
	    writer->used + size <= PAYLOAD_SIZE)
		return true;
	close_chunk(writer);
	writer->chunk = kprof_arena_alloc(writer->arena, 1, sizeof(*writer->chunk));
	if (!writer->chunk)
		return false;
	writer->chunk->header.type = cpu_to_le32(type);
	writer->used = 0;
	if (fields)
		put_varint(writer, fields);
	return true;
}

static void put_record(struct writer *writer, enum kprof_chunk_type type, const u64 *values,
		       unsigned int fields)
{
	unsigned int i;

	if (reserve(writer, type, fields, fields * VARINT_MAX))
		for (i = 0; i < fields; i++)
			put_varint(writer, values[i]);
}

static void put_strings(struct writer *writer)
{
	const struct kprof_names *names = &writer->snapshot->names;
	u32 id;

	for (id = 1; id <= names->strings.count; id++) {
		const char *text = kprof_text_of(names, id);
		size_t length = strnlen(text, PAYLOAD_SIZE - VARINT_MAX);

		if (!reserve(writer, KPROF_CHUNK_STRINGS, 0, VARINT_MAX + length))
			return;
		put_varint(writer, length);
		memcpy(writer->chunk->payload + writer->used, text, length);
		writer->used += length;
	}
}

/* For the sets whose keys are the table's fields. */
static void put_keys(struct writer *writer, enum kprof_chunk_type type, const struct kprof_set *set)
{
	u64 values[KPROF_FUNCTION_FIELDS];
	u32 id, i;

	for (id = 1; id <= set->count; id++) {
		const u32 *key = kprof_set_at(set, id);

		for (i = 0; i < set->key_words; i++)
			values[i] = key[i];
		if (type == KPROF_CHUNK_STACKS && key[0])
			values[KPROF_STACK_PARENT_DISTANCE] = id - key[0];
		put_record(writer, type, values, set->key_words);
	}
}

static void put_rows(struct writer *writer)
{
	const struct kprof_snapshot *snapshot = writer->snapshot;
	u32 id;

	for (id = 1; id <= snapshot->rows.count; id++) {
		const struct kprof_row *row = kprof_row_at(snapshot, id);
		const u64 values[KPROF_ROW_FIELDS] = {
			[KPROF_ROW_CALLERS] = row->callers, [KPROF_ROW_FRAME] = row->frame,
			[KPROF_ROW_WEIGHT] = row->weight,   [KPROF_ROW_COUNT] = row->count,
			[KPROF_ROW_MAX] = row->max,	    [KPROF_ROW_CONTEXT] = row->context,
			[KPROF_ROW_TASK] = row->task,	    [KPROF_ROW_CPU] = row->cpu,
		};

		put_record(writer, KPROF_CHUNK_ROWS, values,
			   snapshot->facts.spec.stacks ? KPROF_ROW_FIELDS : KPROF_ROW_WEIGHT + 1);
	}
}

static void add_fact(void *data, const char *key, const char *text, u64 number)
{
	struct writer *writer = data;
	u64 *fact = kprof_set_at(&writer->facts, kprof_set_append(&writer->facts));

	fact[KPROF_FACT_KEY] = kprof_names_string(&writer->snapshot->names, key);
	fact[KPROF_FACT_TEXT] = kprof_names_string(&writer->snapshot->names, text ?: "");
	fact[KPROF_FACT_NUMBER] = number;
}

static void gather_facts(struct writer *writer)
{
	const struct kprof_facts *facts = &writer->snapshot->facts;
	char id[UUID_STRING_LEN + 1];

	kprof_facts_visit(facts, add_fact, writer);
	snprintf(id, sizeof(id), "%pU", &facts->spec.id);
	add_fact(writer, "profile", id, 0);
	add_fact(writer, "interval", NULL, facts->interval);
	add_fact(writer, "begin_ns", NULL, facts->times.begin_ns);
	add_fact(writer, "end_ns", NULL, facts->times.end_ns);
	add_fact(writer, "host", init_utsname()->nodename, 0);
	add_fact(writer, "release", init_utsname()->release, 0);
	add_fact(writer, "arch", init_utsname()->machine, 0);
}

static void build_recording(struct kprof_report *report)
{
	struct writer *writer = kprof_arena_alloc(&report->arena, 1, sizeof(*writer));
	struct kprof_snapshot *snapshot = &report->snapshot;
	u32 id;

	if (!writer)
		return;
	*writer = (struct writer){ snapshot, &report->arena };
	if (kprof_set_init(&writer->facts, writer->arena, KPROF_FACT_FIELDS * sizeof(u64), 0) ||
	    kprof_set_init(&writer->chunks, writer->arena, sizeof(struct chunk *), 0))
		return;
	gather_facts(writer);
	if (writer->arena->error)
		return;

	put_strings(writer);
	for (id = 1; id <= writer->facts.count; id++)
		put_record(writer, KPROF_CHUNK_FACTS, kprof_set_at(&writer->facts, id),
			   KPROF_FACT_FIELDS);
	put_keys(writer, KPROF_CHUNK_MODULES, &snapshot->names.modules);
	put_keys(writer, KPROF_CHUNK_FUNCTIONS, &snapshot->names.functions);
	put_keys(writer, KPROF_CHUNK_FRAMES, &snapshot->names.frames);
	put_keys(writer, KPROF_CHUNK_STACKS, &snapshot->nodes);
	put_keys(writer, KPROF_CHUNK_TASKS, &snapshot->tasks);
	put_rows(writer);
	reserve(writer, KPROF_CHUNK_END, 0, 0);
	close_chunk(writer);
	report->data = &writer->chunks;
	report->lines = writer->chunks.count;
}

static void show_header(struct seq_file *seq, struct kprof_report *report)
{
	struct kprof_file_header header = { .version = cpu_to_le32(KPROF_FORMAT_VERSION) };

	memcpy(header.magic, KPROF_MAGIC, sizeof(header.magic));
	seq_write(seq, &header, sizeof(header));
}

static void show_chunk(struct seq_file *seq, struct kprof_report *report, size_t line)
{
	const struct chunk *chunk = *(struct chunk **)kprof_set_at(report->data, line + 1);

	seq_write(seq, chunk, sizeof(chunk->header) + le32_to_cpu(chunk->header.size));
}

const struct kprof_report_type kprof_recording_report = {
	.build = build_recording,
	.show_head = show_header,
	.show_line = show_chunk,
};
