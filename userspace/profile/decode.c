// SPDX-License-Identifier: GPL-2.0-only
/* The tables of Documentation/recording-format.md. Nothing in them is trusted. */
#include <stdlib.h>
#include <string.h>

#include "profile/decode.h"

#define RECORDS_MAX 50000000
#define FACT_BYTES_MAX (256 << 10)
#define NAME_LENGTH_MAX 1024
#define CGROUP_LENGTH_MAX 4096
#define CPUS_MAX 65536

struct child {
	uint32_t frame, stack;
};

/* Those that a stack has led on to of late, the latest first. */
struct children {
	struct child known[2];
};

struct decoder {
	struct profile *profile;

	TABLE(struct children) last_children; /* for each of the profile's stacks */

	/* Of the recording in hand. */
	bool is_first;
	struct profile *facts;
	size_t fact_bytes;

	TABLE(uint32_t) numbers[CHUNK_TYPES]; /* the profile's number for each of its records */
	TABLE(uint16_t) depths; /* of its stacks */
	uint64_t event_ns; /* of the chunk's previous event */
	const char *damage;
};

static uint64_t next_varint(struct decoder *decoder, const uint8_t **next, const uint8_t *end)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; *next < end; shift += 7) {
		uint8_t byte = *(*next)++;

		if (shift == 63 && byte > 1)
			break;
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	decoder->damage = "a number is unfinished or too long";
	return 0;
}

static uint32_t at_most(struct decoder *decoder, uint64_t value, uint32_t limit)
{
	if (value <= limit)
		return value;
	decoder->damage = "a field is out of range";
	return 0;
}

static uint32_t optional(struct decoder *decoder, enum kprof_chunk_type type, uint64_t number)
{
	if (number < decoder->numbers[type].end)
		return decoder->numbers[type].at[number];
	decoder->damage = "a record refers to one that does not come before it";
	return 0;
}

static uint32_t required(struct decoder *decoder, enum kprof_chunk_type type, uint64_t number)
{
	uint32_t found = optional(decoder, type, number);

	if (!found && !decoder->damage)
		decoder->damage = "a record lacks its name, function or frame";
	return found;
}

/* A few bytes can refer to a string, and each such record then costs as much as the string. */
static void check_length(struct decoder *decoder, uint32_t string, size_t limit)
{
	if (strnlen(profile_string(decoder->profile, string), limit + 1) > limit)
		decoder->damage = "a name is longer than any that the kernel has";
}

static uint32_t read_fact(struct decoder *decoder, const uint64_t *field)
{
	uint32_t key = required(decoder, KPROF_CHUNK_STRINGS, field[KPROF_FACT_KEY]);
	uint32_t text = optional(decoder, KPROF_CHUNK_STRINGS, field[KPROF_FACT_TEXT]);
	const char *const *strings = decoder->profile->strings.at;

	decoder->fact_bytes += strlen(strings[key]) + strlen(strings[text]);
	if (decoder->numbers[KPROF_CHUNK_FACTS].end > FACTS_MAX ||
	    decoder->fact_bytes > FACT_BYTES_MAX)
		decoder->damage = "it has more than 1000 facts, or more than 256 KiB of them";
	else if (text)
		profile_set_text(decoder->facts, strings[key], strings[text]);
	else
		profile_set_number(decoder->facts, strings[key], field[KPROF_FACT_NUMBER]);
	return 0;
}

static uint32_t read_module(struct decoder *decoder, const uint64_t *field)
{
	struct module module = {
		.name = required(decoder, KPROF_CHUNK_STRINGS, field[KPROF_MODULE_NAME]),
		.build_id = optional(decoder, KPROF_CHUNK_STRINGS, field[KPROF_MODULE_BUILD_ID]),
	};

	check_length(decoder, module.name, NAME_LENGTH_MAX);
	check_length(decoder, module.build_id, NAME_LENGTH_MAX);
	return table_intern(&decoder->profile->modules.table, &module);
}

static uint32_t read_function(struct decoder *decoder, const uint64_t *field)
{
	struct profile *profile = decoder->profile;
	struct function function = {
		.module = optional(decoder, KPROF_CHUNK_MODULES, field[KPROF_FUNCTION_MODULE]),
		.start = field[KPROF_FUNCTION_START],
		.size = field[KPROF_FUNCTION_SIZE],
	};
	struct symbol symbol = {
		.module_name = profile->modules.at[function.module].name,
		.name = required(decoder, KPROF_CHUNK_STRINGS, field[KPROF_FUNCTION_NAME]),
		.ordinal = at_most(decoder, field[KPROF_FUNCTION_ORDINAL], UINT32_MAX),
	};

	check_length(decoder, symbol.name, NAME_LENGTH_MAX);
	function.symbol = table_intern(&profile->symbols.table, &symbol);
	return table_intern(&profile->functions.table, &function);
}

static uint32_t read_frame(struct decoder *decoder, const uint64_t *field)
{
	struct frame frame = {
		.function = required(decoder, KPROF_CHUNK_FUNCTIONS, field[KPROF_FRAME_FUNCTION]),
		.offset = at_most(decoder, field[KPROF_FRAME_OFFSET], UINT32_MAX),
	};

	return table_intern(&decoder->profile->frames.table, &frame);
}

/* Most stacks only ever lead on to one or two, and remembering them spares a search in a large table. */
static uint32_t find_stack(struct decoder *decoder, const struct stack *stack)
{
	struct child *known;

	while (decoder->last_children.end <= stack->parent)
		table_append(&decoder->last_children.table, &(struct children){});
	known = decoder->last_children.at[stack->parent].known;
	for (size_t i = 0; i < 2; i++)
		if (known[i].stack && known[i].frame == stack->frame)
			return known[i].stack;
	known[1] = known[0];
	known[0].frame = stack->frame;
	known[0].stack = table_intern(&decoder->profile->stacks.table, stack);
	return known[0].stack;
}

static uint32_t add_stack(struct decoder *decoder, uint64_t parent, uint64_t frame)
{
	struct stack stack = {
		.parent = optional(decoder, KPROF_CHUNK_STACKS, parent),
		.frame = required(decoder, KPROF_CHUNK_FRAMES, frame),
	};

	/* Looking for repeats pays only once there is an earlier recording to share with. */
	if (decoder->is_first)
		return table_append(&decoder->profile->stacks.table, &stack);
	return find_stack(decoder, &stack);
}

static uint32_t read_stack(struct decoder *decoder, const uint64_t *field)
{
	uint32_t number = decoder->depths.end;
	uint32_t distance = at_most(decoder, field[KPROF_STACK_PARENT_DISTANCE], number - 1);
	uint32_t parent = distance ? number - distance : 0;
	uint16_t depth = decoder->depths.at[parent] + 1;

	if (depth > KPROF_STACK_DEPTH_MAX)
		decoder->damage = "a stack is more than 4096 frames deep";
	table_append(&decoder->depths.table, &depth);
	return add_stack(decoder, parent, field[KPROF_STACK_FRAME]);
}

static uint32_t read_task(struct decoder *decoder, const uint64_t *field)
{
	struct task task = {
		.comm = optional(decoder, KPROF_CHUNK_STRINGS, field[KPROF_TASK_COMM]),
		.pid = at_most(decoder, field[KPROF_TASK_PID], INT32_MAX),
		.tid = at_most(decoder, field[KPROF_TASK_TID], INT32_MAX),
		.cgroup = optional(decoder, KPROF_CHUNK_STRINGS, field[KPROF_TASK_CGROUP]),
	};

	check_length(decoder, task.comm, NAME_LENGTH_MAX);
	check_length(decoder, task.cgroup, CGROUP_LENGTH_MAX);
	return table_intern(&decoder->profile->tasks.table, &task);
}

static uint32_t read_sums(struct decoder *decoder, const uint64_t *field)
{
	struct call_sums sums = {
		.total = field[KPROF_ROW_TOTAL],
		.sleep = field[KPROF_ROW_SLEEP],
		.allocated = field[KPROF_ROW_ALLOCATED],
		.freed = field[KPROF_ROW_FREED],
		.open = field[KPROF_ROW_OPEN],
	};

	if (!memcmp(&sums, decoder->profile->sums.at, sizeof(sums)))
		return 0;
	return table_append(&decoder->profile->sums.table, &sums);
}

static uint32_t read_row(struct decoder *decoder, const uint64_t *field)
{
	struct row row = {
		.stack = add_stack(decoder, field[KPROF_ROW_CALLERS], field[KPROF_ROW_FRAME]),
		.task = optional(decoder, KPROF_CHUNK_TASKS, field[KPROF_ROW_TASK]),
		.cpu = at_most(decoder, field[KPROF_ROW_CPU], CPUS_MAX),
		.waker = optional(decoder, KPROF_CHUNK_TASKS, field[KPROF_ROW_WAKER]),
		.sums = read_sums(decoder, field),
		.weight = field[KPROF_ROW_WEIGHT],
		.count = field[KPROF_ROW_COUNT],
		.max = field[KPROF_ROW_MAX],
	};

	/* A later release may know more contexts. */
	if (field[KPROF_ROW_CONTEXT] <= KPROF_CONTEXT_HARDIRQ)
		row.context = field[KPROF_ROW_CONTEXT];
	return table_append(&decoder->profile->rows.table, &row);
}

static uint32_t read_extremes(struct decoder *decoder, const uint64_t *field)
{
	struct extremes extremes = {
		.frame = required(decoder, KPROF_CHUNK_FRAMES, field[KPROF_TIMES_FRAME]),
		.min = field[KPROF_TIMES_MIN],
		.stack_max = at_most(decoder, field[KPROF_TIMES_STACK_MAX], UINT32_MAX),
		.stack_min = MIN(field[KPROF_TIMES_STACK_MIN], field[KPROF_TIMES_STACK_MAX]),
	};

	return table_append(&decoder->profile->extremes.table, &extremes);
}

static uint32_t read_step(struct decoder *decoder, const uint64_t *field)
{
	struct step step = {
		.frame = required(decoder, KPROF_CHUNK_FRAMES, field[KPROF_HISTOGRAM_FRAME]),
		.low = field[KPROF_HISTOGRAM_LOW],
		.high = field[KPROF_HISTOGRAM_HIGH],
		.count = field[KPROF_HISTOGRAM_COUNT],
	};

	if (step.low > step.high)
		decoder->damage = "a histogram's step ends before it begins";
	return table_append(&decoder->profile->steps.table, &step);
}

static uint32_t read_event(struct decoder *decoder, const uint64_t *field)
{
	uint64_t what = field[KPROF_EVENT_WHAT], step = field[KPROF_EVENT_TIME_STEP];
	struct timeline_event event = {
		.value = field[KPROF_EVENT_VALUE],
		.site = optional(decoder, KPROF_CHUNK_FRAMES, field[KPROF_EVENT_SITE]),
		.task = optional(decoder, KPROF_CHUNK_TASKS, field[KPROF_EVENT_TASK]),
		.cpu = at_most(decoder, what >> KPROF_EVENT_CPU_SHIFT, EVENT_CPU_MAX),
		.kind = what % BIT(KPROF_EVENT_CONTEXT_SHIFT),
		.context = what % BIT(KPROF_EVENT_CPU_SHIFT) >> KPROF_EVENT_CONTEXT_SHIFT,
	};

	decoder->event_ns += step >> 1 ^ -(step & 1);
	event.ns = decoder->event_ns;
	/* A later release may know another kind. */
	if (event.kind > KPROF_EVENT_LOST)
		return 0;
	if (event.kind != KPROF_EVENT_LOST)
		event.frame = required(decoder, KPROF_CHUNK_FRAMES, field[KPROF_EVENT_FRAME]);
	return table_append(&decoder->profile->events.table, &event);
}

static uint32_t read_interval(struct decoder *decoder, const uint64_t *field)
{
	struct interval interval = {
		.profile = required(decoder, KPROF_CHUNK_STRINGS, field[KPROF_INTERVAL_PROFILE]),
		.number = field[KPROF_INTERVAL_NUMBER],
		.elapsed_ns = field[KPROF_INTERVAL_ELAPSED],
		.is_cut_off = !!field[KPROF_INTERVAL_CUT_OFF],
	};

	return table_append(&decoder->profile->intervals.table, &interval);
}

static uint32_t (*const read_record[CHUNK_TYPES])(struct decoder *, const uint64_t *) = {
	[KPROF_CHUNK_FACTS] = read_fact,	 [KPROF_CHUNK_MODULES] = read_module,
	[KPROF_CHUNK_FUNCTIONS] = read_function, [KPROF_CHUNK_FRAMES] = read_frame,
	[KPROF_CHUNK_STACKS] = read_stack,	 [KPROF_CHUNK_TASKS] = read_task,
	[KPROF_CHUNK_ROWS] = read_row,		 [KPROF_CHUNK_TIMES] = read_extremes,
	[KPROF_CHUNK_HISTOGRAM] = read_step,	 [KPROF_CHUNK_EVENTS] = read_event,
	[KPROF_CHUNK_INTERVALS] = read_interval,
};

static void remember(struct decoder *decoder, enum kprof_chunk_type type, uint32_t number)
{
	/* Nothing refers to rows or to what follows them, so those are only counted. */
	uint32_t records = type < KPROF_CHUNK_ROWS ?
				   table_append(&decoder->numbers[type].table, &number) :
				   decoder->numbers[type].end++;

	if (records > RECORDS_MAX)
		decoder->damage = "a table has more than 50 million records";
}

static void read_table(struct decoder *decoder, enum kprof_chunk_type type, const uint8_t *next,
		       const uint8_t *end)
{
	uint64_t fields = next_varint(decoder, &next, end), field[KPROF_FIELDS_MAX] = {};

	if (!fields || fields > KPROF_FIELDS_MAX)
		decoder->damage = "a table does not have 1 to 64 fields";
	decoder->event_ns = 0;
	while (next < end && !decoder->damage) {
		for (size_t i = 0; i < fields; i++)
			field[i] = next_varint(decoder, &next, end);
		if (!decoder->damage)
			remember(decoder, type, read_record[type](decoder, field));
	}
}

static void read_strings(struct decoder *decoder, const uint8_t *next, const uint8_t *end)
{
	while (next < end && !decoder->damage) {
		uint64_t length = next_varint(decoder, &next, end);

		if (length > KPROF_STRING_MAX || length > (size_t)(end - next) ||
		    memchr(next, 0, length)) {
			decoder->damage = "a string is too long or holds a NUL";
			return;
		}
		remember(decoder, KPROF_CHUNK_STRINGS,
			 strings_add_bytes(&decoder->profile->strings, next, length));
		next += length;
	}
}

const char *decode_chunk(struct decoder *decoder, uint32_t type, const uint8_t *payload,
			 uint32_t size)
{
	if (type == KPROF_CHUNK_STRINGS)
		read_strings(decoder, payload, payload + size);
	else if (type < CHUNK_TYPES && read_record[type])
		read_table(decoder, type, payload, payload + size);
	return decoder->damage;
}

void decoder_begin(struct decoder *decoder, struct profile *facts, bool is_first)
{
	decoder->is_first = is_first;
	decoder->facts = facts;
	decoder->fact_bytes = 0;
	decoder->damage = NULL;
	decoder->depths.end = 1;
	for (size_t i = 0; i < CHUNK_TYPES; i++)
		decoder->numbers[i].end = 1;
}

struct decoder *decoder_new(struct profile *profile)
{
	struct decoder *decoder = xcalloc(1, sizeof(*decoder));

	decoder->profile = profile;
	TABLE_INIT(&decoder->last_children, 0);
	TABLE_INIT(&decoder->depths, 0);
	for (size_t i = 0; i < CHUNK_TYPES; i++)
		TABLE_INIT(&decoder->numbers[i], 0);
	return decoder;
}

void decoder_free(struct decoder *decoder)
{
	table_free(&decoder->last_children.table);
	table_free(&decoder->depths.table);
	for (size_t i = 0; i < CHUNK_TYPES; i++)
		table_free(&decoder->numbers[i].table);
	table_drop_index(&decoder->profile->stacks.table);
	free(decoder);
}
