// SPDX-License-Identifier: GPL-2.0-only
/* The framing of Documentation/recording-format.md, read in one pass. None of it is trusted. */
#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "profile/decode.h"
#include "profile/read.h"
#include "profile/stream.h"
#include "util/moment.h"

#define WORD_MAX 64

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

/* Returns NULL, or what is wrong with it. */
static const char *read_payload(struct reader *reader, const struct kprof_chunk_header *header)
{
	uint32_t crc = crc32(0, (void *)header, offsetof(struct kprof_chunk_header, crc));
	uint32_t size = le32toh(header->size);

	if (crc32(crc, reader->payload, size) != le32toh(header->crc))
		return "wrong checksum; copy the file again, in binary mode";
	return decode_chunk(reader->decoder, le32toh(header->type), reader->payload, size);
}

static enum ending read_chunks(struct reader *reader, union header *header)
{
	const char *damage;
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
			damage = "a chunk is larger than 1 MiB";
			break;
		}
		got = stream_read(reader->stream, reader->payload, size);
		if (got < (int)size)
			return got < 0 ? ENDS_IN_ERROR : ENDS_WITH_FILE;
		damage = read_payload(reader, &header->chunk);
	} while (!damage && le32toh(header->chunk.type) != KPROF_CHUNK_END);

	if (!damage)
		return ENDS_WHOLE;
	return fail("%s: damaged at byte %" PRIu64 ": %s", reader->name, offset, damage);
}

static bool is_word(const char *text)
{
	for (size_t i = 0; text[i]; i++)
		if (i == WORD_MAX || !isascii(text[i]) ||
		    !(isalnum(text[i]) || strchr("-_", text[i])))
			return false;
	return true;
}

void reader_forget_from(struct reader *reader, uint32_t number)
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
	decoder_begin(reader->decoder, reader->facts, reader->recordings.end == 1);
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
		reader_forget_from(reader, reader->recordings.end - 1);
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

int reader_read(struct reader *reader, int fd, const char *name)
{
	int error;

	reader->name = name;
	reader->stream = stream_new(fd, name);
	error = read_recordings(reader);
	stream_free(reader->stream);
	return error;
}

void reader_init(struct reader *reader)
{
	*reader = (struct reader){ .profile = profile_new(),
				   .payload = xcalloc(KPROF_CHUNK_MAX, 1) };
	reader->decoder = decoder_new(reader->profile);
	strings_init(&reader->member_names);
	TABLE_INIT(&reader->recordings, 0);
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

struct profile *reader_finish(struct reader *reader, int error)
{
	struct profile *profile = reader->profile;

	free(reader->payload);
	decoder_free(reader->decoder);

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
