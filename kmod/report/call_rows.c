// SPDX-License-Identifier: GPL-2.0-only
/* Turns a copy of the call tree into a snapshot's rows. */
#include "snapshot.h"

/* Of a tree node. */
struct placed {
	u32 node; /* the snapshot's, for its children to hang from */
	u32 task;
};

static void add_row(struct kprof_snapshot *snapshot, const struct kprof_node_copy *copy,
		    const struct placed *parent, u32 frame)
{
	const struct kprof_calls *calls = &snapshot->store->calls;
	const u64 *counters = copy->counters;

	*kprof_row_at(snapshot, kprof_set_append(&snapshot->rows)) = (struct kprof_row){
		.weight = kprof_calls_ns(calls, counters[KPROF_CALL_SELF]),
		.count = counters[KPROF_CALL_COUNT],
		.max = kprof_calls_ns(calls, counters[KPROF_CALL_MAX]),
		.callers = parent->node,
		.frame = frame,
		.task = parent->task,
		.context = copy->node->context,
	};
	*(struct kprof_call_row *)kprof_set_at(&snapshot->call_rows,
					       kprof_set_append(&snapshot->call_rows)) =
		(struct kprof_call_row){
			.total = kprof_calls_ns(calls, counters[KPROF_CALL_TOTAL]),
			.sleep = kprof_calls_ns(calls, counters[KPROF_CALL_SLEEP]),
			.open = copy->open,
			.allocated = counters[KPROF_CALL_ALLOCATED],
			.freed = counters[KPROF_CALL_FREED],
		};
}

static bool has_counts(const struct kprof_node_copy *copy)
{
	return copy->open || memchr_inv(copy->counters, 0, sizeof(copy->counters));
}

/* A node is made after its parent, so has the higher id. Branches without counts are left out. */
static void add_nodes(struct kprof_snapshot *snapshot, const struct kprof_calls_copy *copy)
{
	struct placed *placed = kprof_arena_alloc(snapshot->arena, copy->node_count,
						  sizeof(*placed));
	bool *needed = kprof_arena_alloc(snapshot->arena, copy->node_count, sizeof(*needed));
	const struct kprof_call_node *node;
	u32 id, frame;

	for (id = copy->node_count; needed && id--;) {
		node = copy->nodes[id].node;
		needed[id] |= node && has_counts(&copy->nodes[id]);
		if (needed[id] && node->parent)
			needed[kprof_call_node_id(node->parent)] = true;
		cond_resched();
	}
	for (id = 0; id < copy->node_count && !snapshot->arena->error; id++) {
		const struct placed *parent;

		node = copy->nodes[id].node;
		if (!needed[id])
			continue;
		if (!node->parent) {
			placed[id] = (struct placed){ kprof_snapshot_root(snapshot, node->context),
						      kprof_snapshot_task(snapshot, node->task) };
			continue;
		}
		parent = &placed[kprof_call_node_id(node->parent)];
		frame = kprof_snapshot_frame(snapshot, node->function->loc);
		placed[id] = (struct placed){ kprof_set_key(&snapshot->nodes, parent->node, frame),
					      parent->task };
		if (has_counts(&copy->nodes[id]))
			add_row(snapshot, &copy->nodes[id], parent, frame);
	}
}

static void add_functions(struct kprof_snapshot *snapshot, const struct kprof_calls_copy *copy)
{
	const struct kprof_calls *calls = &snapshot->store->calls;
	u64 *fields;
	u32 i;

	for (i = 0; i < copy->function_count; i++) {
		const struct kprof_function_copy *function = &copy->functions[i];

		if (function->min == S64_MAX)
			continue;
		fields = kprof_set_at(&snapshot->times, kprof_set_append(&snapshot->times));
		fields[KPROF_TIMES_FRAME] = kprof_snapshot_frame(snapshot, function->loc);
		fields[KPROF_TIMES_MIN] = kprof_calls_ns(calls, function->min);
		fields[KPROF_TIMES_STACK_MIN] = min(function->stack_min, function->stack_max);
		fields[KPROF_TIMES_STACK_MAX] = function->stack_max;
	}
	for (i = 0; i < copy->step_count; i++) {
		const struct kprof_step_copy *step = &copy->steps[i];

		fields = kprof_set_at(&snapshot->histogram, kprof_set_append(&snapshot->histogram));
		fields[KPROF_HISTOGRAM_FRAME] = kprof_snapshot_frame(snapshot, step->loc);
		fields[KPROF_HISTOGRAM_LOW] = kprof_calls_ns(calls, step->low);
		fields[KPROF_HISTOGRAM_HIGH] = kprof_calls_ns(calls, step->high);
		fields[KPROF_HISTOGRAM_COUNT] = step->count;
	}
}

void kprof_snapshot_add_calls(struct kprof_snapshot *snapshot, const struct kprof_calls_copy *copy)
{
	kprof_code_lock();
	add_nodes(snapshot, copy);
	add_functions(snapshot, copy);
	kprof_code_unlock();
}
