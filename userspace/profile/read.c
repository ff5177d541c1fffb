// SPDX-License-Identifier: GPL-2.0-only
/* Reads Documentation/recording-format.md, in one pass, and trusts none of it. */
#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "profile/directory.h"
#include "profile/merge.h"
#include "profile/stream.h"
#include "util/moment.h"

#define RECORDS_MAX 50000000
#define RECORDINGS_MAX 250000
#define FACTS_MAX 1000
#define FACT_BYTES_MAX (256 << 10)
#define NAME_LENGTH_MAX 1024
#define CGROUP_LENGTH_MAX 4096
#define CPUS_MAX 65536
#define WORD_MAX 64

struct reader {
	struct profile *profile;

	TABLE(struct recording) recordings;
	TABLE(uint32_t) last_children; /* for each of the profile's stacks */
	uint8_t *payload;
	struct reading reading;
	struct period passed_over; /* all that lay outside the period */
	struct strings member_names;
	uint64_t unreadable;

	const char *name;
	struct stream *stream;

	/* Of the recording in hand. */
	struct profile *facts;
	size_t fact_bytes;

	TABLE(uint32_t) numbers[CHUNK_TYPES]; /* the profile's number for each of its records */
	TABLE(uint16_t) depths; /* of its stacks */
	uint64_t event_ns; /* of the chunk's previous event */
	const char *damage;
};

static uint64_t next_varint(struct reader *reader, const uint8_t **next, const uint8_t *end)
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
	reader->damage = "a number is unfinished or too long";
	return 0;
}

static uint32_t at_most(struct reader *reader, uint64_t value, uint32_t limit)
{
	if (value <= limit)
		return value;
	reader->damage = "a field is out of range";
	return 0;
}

static uint32_t optional(struct reader *reader, enum kprof_chunk_type type, uint64_t number)
{
	if (number < reader->numbers[type].end)
		return reader->numbers[type].at[number];
	reader->damage = "a record refers to one that does not come before it";
	return 0;
}

static uint32_t required(struct reader *reader, enum kprof_chunk_type type, uint64_t number)
{
	uint32_t found = optional(reader, type, number);

	if (!found && !reader->damage)
		reader->damage = "a record lacks its name, function or frame";
	return found;
}

/* A few bytes can refer to a string, and each such record then costs as much as the string. */
static void check_length(struct reader *reader, uint32_t string, size_t limit)
{
	if (strnlen(profile_string(reader->profile, string), limit + 1) > limit)
		reader->damage = "a name is longer than any that the kernel has";
}

static uint32_t read_fact(struct reader *reader, const uint64_t *field)
{
	uint32_t key = required(reader, KPROF_CHUNK_STRINGS, field[KPROF_FACT_KEY]);
	uint32_t text = optional(reader, KPROF_CHUNK_STRINGS, field[KPROF_FACT_TEXT]);
	const char *const *strings = reader->profile->strings.at;

	reader->fact_bytes += strlen(strings[key]) + strlen(strings[text]);
	if (reader->numbers[KPROF_CHUNK_FACTS].end > FACTS_MAX ||
	    reader->fact_bytes > FACT_BYTES_MAX)
		reader->damage = "it has more than 1000 facts, or more than 256 KiB of them";
	else if (text)
		profile_set_text(reader->facts, strings[key], strings[text]);
	else
		profile_set_number(reader->facts, strings[key], field[KPROF_FACT_NUMBER]);
	return 0;
}

static uint32_t read_module(struct reader *reader, const uint64_t *field)
{
	struct module module = {
		.name = required(reader, KPROF_CHUNK_STRINGS, field[KPROF_MODULE_NAME]),
		.build_id = optional(reader, KPROF_CHUNK_STRINGS, field[KPROF_MODULE_BUILD_ID]),
	};

	check_length(reader, module.name, NAME_LENGTH_MAX);
	check_length(reader, module.build_id, NAME_LENGTH_MAX);
	return table_intern(&reader->profile->modules.table, &module);
}

static uint32_t read_function(struct reader *reader, const uint64_t *field)
{
	struct profile *profile = reader->profile;
	struct function function = {
		.module = optional(reader, KPROF_CHUNK_MODULES, field[KPROF_FUNCTION_MODULE]),
		.start = field[KPROF_FUNCTION_START],
		.size = field[KPROF_FUNCTION_SIZE],
	};
	struct symbol symbol = {
		.module_name = profile->modules.at[function.module].name,
		.name = required(reader, KPROF_CHUNK_STRINGS, field[KPROF_FUNCTION_NAME]),
		.ordinal = at_most(reader, field[KPROF_FUNCTION_ORDINAL], UINT32_MAX),
	};

	check_length(reader, symbol.name, NAME_LENGTH_MAX);
	function.symbol = table_intern(&profile->symbols.table, &symbol);
	return table_intern(&profile->functions.table, &function);
}

static uint32_t read_frame(struct reader *reader, const uint64_t *field)
{
	struct frame frame = {
		.function = required(reader, KPROF_CHUNK_FUNCTIONS, field[KPROF_FRAME_FUNCTION]),
		.offset = at_most(reader, field[KPROF_FRAME_OFFSET], UINT32_MAX),
	};

	return table_intern(&reader->profile->frames.table, &frame);
}

/* Most stacks only ever lead on to one, and remembering it spares a search in a large table. */
static uint32_t find_stack(struct reader *reader, const struct stack *stack)
{
	struct profile *profile = reader->profile;
	uint32_t *child;

	while (reader->last_children.end <= stack->parent)
		table_append(&reader->last_children.table, &(uint32_t){ 0 });
	child = &reader->last_children.at[stack->parent];
	if (!*child || profile->stacks.at[*child].frame != stack->frame)
		*child = table_intern(&profile->stacks.table, stack);
	return *child;
}

static uint32_t add_stack(struct reader *reader, uint64_t parent, uint64_t frame)
{
	struct stack stack = {
		.parent = optional(reader, KPROF_CHUNK_STACKS, parent),
		.frame = required(reader, KPROF_CHUNK_FRAMES, frame),
	};

	/* Looking for repeats pays only once there is an earlier recording to share with. */
	if (reader->recordings.end == 1)
		return table_append(&reader->profile->stacks.table, &stack);
	return find_stack(reader, &stack);
}

static uint32_t read_stack(struct reader *reader, const uint64_t *field)
{
	uint32_t number = reader->depths.end;
	uint32_t distance = at_most(reader, field[KPROF_STACK_PARENT_DISTANCE], number - 1);
	uint32_t parent = distance ? number - distance : 0;
	uint16_t depth = reader->depths.at[parent] + 1;

	if (depth > KPROF_STACK_DEPTH_MAX)
		reader->damage = "a stack is more than 4096 frames deep";
	table_append(&reader->depths.table, &depth);
	return add_stack(reader, parent, field[KPROF_STACK_FRAME]);
}

static uint32_t read_task(struct reader *reader, const uint64_t *field)
{
	struct task task = {
		.comm = optional(reader, KPROF_CHUNK_STRINGS, field[KPROF_TASK_COMM]),
		.pid = at_most(reader, field[KPROF_TASK_PID], INT32_MAX),
		.tid = at_most(reader, field[KPROF_TASK_TID], INT32_MAX),
		.cgroup = optional(reader, KPROF_CHUNK_STRINGS, field[KPROF_TASK_CGROUP]),
	};

	check_length(reader, task.comm, NAME_LENGTH_MAX);
	check_length(reader, task.cgroup, CGROUP_LENGTH_MAX);
	return table_intern(&reader->profile->tasks.table, &task);
}

static uint32_t read_sums(struct reader *reader, const uint64_t *field)
{
	struct call_sums sums = {
		.total = field[KPROF_ROW_TOTAL],
		.sleep = field[KPROF_ROW_SLEEP],
		.allocated = field[KPROF_ROW_ALLOCATED],
		.freed = field[KPROF_ROW_FREED],
		.open = field[KPROF_ROW_OPEN],
	};

	if (!memcmp(&sums, reader->profile->sums.at, sizeof(sums)))
		return 0;
	return table_append(&reader->profile->sums.table, &sums);
}

static uint32_t read_row(struct reader *reader, const uint64_t *field)
{
	struct row row = {
		.stack = add_stack(reader, field[KPROF_ROW_CALLERS], field[KPROF_ROW_FRAME]),
		.task = optional(reader, KPROF_CHUNK_TASKS, field[KPROF_ROW_TASK]),
		.cpu = at_most(reader, field[KPROF_ROW_CPU], CPUS_MAX),
		.waker = optional(reader, KPROF_CHUNK_TASKS, field[KPROF_ROW_WAKER]),
		.sums = read_sums(reader, field),
		.weight = field[KPROF_ROW_WEIGHT],
		.count = field[KPROF_ROW_COUNT],
		.max = field[KPROF_ROW_MAX],
	};

	/* A later release may know more contexts. */
	if (field[KPROF_ROW_CONTEXT] <= KPROF_CONTEXT_HARDIRQ)
		row.context = field[KPROF_ROW_CONTEXT];
	return table_append(&reader->profile->rows.table, &row);
}

static uint32_t read_extremes(struct reader *reader, const uint64_t *field)
{
	struct extremes extremes = {
		.frame = required(reader, KPROF_CHUNK_FRAMES, field[KPROF_TIMES_FRAME]),
		.min = field[KPROF_TIMES_MIN],
		.stack_max = at_most(reader, field[KPROF_TIMES_STACK_MAX], UINT32_MAX),
		.stack_min = MIN(field[KPROF_TIMES_STACK_MIN], field[KPROF_TIMES_STACK_MAX]),
	};

	return table_append(&reader->profile->extremes.table, &extremes);
}

static uint32_t read_step(struct reader *reader, const uint64_t *field)
{
	struct step step = {
		.frame = required(reader, KPROF_CHUNK_FRAMES, field[KPROF_HISTOGRAM_FRAME]),
		.low = field[KPROF_HISTOGRAM_LOW],
		.high = field[KPROF_HISTOGRAM_HIGH],
		.count = field[KPROF_HISTOGRAM_COUNT],
	};

	if (step.low > step.high)
		reader->damage = "a histogram's step ends before it begins";
	return table_append(&reader->profile->steps.table, &step);
}

static uint32_t read_event(struct reader *reader, const uint64_t *field)
{
	uint64_t what = field[KPROF_EVENT_WHAT], step = field[KPROF_EVENT_TIME_STEP];
	struct timeline_event event = {
		.value = field[KPROF_EVENT_VALUE],
		.site = optional(reader, KPROF_CHUNK_FRAMES, field[KPROF_EVENT_SITE]),
		.task = optional(reader, KPROF_CHUNK_TASKS, field[KPROF_EVENT_TASK]),
		.cpu = at_most(reader, what >> KPROF_EVENT_CPU_SHIFT, EVENT_CPU_MAX),
		.kind = what % BIT(KPROF_EVENT_CONTEXT_SHIFT),
		.context = what % BIT(KPROF_EVENT_CPU_SHIFT) >> KPROF_EVENT_CONTEXT_SHIFT,
	};

	reader->event_ns += step >> 1 ^ -(step & 1);
	event.ns = reader->event_ns;
	/* A later release may know another kind. */
	if (event.kind > KPROF_EVENT_LOST)
		return 0;
	if (event.kind != KPROF_EVENT_LOST)
		event.frame = required(reader, KPROF_CHUNK_FRAMES, field[KPROF_EVENT_FRAME]);
	return table_append(&reader->profile->events.table, &event);
}

static uint32_t read_interval(struct reader *reader, const uint64_t *field)
{
	struct interval interval = {
		.profile = required(reader, KPROF_CHUNK_STRINGS, field[KPROF_INTERVAL_PROFILE]),
		.number = field[KPROF_INTERVAL_NUMBER],
		.elapsed_ns = field[KPROF_INTERVAL_ELAPSED],
		.is_cut_off = !!field[KPROF_INTERVAL_CUT_OFF],
	};

	return table_append(&reader->profile->intervals.table, &interval);
}

static uint32_t (*const read_record[CHUNK_TYPES])(struct reader *, const uint64_t *) = {
	[KPROF_CHUNK_FACTS] = read_fact,	 [KPROF_CHUNK_MODULES] = read_module,
	[KPROF_CHUNK_FUNCTIONS] = read_function, [KPROF_CHUNK_FRAMES] = read_frame,
	[KPROF_CHUNK_STACKS] = read_stack,	 [KPROF_CHUNK_TASKS] = read_task,
	[KPROF_CHUNK_ROWS] = read_row,		 [KPROF_CHUNK_TIMES] = read_extremes,
	[KPROF_CHUNK_HISTOGRAM] = read_step,	 [KPROF_CHUNK_EVENTS] = read_event,
	[KPROF_CHUNK_INTERVALS] = read_interval,
};

static void remember(struct reader *reader, enum kprof_chunk_type type, uint32_t number)
{
	/* Nothing refers to rows or to what follows them, so those are only counted. */
	uint32_t records = type < KPROF_CHUNK_ROWS ?
				   table_append(&reader->numbers[type].table, &number) :
				   reader->numbers[type].end++;

	if (records > RECORDS_MAX)
		reader->damage = "a table has more than 50 million records";
}

static void read_table(struct reader *reader, enum kprof_chunk_type type, const uint8_t *next,
		       const uint8_t *end)
{
	uint64_t fields = next_varint(reader, &next, end), field[KPROF_FIELDS_MAX] = {};

	if (!fields || fields > KPROF_FIELDS_MAX)
		reader->damage = "a table does not have 1 to 64 fields";
	reader->event_ns = 0;
	while (next < end && !reader->damage) {
		for (size_t i = 0; i < fields; i++)
			field[i] = next_varint(reader, &next, end);
		if (!reader->damage)
			remember(reader, type, read_record[type](reader, field));
	}
}

static void read_strings(struct reader *reader, const uint8_t *next, const uint8_t *end)
{
	while (next < end && !reader->damage) {
		uint64_t length = next_varint(reader, &next, end);

		if (length > KPROF_STRING_MAX || length > (size_t)(end - next) ||
		    memchr(next, 0, length)) {
			reader->damage = "a string is too long or holds a NUL";
			return;
		}
		remember(reader, KPROF_CHUNK_STRINGS,
			 strings_add_bytes(&reader->profile->strings, next, length));
		next += length;
	}
}

/* The two are equally long, so a new recording is recognised where a chunk was due. */
union header {
	struct kprof_file_header file;
	struct kprof_chunk_header chunk;
};

enum ending {
	ENDS_IN_ERROR = -1, /* the user has been told */
	ENDS_WHOLE,
	ENDS_WITH_FILE,
	ENDS_AT_HEADER, /* of the next recording */
};

static void read_payload(struct reader *reader, const struct kprof_chunk_header *header)
{
	uint32_t crc = crc32(0, (void *)header, offsetof(struct kprof_chunk_header, crc));
	uint32_t type = le32toh(header->type), size = le32toh(header->size);

	if (crc32(crc, reader->payload, size) != le32toh(header->crc))
		reader->damage = "wrong checksum; copy the file again, in binary mode";
	else if (type == KPROF_CHUNK_STRINGS)
		read_strings(reader, reader->payload, reader->payload + size);
	else if (type < CHUNK_TYPES && read_record[type])
		read_table(reader, type, reader->payload, reader->payload + size);
}

static enum ending read_chunks(struct reader *reader, union header *header)
{
	uint64_t offset;

	do {
		uint32_t size;
		int got;

		offset = stream_position(reader->stream);
		got = stream_read(reader->stream, header, sizeof(*header));
		if (got < (int)sizeof(*header))
			return got < 0 ? ENDS_IN_ERROR : ENDS_WITH_FILE;
		if (!memcmp(header->file.magic, KPROF_MAGIC, KPROF_MAGIC_SIZE))
			return ENDS_AT_HEADER;
		size = le32toh(header->chunk.size);
		if (size > KPROF_CHUNK_MAX) {
			reader->damage = "a chunk is larger than 1 MiB";
			break;
		}
		got = stream_read(reader->stream, reader->payload, size);
		if (got < (int)size)
			return got < 0 ? ENDS_IN_ERROR : ENDS_WITH_FILE;
		read_payload(reader, &header->chunk);
	} while (!reader->damage && le32toh(header->chunk.type) != KPROF_CHUNK_END);

	if (!reader->damage)
		return ENDS_WHOLE;
	return fail("%s: damaged at byte %" PRIu64 ": %s", reader->name, offset, reader->damage);
}

static bool is_word(const char *text)
{
	for (size_t i = 0; text[i]; i++)
		if (i == WORD_MAX || !isascii(text[i]) ||
		    !(isalnum(text[i]) || strchr("-_", text[i])))
			return false;
	return true;
}

/* Takes back the last recordings, so that the next will have this @number. */
static void forget_from(struct reader *reader, uint32_t number)
{
	while (reader->recordings.end > number) {
		struct recording *last = &reader->recordings.at[--reader->recordings.end];

		reader->profile->rows.end = last->first_row;
		reader->profile->extremes.end = last->extremes.first;
		reader->profile->steps.end = last->steps.first;
		reader->profile->events.end = last->events.first;
		reader->profile->intervals.end = last->intervals.first;
		recording_discard(last);
	}
}

static void name_intervals(struct reader *reader, struct record_span *span, bool is_whole)
{
	struct profile *profile = reader->profile;
	struct interval own = {
		.profile = strings_add(&profile->strings, profile_text(reader->facts, "profile")),
		.number = profile_number(reader->facts, "interval"),
		.elapsed_ns = profile_number(reader->facts, "elapsed_ns"),
		.is_cut_off = !!profile_number(reader->facts, "cut_off"),
	};

	if (own.profile) {
		profile->intervals.end = span->first;
		table_append(&profile->intervals.table, &own);
	}
	span->end = profile->intervals.end;
	for (uint32_t i = span->first; i < span->end; i++)
		profile->intervals.at[i].is_cut_off |= !is_whole;
}

static bool is_in_period(struct reader *reader)
{
	uint64_t recordings = profile_number(reader->facts, "recordings");
	const struct period *asked = &reader->reading.period;
	struct period own = profile_period(reader->facts);

	if (!period_is_set(asked))
		return true;
	if (period_takes(asked, &own)) {
		/* A merged one may reach out by as much as one of its intervals would. */
		if (recordings <= 1 ||
		    period_overlap(&own, &own) - period_overlap(asked, &own) <=
			    profile_number(reader->facts, "elapsed_ns") / recordings)
			return true;
		warnx("%s: left out: it is merged, and only a part of it is of that time",
		      reader->name);
	}
	period_widen(&reader->passed_over, &own);
	return false;
}

static enum ending read_recording(struct reader *reader, union header *header)
{
	struct recording recording = {
		.file = reader->name,
		.first_row = reader->profile->rows.end,
		.extremes.first = reader->profile->extremes.end,
		.steps.first = reader->profile->steps.end,
		.events.first = reader->profile->events.end,
		.intervals.first = reader->profile->intervals.end,
	};
	enum ending ending;

	if (le32toh(header->file.version) != KPROF_FORMAT_VERSION)
		return fail("%s: has format version %u, and this kprof reads %d; upgrade it",
			    reader->name, le32toh(header->file.version), KPROF_FORMAT_VERSION);
	if (reader->recordings.end > RECORDINGS_MAX)
		return fail("%s: that is more than %d recordings; merge them in batches",
			    reader->name, RECORDINGS_MAX);
	reader->facts = profile_new();
	reader->fact_bytes = 0;
	reader->depths.end = 1;
	for (size_t i = 0; i < CHUNK_TYPES; i++)
		reader->numbers[i].end = 1;
	ending = read_chunks(reader, header);
	recording.facts = reader->facts;
	recording.end_row = reader->profile->rows.end;
	recording.extremes.end = reader->profile->extremes.end;
	recording.steps.end = reader->profile->steps.end;
	recording.events.end = reader->profile->events.end;
	name_intervals(reader, &recording.intervals, ending == ENDS_WHOLE);
	table_append(&reader->recordings.table, &recording);

	if (ending == ENDS_IN_ERROR)
		return ending;
	if (!is_word(profile_event(reader->facts)) || !is_word(profile_unit(reader->facts)))
		return fail("%s: damaged: its event or unit is not a plain word", reader->name);
	if (ending != ENDS_WHOLE) {
		warnx("%s: cut off; using the chunks that are whole", reader->name);
		profile_set_number(reader->facts, "cut_off", 1);
	}
	if (!is_in_period(reader))
		forget_from(reader, reader->recordings.end - 1);
	return ending;
}

static const char *describe_foreign(const struct kprof_file_header *header, size_t size)
{
	static const struct {
		const char *start, *description;
	} kinds[] = {
		{ "\211KPROF", "its line ends were changed; copy it again, in binary mode" },
		{ "PERFILE", "it is perf's; read it with 'perf report'" },
		{ "\177ELF", "it is an ELF file; pass debug information with --debug-info" },
		{ "\3757zXZ", "it is compressed with xz; unpack it first" },
		{ "\050\265\057\375", "it is compressed with zstd; unpack it first" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (size >= strlen(kinds[i].start) &&
		    !memcmp(header, kinds[i].start, strlen(kinds[i].start)))
			return kinds[i].description;
	return "make one with 'kprof record' or 'cat /proc/kprof/snapshot'";
}

static int read_recordings(struct reader *reader)
{
	for (bool first = true;; first = false) {
		union header header;
		int got = stream_read(reader->stream, &header, sizeof(header));
		enum ending ending;

		if (got < 0)
			return -1;
		if (!got)
			return first ? fail("%s: the file is empty", reader->name) : 0;
		if (memcmp(&header, KPROF_MAGIC, got < KPROF_MAGIC_SIZE ? got : KPROF_MAGIC_SIZE)) {
			if (first)
				return fail("%s: not a kprof recording; %s", reader->name,
					    describe_foreign(&header.file, got));
			return fail("%s: damaged at byte %" PRIu64
				    ": other data follows the recording",
				    reader->name, stream_position(reader->stream) - got);
		}
		if (got < (int)sizeof(header)) {
			warnx("%s: cut off within a recording's header", reader->name);
			return first ? -1 : 0;
		}
		do {
			ending = read_recording(reader, &header);
		} while (ending == ENDS_AT_HEADER);
		if (ending != ENDS_WHOLE)
			return ending == ENDS_IN_ERROR ? -1 : 0;
	}
}

static int read_fd(struct reader *reader, int fd, const char *name)
{
	int error;

	reader->name = name;
	reader->stream = stream_new(fd, name);
	error = read_recordings(reader);
	stream_free(reader->stream);
	return error;
}

/* Spares opening a week of files for a minute of them. */
static bool is_named_outside_period(struct reader *reader, const char *text)
{
	struct watched_name name;
	struct period period;

	if (!period_is_set(&reader->reading.period) || !watched_name_parse(&name, text))
		return false;
	period.begin = name.begin * NSEC_PER_SEC;
	period.end = (name.begin + name.seconds + 1) * NSEC_PER_SEC;
	if (period_overlap(&reader->reading.period, &period))
		return false;
	period.end -= NSEC_PER_SEC;
	period_widen(&reader->passed_over, &period);
	return true;
}

/* One damaged file must not close the whole history, and watch may delete one at any time. */
static int read_member(struct reader *reader, int directory, const char *path, const char *name)
{
	int fd = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC), cause = errno;
	char *plain = escape(name, "");
	uint32_t shown =
		strings_take(&reader->member_names,
			     xasprintf("%s%s%s", path, has_suffix(path, "/") ? "" : "/", plain));
	uint32_t first = reader->recordings.end;
	struct stat status;
	int error = 0;

	free(plain);
	if (fd < 0)
		return cause == ENOENT ?
			       0 :
			       fail("%s: %s", reader->member_names.at[shown], strerror(cause));
	if (!fstat(fd, &status) && S_ISREG(status.st_mode))
		error = read_fd(reader, fd, reader->member_names.at[shown]);
	close(fd);
	if (!error || reader->recordings.end > RECORDINGS_MAX)
		return error;
	forget_from(reader, first);
	reader->damage = NULL;
	reader->unreadable++;
	return 0;
}

static int read_directory(struct reader *reader, int fd, const char *path)
{
	struct dirent **entries;
	int count = directory_list(fd, &entries), error = 0;

	if (count < 0)
		return fail("%s: %m", path);
	for (int i = 0; i < count; i++) {
		if (!error && !is_named_outside_period(reader, entries[i]->d_name))
			error = read_member(reader, fd, path, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	if (!count)
		return fail(
			"%s: has no .kprof file; 'kprof watch' saves its first when an interval ends",
			path);
	return error;
}

static int read_path(struct reader *reader, const char *path)
{
	struct stat status;
	int fd, error;

	if (!strcmp(path, "-"))
		return read_fd(reader, STDIN_FILENO, "standard input");
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fail("%s: %m", path);
	if (!fstat(fd, &status) && S_ISDIR(status.st_mode))
		error = read_directory(reader, fd, path);
	else
		error = read_fd(reader, fd, path);
	close(fd);
	return error;
}

static void reader_init(struct reader *reader)
{
	*reader = (struct reader){ .profile = profile_new(),
				   .payload = xcalloc(KPROF_CHUNK_MAX, 1) };
	strings_init(&reader->member_names);
	TABLE_INIT(&reader->recordings, 0);
	TABLE_INIT(&reader->last_children, 0);
	TABLE_INIT(&reader->depths, 0);
	for (size_t i = 0; i < CHUNK_TYPES; i++)
		TABLE_INIT(&reader->numbers[i], 0);
}

static int explain_emptiness(const struct reader *reader)
{
	char *span;

	if (!period_is_set(&reader->passed_over))
		return fail("no recording %s",
			    reader->unreadable || !period_is_set(&reader->reading.period) ?
				    "could be read" :
				    "says when it was made; leave out --since and --until");
	span = moment_format_span(reader->passed_over.begin, reader->passed_over.end);
	warnx("nothing was recorded at that time; the recordings reach from %s", span);
	free(span);
	return -1;
}

static struct profile *reader_finish(struct reader *reader, int error)
{
	struct profile *profile = reader->profile;

	free(reader->payload);
	table_free(&reader->last_children.table);
	table_free(&reader->depths.table);
	for (size_t i = 0; i < CHUNK_TYPES; i++)
		table_free(&reader->numbers[i].table);
	table_drop_index(&profile->stacks.table);

	if (reader->unreadable)
		profile_set_number(profile, "unreadable", reader->unreadable);
	if (!error && reader->recordings.end == 1)
		error = explain_emptiness(reader);
	if (error || merge_recordings(profile, reader->recordings.at, reader->recordings.end,
				      reader->reading.keeps_time)) {
		profile_free(profile);
		profile = NULL;
	}
	if (profile && profile->facts.end > FACTS_MAX + 1) {
		warnx("the recordings have more than %d different facts; leave out the damaged one",
		      FACTS_MAX);
		profile_free(profile);
		profile = NULL;
	}
	for (uint32_t i = 1; i < reader->recordings.end; i++)
		profile_free(reader->recordings.at[i].facts);
	table_free(&reader->recordings.table);
	strings_free(&reader->member_names);
	return profile;
}

struct profile *profile_load_as(char *const *paths, size_t count, const struct reading *reading)
{
	struct reader reader;
	int error = count ? 0 : fail("no recording to read");

	reader_init(&reader);
	reader.reading = *reading;
	for (size_t i = 0; i < count && !error; i++)
		error = read_path(&reader, paths[i]);
	return reader_finish(&reader, error);
}

struct profile *profile_load(char *const *paths, size_t count)
{
	return profile_load_as(paths, count, &(struct reading){});
}

struct profile *profile_load_fd(int fd, const char *name)
{
	struct reader reader;

	reader_init(&reader);
	return reader_finish(&reader, read_fd(&reader, fd, name));
}
