// SPDX-License-Identifier: GPL-2.0-only
/* snapshot and previous. A line is a chunk. */
#include "report.h"
#include "writer.h"

static void build_recording(struct kprof_report *report)
{
	struct kprof_writer *writer = kprof_arena_alloc(&report->arena, 1, sizeof(*writer));

	if (!writer || kprof_writer_init(writer, &report->snapshot))
		return;
	kprof_write_facts(writer);
	kprof_write_names(writer);
	kprof_write_rows_and_end(writer);
	report->data = writer;
	report->lines = writer->chunks.count;
}

static void show_header(struct seq_file *seq, struct kprof_report *report)
{
	struct kprof_file_header header;

	kprof_write_header(&header);
	seq_write(seq, &header, sizeof(header));
}

static void show_chunk(struct seq_file *seq, struct kprof_report *report, size_t line)
{
	const struct kprof_chunk *chunk = kprof_chunk_at(report->data, line + 1);

	seq_write(seq, chunk, kprof_chunk_size(chunk));
}

const struct kprof_report_type kprof_recording_report = {
	.build = build_recording,
	.show_head = show_header,
	.show_line = show_chunk,
};
