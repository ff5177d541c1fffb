// SPDX-License-Identifier: GPL-2.0-only
/* Writes a profile as one recording, with only the records that its rows and events lead to. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "output/output.h"

/* Small, so that little is lost of a file that is cut off. */
#define CHUNK_TARGET (64 << 10)
#define VARINT_MAX 10

struct chunk {
	uint32_t *numbers; /* in the file, for each of the profile's records; 0 until written */
	uint32_t records;
	size_t size;
	uint8_t payload[CHUNK_TARGET + VARINT_MAX + KPROF_STRING_MAX];
};

struct writer {
	FILE *out;
	const struct profile *profile;
	uint64_t begin_ns, event_ns; /* the latter of the last event written */
	struct chunk chunks[CHUNK_TYPES];
};

static void write_chunk(struct writer *writer, enum kprof_chunk_type type)
{
	struct chunk *chunk = &writer->chunks[type];
	struct kprof_chunk_header header = { .type = htole32(type), .size = htole32(chunk->size) };
	uint32_t crc = crc32(0, (void *)&header, offsetof(struct kprof_chunk_header, crc));

	header.crc = htole32(crc32(crc, chunk->payload, chunk->size));
	fwrite(&header, sizeof(header), 1, writer->out);
	fwrite(chunk->payload, 1, chunk->size, writer->out);
	chunk->size = 0;
}

/* Records refer only to their own and lower types, so this order keeps references backward. */
static void flush(struct writer *writer)
{
	for (int type = KPROF_CHUNK_STRINGS; type < CHUNK_TYPES; type++)
		if (writer->chunks[type].size)
			write_chunk(writer, type);
}

static void put_varint(struct chunk *chunk, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		chunk->payload[chunk->size++] = value | 0x80;
	chunk->payload[chunk->size++] = value;
}

static uint32_t end_record(struct writer *writer, struct chunk *chunk)
{
	if (chunk->size >= CHUNK_TARGET)
		flush(writer);
	return ++chunk->records;
}

static uint32_t put_record(struct writer *writer, enum kprof_chunk_type type, const uint64_t *field,
			   size_t fields)
{
	struct chunk *chunk = &writer->chunks[type];

	if (!chunk->size)
		put_varint(chunk, fields);
	for (size_t i = 0; i < fields; i++)
		put_varint(chunk, field[i]);
	return end_record(writer, chunk);
}

static uint32_t refer(struct writer *writer, enum kprof_chunk_type type, uint32_t record);

static uint32_t put_text(struct writer *writer, const char *text)
{
	struct chunk *chunk = &writer->chunks[KPROF_CHUNK_STRINGS];
	size_t length = strnlen(text, KPROF_STRING_MAX);

	put_varint(chunk, length);
	memcpy(chunk->payload + chunk->size, text, length);
	chunk->size += length;
	return end_record(writer, chunk);
}

static uint32_t put_string(struct writer *writer, uint32_t string)
{
	return put_text(writer, profile_string(writer->profile, string));
}

static void put_fact(struct writer *writer, const struct fact *fact)
{
	uint64_t field[KPROF_FACT_FIELDS];

	field[KPROF_FACT_KEY] = refer(writer, KPROF_CHUNK_STRINGS, fact->key);
	field[KPROF_FACT_TEXT] = refer(writer, KPROF_CHUNK_STRINGS, fact->text);
	field[KPROF_FACT_NUMBER] = fact->number;
	put_record(writer, KPROF_CHUNK_FACTS, field, ARRAY_SIZE(field));
}

static uint32_t put_module(struct writer *writer, uint32_t number)
{
	const struct module *module = &writer->profile->modules.at[number];
	uint64_t field[KPROF_MODULE_FIELDS];

	field[KPROF_MODULE_NAME] = refer(writer, KPROF_CHUNK_STRINGS, module->name);
	field[KPROF_MODULE_BUILD_ID] = refer(writer, KPROF_CHUNK_STRINGS, module->build_id);
	return put_record(writer, KPROF_CHUNK_MODULES, field, ARRAY_SIZE(field));
}

static uint32_t put_function(struct writer *writer, uint32_t number)
{
	const struct function *function = &writer->profile->functions.at[number];
	const struct symbol *symbol = &writer->profile->symbols.at[function->symbol];
	uint64_t field[KPROF_FUNCTION_FIELDS];

	field[KPROF_FUNCTION_MODULE] = refer(writer, KPROF_CHUNK_MODULES, function->module);
	field[KPROF_FUNCTION_NAME] = refer(writer, KPROF_CHUNK_STRINGS, symbol->name);
	field[KPROF_FUNCTION_ORDINAL] = symbol->ordinal;
	field[KPROF_FUNCTION_START] = function->start;
	field[KPROF_FUNCTION_SIZE] = function->size;
	return put_record(writer, KPROF_CHUNK_FUNCTIONS, field, ARRAY_SIZE(field));
}

static uint32_t put_frame(struct writer *writer, uint32_t number)
{
	const struct frame *frame = &writer->profile->frames.at[number];
	uint64_t field[KPROF_FRAME_FIELDS];

	field[KPROF_FRAME_FUNCTION] = refer(writer, KPROF_CHUNK_FUNCTIONS, frame->function);
	field[KPROF_FRAME_OFFSET] = frame->offset;
	return put_record(writer, KPROF_CHUNK_FRAMES, field, ARRAY_SIZE(field));
}

static uint32_t put_stack(struct writer *writer, uint32_t number)
{
	const struct stack *stack = &writer->profile->stacks.at[number];
	uint32_t parent = refer(writer, KPROF_CHUNK_STACKS, stack->parent);
	uint32_t own = writer->chunks[KPROF_CHUNK_STACKS].records + 1;
	uint64_t field[KPROF_STACK_FIELDS];

	field[KPROF_STACK_PARENT_DISTANCE] = parent ? own - parent : 0;
	field[KPROF_STACK_FRAME] = refer(writer, KPROF_CHUNK_FRAMES, stack->frame);
	return put_record(writer, KPROF_CHUNK_STACKS, field, ARRAY_SIZE(field));
}

static uint32_t put_task(struct writer *writer, uint32_t number)
{
	const struct task *task = &writer->profile->tasks.at[number];
	uint64_t field[KPROF_TASK_FIELDS];

	field[KPROF_TASK_COMM] = refer(writer, KPROF_CHUNK_STRINGS, task->comm);
	field[KPROF_TASK_PID] = task->pid;
	field[KPROF_TASK_TID] = task->tid;
	field[KPROF_TASK_CGROUP] = refer(writer, KPROF_CHUNK_STRINGS, task->cgroup);
	return put_record(writer, KPROF_CHUNK_TASKS, field, ARRAY_SIZE(field));
}

static void put_row(struct writer *writer, const struct row *row)
{
	const struct stack *stack = &writer->profile->stacks.at[row->stack];
	const struct call_sums *sums = &writer->profile->sums.at[row->sums];
	uint64_t field[KPROF_ROW_FIELDS];

	field[KPROF_ROW_CALLERS] = refer(writer, KPROF_CHUNK_STACKS, stack->parent);
	field[KPROF_ROW_FRAME] = refer(writer, KPROF_CHUNK_FRAMES, stack->frame);
	field[KPROF_ROW_WEIGHT] = row->weight;
	field[KPROF_ROW_COUNT] = row->count;
	field[KPROF_ROW_MAX] = row->max;
	field[KPROF_ROW_CONTEXT] = row->context;
	field[KPROF_ROW_TASK] = refer(writer, KPROF_CHUNK_TASKS, row->task);
	field[KPROF_ROW_CPU] = row->cpu;
	field[KPROF_ROW_WAKER] = refer(writer, KPROF_CHUNK_TASKS, row->waker);
	field[KPROF_ROW_TOTAL] = sums->total;
	field[KPROF_ROW_SLEEP] = sums->sleep;
	field[KPROF_ROW_OPEN] = sums->open;
	field[KPROF_ROW_ALLOCATED] = sums->allocated;
	field[KPROF_ROW_FREED] = sums->freed;
	put_record(writer, KPROF_CHUNK_ROWS, field,
		   writer->profile->sums.end > 1 ? KPROF_ROW_FIELDS : KPROF_ROW_TOTAL);
}

static void put_extremes(struct writer *writer, const struct extremes *extremes)
{
	uint64_t field[KPROF_TIMES_FIELDS];

	field[KPROF_TIMES_FRAME] = refer(writer, KPROF_CHUNK_FRAMES, extremes->frame);
	field[KPROF_TIMES_MIN] = extremes->min;
	field[KPROF_TIMES_STACK_MIN] = extremes->stack_min;
	field[KPROF_TIMES_STACK_MAX] = extremes->stack_max;
	put_record(writer, KPROF_CHUNK_TIMES, field, ARRAY_SIZE(field));
}

static void put_step(struct writer *writer, const struct step *step)
{
	uint64_t field[KPROF_HISTOGRAM_FIELDS];

	field[KPROF_HISTOGRAM_FRAME] = refer(writer, KPROF_CHUNK_FRAMES, step->frame);
	field[KPROF_HISTOGRAM_LOW] = step->low;
	field[KPROF_HISTOGRAM_HIGH] = step->high;
	field[KPROF_HISTOGRAM_COUNT] = step->count;
	put_record(writer, KPROF_CHUNK_HISTOGRAM, field, ARRAY_SIZE(field));
}

static void put_interval(struct writer *writer, const struct interval *interval)
{
	uint64_t field[KPROF_INTERVAL_FIELDS];

	field[KPROF_INTERVAL_PROFILE] = refer(writer, KPROF_CHUNK_STRINGS, interval->profile);
	field[KPROF_INTERVAL_NUMBER] = interval->number;
	field[KPROF_INTERVAL_ELAPSED] = interval->elapsed_ns;
	field[KPROF_INTERVAL_CUT_OFF] = interval->is_cut_off;
	put_record(writer, KPROF_CHUNK_INTERVALS, field, ARRAY_SIZE(field));
}

static void put_event(struct writer *writer, const struct timeline_event *event)
{
	uint64_t field[KPROF_EVENT_FIELDS], step;

	field[KPROF_EVENT_WHAT] = event->kind | event->context << KPROF_EVENT_CONTEXT_SHIFT |
				  event->cpu << KPROF_EVENT_CPU_SHIFT;
	field[KPROF_EVENT_FRAME] = refer(writer, KPROF_CHUNK_FRAMES, event->frame);
	field[KPROF_EVENT_SITE] = refer(writer, KPROF_CHUNK_FRAMES, event->site);
	field[KPROF_EVENT_TASK] = refer(writer, KPROF_CHUNK_TASKS, event->task);
	field[KPROF_EVENT_VALUE] = event->value;
	/* Only now, since referring may have closed the chunk. */
	step = event->ns -
	       (writer->chunks[KPROF_CHUNK_EVENTS].size ? writer->event_ns : writer->begin_ns);
	field[KPROF_EVENT_TIME_STEP] = step << 1 ^ -(step >> 63);
	writer->event_ns = event->ns;
	put_record(writer, KPROF_CHUNK_EVENTS, field, ARRAY_SIZE(field));
}

/* Returns a record's number in the file, writing it first if need be. */
static uint32_t refer(struct writer *writer, enum kprof_chunk_type type, uint32_t record)
{
	static uint32_t (*const put[CHUNK_TYPES])(struct writer *, uint32_t) = {
		[KPROF_CHUNK_STRINGS] = put_string,	[KPROF_CHUNK_MODULES] = put_module,
		[KPROF_CHUNK_FUNCTIONS] = put_function, [KPROF_CHUNK_FRAMES] = put_frame,
		[KPROF_CHUNK_STACKS] = put_stack,	[KPROF_CHUNK_TASKS] = put_task,
	};
	uint32_t *number = &writer->chunks[type].numbers[record];

	if (record && !*number)
		*number = put[type](writer, record);
	return *number;
}

int output_recording(FILE *out, const struct profile *profile)
{
	const uint32_t ends[CHUNK_TYPES] = {
		[KPROF_CHUNK_STRINGS] = profile->strings.end,
		[KPROF_CHUNK_MODULES] = profile->modules.end,
		[KPROF_CHUNK_FUNCTIONS] = profile->functions.end,
		[KPROF_CHUNK_FRAMES] = profile->frames.end,
		[KPROF_CHUNK_STACKS] = profile->stacks.end,
		[KPROF_CHUNK_TASKS] = profile->tasks.end,
	};
	struct kprof_file_header header = { .version = htole32(KPROF_FORMAT_VERSION) };
	struct writer *writer = xcalloc(1, sizeof(*writer));

	writer->out = out;
	writer->profile = profile;
	writer->begin_ns = profile_number(profile, "begin_ns");
	for (int type = 0; type < CHUNK_TYPES; type++)
		writer->chunks[type].numbers = xcalloc(ends[type], sizeof(uint32_t));

	memcpy(header.magic, KPROF_MAGIC, KPROF_MAGIC_SIZE);
	fwrite(&header, sizeof(header), 1, out);
	for (uint32_t i = 1; i < profile->facts.end; i++)
		put_fact(writer, &profile->facts.at[i]);
	/* A single interval is named by the facts. */
	if (!*profile_text(profile, "profile"))
		for (uint32_t i = 1; i < profile->intervals.end; i++)
			put_interval(writer, &profile->intervals.at[i]);
	flush(writer);
	for (uint32_t i = 1; i < profile->rows.end; i++)
		put_row(writer, &profile->rows.at[i]);
	for (uint32_t i = 1; i < profile->extremes.end; i++)
		put_extremes(writer, &profile->extremes.at[i]);
	for (uint32_t i = 1; i < profile->steps.end; i++)
		put_step(writer, &profile->steps.at[i]);
	for (uint32_t i = 1; i < profile->events.end; i++)
		put_event(writer, &profile->events.at[i]);
	flush(writer);
	write_chunk(writer, KPROF_CHUNK_END);

	for (int type = 0; type < CHUNK_TYPES; type++)
		free(writer->chunks[type].numbers);
	free(writer);
	return 0;
}
