// SPDX-License-Identifier: GPL-2.0-only
/*
 * The timeline file: a recording that is written as the rings are drained, and ends with the rows
 * once the profile has stopped. The hooks wake nobody, so an idle reader looks in now and then.
 */
#include <linux/sched/signal.h>

#include "report.h"
#include "writer.h"

#define BATCH 2048
#define NAP_MS 10

struct timeline {
	struct kprof_profile *profile;
	struct kprof_writer writer;
	struct kprof_file_header header;
	bool ended;
	u64 last_ns; /* of the open chunk's last event */
	struct kprof_ring_record batch[BATCH];
	struct recent {
		u32 loc, frame;
	} recent[1024];

	/* What has been written and not yet read. */
	u32 chunk; /* 0 is the header */
	loff_t offset;
};

static void write_facts(struct timeline *timeline)
{
	timeline->writer.snapshot->facts.times.begin_ns = timeline->profile->rings.begin_ns;
	kprof_write_facts(&timeline->writer);
	kprof_write_fact(&timeline->writer, "timeline", NULL, 1);
}

static void write_event(struct timeline *timeline, const struct kprof_ring_record *record)
{
	const struct kprof_profile *profile = timeline->profile;
	bool has_value = profile->spec.allocs || record->what == KPROF_EVENT_LOST;
	unsigned int fields = KPROF_EVENT_FIELDS - !has_value;
	u64 ns = kprof_calls_ns(&profile->calls,
				max_t(s64, record->ticks - profile->rings.begin_ticks, 0));
	s64 step;

	if (kprof_writer_reserve(&timeline->writer, KPROF_CHUNK_EVENTS, fields))
		timeline->last_ns = 0;
	step = ns - timeline->last_ns;
	timeline->last_ns = ns;
	kprof_write_record(&timeline->writer, KPROF_CHUNK_EVENTS,
			   (const u64[KPROF_EVENT_FIELDS]){
				   [KPROF_EVENT_WHAT] = record->what |
							record->cpu << KPROF_EVENT_CPU_SHIFT,
				   [KPROF_EVENT_TIME_STEP] = (u64)step << 1 ^ (u64)(step >> 63),
				   [KPROF_EVENT_FRAME] = record->loc,
				   [KPROF_EVENT_SITE] = record->site,
				   [KPROF_EVENT_TASK] = record->task,
				   [KPROF_EVENT_VALUE] = record->value,
			   },
			   fields);
}

/* The reader has to keep up with the hooks, so the set of frames gets a cache in front. */
static u32 frame_of(struct timeline *timeline, u32 loc)
{
	struct recent *recent =
		&timeline->recent[hash_32(loc, ilog2(ARRAY_SIZE(timeline->recent)))];

	if (loc && recent->loc != loc)
		*recent = (struct recent){ loc,
					   kprof_snapshot_frame(timeline->writer.snapshot, loc) };
	return loc ? recent->frame : 0;
}

static void write_batch(struct timeline *timeline, unsigned int count)
{
	struct kprof_snapshot *snapshot = timeline->writer.snapshot;
	struct kprof_ring_record *record, *end = timeline->batch + count;
	u32 last_task = 0, task = 0;

	kprof_code_lock();
	for (record = timeline->batch; record < end; record++) {
		record->loc = frame_of(timeline, record->loc);
		record->site = frame_of(timeline, record->site);
		if (record->task != last_task) {
			last_task = record->task;
			task = kprof_snapshot_task(snapshot, last_task);
		}
		record->task = task;
	}
	kprof_code_unlock();
	kprof_write_names(&timeline->writer);
	for (record = timeline->batch; record < end; record++)
		write_event(timeline, record);
}

/* A loss with no event after it is marked once nothing more can come. */
static bool drain(struct timeline *timeline, int cpu, bool settled)
{
	struct kprof_ring *ring = per_cpu_ptr(timeline->profile->rings.cpu, cpu);
	unsigned int count = 0;

	while (count < BATCH && kprof_ring_read(ring, &timeline->batch[count]))
		count++;
	if (!count && settled && local_read(&ring->lost))
		timeline->batch[count++] = (struct kprof_ring_record){
			.ticks = ring->records[(ring->tail - 1) & ring->mask].ticks,
			.value = local_xchg(&ring->lost, 0),
			.cpu = cpu,
			.what = KPROF_EVENT_LOST,
		};
	if (count)
		write_batch(timeline, count);
	return count;
}

static void write_ending(struct timeline *timeline)
{
	struct kprof_snapshot *snapshot = timeline->writer.snapshot;

	timeline->ended = true;
	if (kprof_snapshot_read_facts(snapshot, timeline->profile) ||
	    kprof_snapshot_resolve(snapshot, timeline->profile))
		return;
	kprof_facts_add_shared(&snapshot->facts);
	write_facts(timeline);
	kprof_write_names(&timeline->writer);
	kprof_write_rows_and_end(&timeline->writer);
}

/* Makes chunks, if there is anything to say. */
static int refill(struct timeline *timeline)
{
	bool settled = kprof_profile_times(timeline->profile).settled, any = false;
	int cpu;

	timeline->writer.chunks.count = 0;
	timeline->chunk = 1;
	for_each_possible_cpu(cpu)
		any |= drain(timeline, cpu, settled);
	if (!any && settled)
		write_ending(timeline);
	kprof_writer_close_chunk(&timeline->writer);
	return timeline->writer.snapshot->arena->error;
}

static ssize_t read_locked(struct timeline *timeline, char __user *buffer, size_t size, bool wait)
{
	const void *data = &timeline->header;
	size_t length = sizeof(timeline->header);
	ssize_t result = timeline->writer.snapshot->arena->error;

	while (!result && timeline->chunk > timeline->writer.chunks.count) {
		if (timeline->ended)
			return 0;
		result = refill(timeline);
		if (result || timeline->writer.chunks.count)
			break;
		if (!wait)
			return -EAGAIN;
		schedule_timeout_interruptible(msecs_to_jiffies(NAP_MS));
		result = signal_pending(current) ? -ERESTARTSYS : 0;
	}
	if (result)
		return result;
	if (timeline->chunk) {
		data = kprof_chunk_at(&timeline->writer, timeline->chunk);
		length = kprof_chunk_size(data);
	}
	result = simple_read_from_buffer(buffer, size, &timeline->offset, data, length);
	if (timeline->offset == length) {
		timeline->chunk++;
		timeline->offset = 0;
	}
	return result;
}

ssize_t kprof_timeline_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct seq_file *seq = file->private_data;
	struct kprof_report *report = seq->private;
	ssize_t result;

	if (mutex_lock_interruptible(&seq->lock))
		return -ERESTARTSYS;
	result = read_locked(report->data, buffer, size, !(file->f_flags & O_NONBLOCK));
	mutex_unlock(&seq->lock);
	return result;
}

static int open_timeline(struct kprof_report *report, struct kprof_profile *profile)
{
	struct timeline *timeline;

	if (!profile || !profile->rings.cpu)
		return -ENODATA;
	timeline = kprof_arena_alloc(&report->arena, 1, sizeof(*timeline));
	if (!timeline || kprof_writer_init(&timeline->writer, &report->snapshot))
		return report->arena.error;
	/* Reading takes events away, so two readers would each get half. */
	if (test_and_set_bit_lock(0, &profile->rings.reading))
		return -EBUSY;
	timeline->profile = kprof_profile_get(profile);
	report->data = timeline;
	kprof_write_header(&timeline->header);
	write_facts(timeline);
	kprof_write_names(&timeline->writer);
	kprof_writer_close_chunk(&timeline->writer);
	return report->arena.error;
}

static void release_timeline(struct kprof_report *report)
{
	struct timeline *timeline = report->data;

	clear_bit_unlock(0, &timeline->profile->rings.reading);
	kprof_profile_put(timeline->profile);
}

const struct kprof_report_type kprof_timeline_report = {
	.open = open_timeline,
	.release = release_timeline,
};
