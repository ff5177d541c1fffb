// SPDX-License-Identifier: GPL-2.0-only
/* What a sleep, and the options timeline and allocs, add to a timed call. */
#include "timing.h"

static __always_inline bool try_emit(struct kprof_ring *ring, const struct kprof_shadow *shadow,
				     const struct kprof_call *call, enum kprof_event_kind kind,
				     u64 ticks, unsigned int cpu, u64 allocated)
{
	struct kprof_ring_record *record;
	u8 lap;

	record = likely(!local_read(&ring->lost)) ? kprof_ring_reserve(ring, &lap) : NULL;
	if (unlikely(!record))
		return false;
	record->ticks = ticks;
	record->value = allocated;
	record->loc = call->tally->loc;
	record->site = kind == KPROF_EVENT_ENTER ? call->site_loc : 0;
	record->task = shadow->task_id;
	record->cpu = cpu;
	record->what = kind | shadow->context << KPROF_EVENT_CONTEXT_SHIFT;
	kprof_ring_commit(record, lap);
	return true;
}

static __always_inline struct kprof_ring *ring_here(struct kprof_timing *timing)
{
	return this_cpu_ptr(timing->profile->rings.cpu);
}

static void emit(struct kprof_timing *timing, const struct kprof_shadow *shadow,
		 const struct kprof_call *call, enum kprof_event_kind kind, u64 ticks)
{
	struct kprof_ring *ring = ring_here(timing);
	bool enter = kind == KPROF_EVENT_ENTER;

	if (local_read(&ring->lost))
		kprof_ring_mark_loss(ring, ticks);
	if (try_emit(ring, shadow, call, kind, ticks, enter ? call->cpu : ring->cpu,
		     enter ? call->allocated_before : shadow->allocated))
		return;
	local_inc(&ring->lost);
	kprof_count(timing->session, KPROF_STAT_TIMELINE_LOST);
}

/* Call sites come and go, but mostly within one module. */
static __always_inline bool locate_site_quickly(struct kprof_call *call, unsigned long site)
{
	unsigned long offset = site - 1 - call->text_start;

	call->site_loc = call->text_loc + offset;
	return offset < call->text_size;
}

/* After a tail call from a probed function, the return address is the probe's. */
static void locate_site(struct kprof_timing *timing, struct kprof_call *call, unsigned long site)
{
	const struct kprof_mapping *mapping = kprof_map_search(site - 1);

	call->text_size = 0;
	if (!site || kprof_is_landmark(KPROF_LANDMARK_RETURN_HOOK, site)) {
		call->site_loc = KPROF_LOC_NONE;
		return;
	}
	call->site_loc = kprof_locate(&timing->profile->generated, site - 1);
	if (mapping) {
		call->text_start = mapping->start;
		call->text_loc = mapping->loc;
		call->text_size = READ_ONCE(mapping->size);
	} else if (call->site_loc >= KPROF_LOC_CORE && call->site_loc < KPROF_LOC_GENERATED) {
		/* The hooks are in the core kernel, so there only this one site is remembered. */
		call->text_start = site - 1;
		call->text_loc = call->site_loc;
		call->text_size = 1;
	}
}

static noinline void began_slowly(struct kprof_timing *timing, struct kprof_shadow *shadow,
				  struct kprof_call *call, unsigned long site, u64 now)
{
	call->allocated_before = shadow->allocated;
	call->freed_before = shadow->freed;
	if (!timing->timeline)
		return;
	if (!locate_site_quickly(call, site))
		locate_site(timing, call, site);
	call->cpu = smp_processor_id();
	call->began_ticks = now;
	if (!timing->min_ticks)
		emit(timing, shadow, call, KPROF_EVENT_ENTER, now);
}

void kprof_timing_began_extras(struct kprof_timing *timing, struct kprof_shadow *shadow,
			       struct kprof_call *call, unsigned long site, u64 now)
{
	call->has_extras = true;
	if (unlikely(!timing->plain_timeline || !locate_site_quickly(call, site) ||
		     !try_emit(ring_here(timing), shadow, call, KPROF_EVENT_ENTER, now,
			       smp_processor_id(), 0)))
		began_slowly(timing, shadow, call, site, now);
}

static noinline void ended_slowly(struct kprof_timing *timing, struct kprof_shadow *shadow,
				  u64 ticks, u64 now, struct kprof_call *call)
{
	atomic64_t *counters = call->tally->counters;

	if (call->slept) {
		atomic64_add(min(call->slept, ticks), &counters[KPROF_CALL_SLEEP]);
		kprof_call_add_sleep(call->outer, call->slept);
		call->slept = 0;
	}
	if (timing->allocs) {
		atomic64_add(shadow->allocated - call->allocated_before,
			     &counters[KPROF_CALL_ALLOCATED]);
		atomic64_add(shadow->freed - call->freed_before, &counters[KPROF_CALL_FREED]);
	}
	if (!timing->timeline)
		return;
	/* With min=, an entry has to wait until its call is known to be long enough. */
	if (timing->min_ticks) {
		if (now - call->began_ticks < timing->min_ticks)
			return;
		emit(timing, shadow, call, KPROF_EVENT_ENTER, call->began_ticks);
	}
	emit(timing, shadow, call, KPROF_EVENT_LEAVE, now);
}

void kprof_timing_ended_extras(struct kprof_timing *timing, struct kprof_shadow *shadow, u64 ticks,
			       u64 now, struct kprof_call *call)
{
	call->has_extras = false;
	if (unlikely(!timing->plain_timeline || call->slept ||
		     !try_emit(ring_here(timing), shadow, call, KPROF_EVENT_LEAVE, now,
			       smp_processor_id(), 0)))
		ended_slowly(timing, shadow, ticks, now, call);
}
