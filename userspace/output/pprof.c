// SPDX-License-Identifier: GPL-2.0-only
/*
 * pprof's format. Protocol buffers that follow each other read as one, so each record is packed as
 * a profile of its own, and the whole is never held in memory.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "output/output.h"
#include "output/pprof.pb-c.h"
#include "profile/event.h"

#define GZIP_MEMORY_LEVEL 8
#define BATCH_SIZE (256 << 10)

struct packed {
	uint8_t *bytes;
	size_t size;
};

struct writer {
	FILE *out;
	const struct profile *profile;
	z_stream gzip;
	struct packed batch;
	size_t batch_capacity;
	struct strings strings;
	/* pprof's ids count up in order of first use; these hold them, or 0. */
	uint32_t *mappings, *locations;
	uint32_t mapping_count, location_count;
	double ns_per_sample; /* 0 unless the unit is samples of time */
};

static void compress_batch(struct writer *writer, int flush)
{
	uint8_t buffer[16 << 10];

	writer->gzip.next_in = writer->batch.bytes;
	writer->gzip.avail_in = writer->batch.size;
	do {
		writer->gzip.next_out = buffer;
		writer->gzip.avail_out = sizeof(buffer);
		deflate(&writer->gzip, flush);
		fwrite(buffer, 1, sizeof(buffer) - writer->gzip.avail_out, writer->out);
	} while (!writer->gzip.avail_out);
	writer->batch.size = 0;
}

static void put(struct writer *writer, const Pprof__Profile *part)
{
	size_t size = pprof__profile__get_packed_size(part);

	if (writer->batch.size + size > writer->batch_capacity) {
		compress_batch(writer, Z_NO_FLUSH);
		writer->batch_capacity = size > BATCH_SIZE ? size : BATCH_SIZE;
		writer->batch.bytes = xreallocarray(writer->batch.bytes, writer->batch_capacity, 1);
	}
	writer->batch.size += pprof__profile__pack(part, writer->batch.bytes + writer->batch.size);
}

/* Writes a profile with one record in its repeated @field. */
#define PUT_RECORD(writer, field, record)                   \
	do {                                                \
		Pprof__Profile part = PPROF__PROFILE__INIT; \
		typeof(*part.field) only = record;          \
		part.n_##field = 1;                         \
		part.field = &only;                         \
		put(writer, &part);                         \
	} while (0)

static uint32_t add_name(struct writer *writer, uint32_t string)
{
	return strings_take(&writer->strings, escape(profile_string(writer->profile, string), ""));
}

static uint32_t mapping_id(struct writer *writer, uint32_t module)
{
	Pprof__Mapping mapping = PPROF__MAPPING__INIT;

	if (writer->mappings[module])
		return writer->mappings[module];
	writer->mappings[module] = ++writer->mapping_count;
	mapping.id = writer->mapping_count;
	mapping.name = add_name(writer, writer->profile->modules.at[module].name);
	mapping.build_id = add_name(writer, writer->profile->modules.at[module].build_id);
	mapping.has_functions = true;
	PUT_RECORD(writer, mappings, &mapping);
	return mapping.id;
}

/* A location stands for a whole function: pprof has no use for offsets without the binary. */
static uint32_t location_id(struct writer *writer, uint32_t number)
{
	const struct profile *profile = writer->profile;
	const struct function *source = &profile->functions.at[number];
	const struct symbol *symbol = &profile->symbols.at[source->symbol];

	if (!writer->locations[number]) {
		Pprof__Location location = PPROF__LOCATION__INIT;
		Pprof__Function function = PPROF__FUNCTION__INIT;
		Pprof__Line line = PPROF__LINE__INIT;

		writer->locations[number] = ++writer->location_count;
		function.id = writer->location_count;
		function.name = strings_take(&writer->strings,
					     profile_folded_name(profile, source->symbol));
		function.file = add_name(writer, symbol->file);
		PUT_RECORD(writer, functions, &function);

		line.function = function.id;
		line.number = symbol->line;
		location.id = function.id;
		location.mapping = mapping_id(writer, source->module);
		location.line = &line;
		PUT_RECORD(writer, locations, &location);
	}
	return writer->locations[number];
}

enum label {
	LABEL_COMM,
	LABEL_PID,
	LABEL_TID,
	LABEL_CGROUP,
	LABEL_CPU,
	LABEL_CONTEXT,
	LABEL_WAKER,
	LABELS
};

/* These are the first strings, so that a key's index is its label plus 1. */
static const char *const label_keys[LABELS] = { "comm", "pid",	   "tid",  "cgroup",
						"cpu",	"context", "waker" };

struct labels {
	uint32_t task, cpu, context, waker;
	uint32_t texts[LABELS];
};

/* Numbers are given as text, since pprof drops a numeric label of 0 and scales the others. */
static uint32_t add_number(struct writer *writer, bool kept, uint32_t number)
{
	return kept ? strings_take(&writer->strings, xasprintf("%u", number)) : 0;
}

static void spell_labels(struct writer *writer, struct labels *labels)
{
	const struct task *task = &writer->profile->tasks.at[labels->task];

	labels->texts[LABEL_COMM] = add_name(writer, task->comm);
	labels->texts[LABEL_PID] = add_number(writer, task->pid, task->pid);
	labels->texts[LABEL_TID] = add_number(writer, task->tid, task->tid);
	labels->texts[LABEL_CGROUP] = add_name(writer, task->cgroup);
	labels->texts[LABEL_CPU] = add_number(writer, labels->cpu, labels->cpu - 1);
	if (labels->waker)
		labels->texts[LABEL_WAKER] = strings_take(
			&writer->strings, profile_waker_name(writer->profile, labels->waker));
	if (labels->context)
		labels->texts[LABEL_CONTEXT] = strings_add(&writer->strings,
							   context_name(labels->context));
}

static void put_sample(struct writer *writer, const struct row *row, const uint32_t *texts)
{
	const struct profile *profile = writer->profile;
	Pprof__Label labels[LABELS], *present[LABELS];
	Pprof__Sample sample = PPROF__SAMPLE__INIT;
	int64_t values[] = { row->count, row->weight };
	uint64_t locations[PROFILE_DEPTH_MAX];

	if (writer->ns_per_sample) {
		values[0] = row->weight;
		values[1] = llround(row->weight * writer->ns_per_sample);
	}
	sample.values = values;
	sample.n_values = ARRAY_SIZE(values);
	sample.locations = locations;
	for (uint32_t stack = row->stack; stack; stack = profile->stacks.at[stack].parent) {
		uint32_t function = profile->frames.at[profile->stacks.at[stack].frame].function;

		locations[sample.n_locations++] = location_id(writer, function);
	}
	sample.labels = present;
	for (int i = 0; i < LABELS; i++) {
		labels[i] = (Pprof__Label)PPROF__LABEL__INIT;
		labels[i].key = i + 1;
		labels[i].text = texts[i];
		if (texts[i])
			present[sample.n_labels++] = &labels[i];
	}
	PUT_RECORD(writer, samples, &sample);
}

static void put_samples(struct writer *writer)
{
	TABLE(struct labels) spelled;

	TABLE_INIT(&spelled, offsetof(struct labels, texts));
	for (uint32_t i = 1; i < writer->profile->rows.end && !ferror(writer->out); i++) {
		const struct row *row = &writer->profile->rows.at[i];
		struct labels labels = { row->task, row->cpu, row->context, row->waker, {} };
		uint32_t known = spelled.end, place = table_intern(&spelled.table, &labels);

		if (place == known)
			spell_labels(writer, &spelled.at[place]);
		put_sample(writer, row, spelled.at[place].texts);
	}
	table_free(&spelled.table);
}

static const char *pprof_unit(const struct profile *profile)
{
	if (profile_ns_per_weight(profile))
		return "nanoseconds";
	return strcmp(profile_unit(profile), "bytes") ? "count" : "bytes";
}

/* Pyroscope refuses a profile whose sample type has a hyphen. */
static char *sample_type(const struct profile *profile)
{
	char *name = xstrdup(profile_event(profile));

	for (char *hyphen = name; (hyphen = strchr(hyphen, '-'));)
		*hyphen = '_';
	return name;
}

static void put_facts(struct writer *writer)
{
	Pprof__Quantity count = PPROF__QUANTITY__INIT, weight = PPROF__QUANTITY__INIT;
	Pprof__Quantity *quantities[] = { &count, &weight };
	const struct profile *profile = writer->profile;
	const struct event *event = event_of(profile);
	bool is_counted = event->max_title || profile_is_timed(profile);
	Pprof__Profile facts = PPROF__PROFILE__INIT;
	struct strings notes;

	count.name = strings_add(&writer->strings, is_counted ? event->counted : "samples");
	count.unit = strings_add(&writer->strings, "count");
	weight.name = strings_take(&writer->strings, sample_type(profile));
	weight.unit = strings_add(&writer->strings, pprof_unit(profile));
	facts.quantities = quantities;
	facts.n_quantities = ARRAY_SIZE(quantities);
	facts.period_quantity = &weight;
	facts.period = llround(writer->ns_per_sample)			  ?:
			       (int64_t)profile_number(profile, "period") ?:
									    1;
	facts.begin_ns = profile_number(profile, "begin_ns");
	facts.duration_ns = profile_number(profile, "elapsed_ns");
	put(writer, &facts);

	strings_init(&notes);
	profile_notes(profile, &notes);
	for (uint32_t i = 1; i < notes.end; i++)
		PUT_RECORD(writer, comments, strings_add(&writer->strings, notes.at[i]));
	strings_free(&notes);
}

int output_pprof(FILE *out, const struct profile *profile)
{
	struct writer writer = {
		.out = out,
		.profile = profile,
		.mappings = xcalloc(profile->modules.end, sizeof(uint32_t)),
		.locations = xcalloc(profile->functions.end, sizeof(uint32_t)),
	};

	if (deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS,
			 GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		errx(EXIT_FAILURE, "out of memory");
	if (!strcmp(profile_unit(profile), "samples"))
		writer.ns_per_sample = profile_ns_per_weight(profile);
	strings_init(&writer.strings);
	for (int i = 0; i < LABELS; i++)
		strings_add(&writer.strings, label_keys[i]);

	put_facts(&writer);
	put_samples(&writer);
	for (uint32_t i = 0; i < writer.strings.end; i++)
		PUT_RECORD(&writer, strings, (char *)writer.strings.at[i]);
	compress_batch(&writer, Z_FINISH);

	deflateEnd(&writer.gzip);
	strings_free(&writer.strings);
	free(writer.batch.bytes);
	free(writer.mappings);
	free(writer.locations);
	return 0;
}
