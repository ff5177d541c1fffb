// SPDX-License-Identifier: GPL-2.0-only
#include <linux/math64.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "calls.h"

/* Call kprof_calls_destroy() even if this fails. */
int kprof_calls_init(struct kprof_calls *calls, struct kprof_pool *pool, size_t memory)
{
	calls->pool = pool;
	return kprof_table_init(&calls->nodes, memory / 64) ?:
		       kprof_table_init(&calls->functions, memory / 256);
}

void kprof_calls_destroy(struct kprof_calls *calls)
{
	kprof_table_destroy(&calls->nodes);
	kprof_table_destroy(&calls->functions);
}

size_t kprof_calls_bytes(const struct kprof_calls *calls)
{
	return kprof_table_bytes(&calls->nodes) + kprof_table_bytes(&calls->functions);
}

u64 kprof_calls_ns(const struct kprof_calls *calls, u64 ticks)
{
	return mul_u64_u64_div_u64(ticks, NSEC_PER_MSEC, calls->ticks_khz);
}

/* Paths stop growing first. The rest of the pool keeps known functions and new tasks counting. */
static unsigned long ceiling_for_paths(const struct kprof_calls *calls)
{
	return calls->pool->size / 4 * 3;
}

/* The strings of a scope must last as long as the store. */
struct kprof_timed_function *kprof_calls_function(struct kprof_calls *calls, u32 loc,
						  const char *module, const char *scope)
{
	struct kprof_timed_function *function;
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	u64 key = loc;

	entry = kprof_table_find(&calls->functions, &lookup, &key, 1);
	if (!entry) {
		entry = kprof_entry_new(&lookup, sizeof(*function), calls->pool, calls->pool->size);
		if (!entry)
			return NULL;
		function = kprof_entry_value(entry);
		function->loc = loc;
		function->module = module;
		function->scope = scope;
		atomic_set(&function->stack_min, INT_MAX);
		atomic64_set(&function->min, S64_MAX);
		entry = kprof_table_add(&calls->functions, &lookup, entry);
	}
	return kprof_entry_value(entry);
}

static struct kprof_call_node *get_node(struct kprof_calls *calls, u64 key,
					const struct kprof_call_node *model, unsigned long ceiling)
{
	struct kprof_call_node *node;
	struct kprof_lookup lookup;
	struct kprof_entry *entry;

	entry = kprof_table_find(&calls->nodes, &lookup, &key, 1);
	if (!entry) {
		entry = kprof_entry_new(&lookup, sizeof(*node), calls->pool, ceiling);
		if (!entry)
			return NULL;
		node = kprof_entry_value(entry);
		node->function = model->function;
		node->parent = model->parent;
		node->task = model->task;
		node->context = model->context;
		entry = kprof_table_add(&calls->nodes, &lookup, entry);
	}
	return kprof_entry_value(entry);
}

/* KPROF_CONTEXT_NONE is the root of calls whose own path found no room. */
struct kprof_call_node *kprof_calls_root(struct kprof_calls *calls, enum kprof_context context,
					 u32 task)
{
	const struct kprof_call_node model = { .task = task, .context = context };

	return get_node(calls, task * 4 + context, &model, calls->pool->size);
}

/* Where the path finds no room, the function still counts, under the root for that. */
struct kprof_call_node *kprof_calls_child(struct kprof_calls *calls, struct kprof_call_node *parent,
					  struct kprof_timed_function *function)
{
	struct kprof_call_node model = { .function = function, .parent = parent }, *node = NULL;

	if (parent->context) {
		model.context = parent->context;
		node = get_node(calls, (u64)kprof_call_node_id(parent) << 32 | function->loc,
				&model, ceiling_for_paths(calls));
	}
	if (node)
		return node;
	model.context = KPROF_CONTEXT_NONE;
	model.parent = kprof_calls_root(calls, KPROF_CONTEXT_NONE, 0);
	if (!model.parent)
		return NULL;
	return get_node(calls, (u64)kprof_call_node_id(model.parent) << 32 | function->loc, &model,
			calls->pool->size);
}

atomic64_t *kprof_calls_octave(struct kprof_calls *calls, struct kprof_timed_function *function,
			       unsigned int octave)
{
	atomic64_t *steps = kprof_pool_alloc(calls->pool, KPROF_STEPS * sizeof(*steps),
					     calls->pool->size);

	return steps ? cmpxchg(&function->octaves[octave], NULL, steps) ?: steps : NULL;
}

static u64 take(atomic64_t *counter, bool drain, s64 empty)
{
	return drain ? atomic64_xchg(counter, empty) : atomic64_read(counter);
}

static void copy_nodes(struct kprof_calls_copy *copy, struct kprof_calls *calls, bool drain)
{
	struct kprof_entry *entry;
	unsigned int i;
	size_t head;

	kprof_table_for_each(&calls->nodes, entry, head) {
		struct kprof_call_node *node = kprof_entry_value(entry);
		struct kprof_node_copy *to = copy->nodes + entry->id;

		if (entry->id >= copy->node_count)
			continue;
		to->node = node;
		to->open = READ_ONCE(node->open);
		for (i = 0; i < KPROF_CALL_COUNTERS; i++)
			to->counters[i] = take(&node->counters[i], drain, 0);
		/* The walk misses what is added behind it. No node may lack its parent. */
		for (node = node->parent; node && !copy->nodes[kprof_call_node_id(node)].node;
		     node = node->parent)
			copy->nodes[kprof_call_node_id(node)].node = node;
	}
}

/* A duration of d ticks is in the octave and step that d + KPROF_STEPS has as a binary number. */
static void copy_steps(struct kprof_calls_copy *copy, u32 room,
		       struct kprof_timed_function *function, bool drain)
{
	unsigned int octave, step;

	for (octave = 0; octave < KPROF_OCTAVES; octave++) {
		atomic64_t *steps = READ_ONCE(function->octaves[octave]);

		for (step = 0; steps && step < KPROF_STEPS && copy->step_count < room; step++) {
			u64 low = ((u64)(KPROF_STEPS + step) << octave) - KPROF_STEPS;
			u64 count = take(&steps[step], drain, 0);

			if (count)
				copy->steps[copy->step_count++] = (struct kprof_step_copy){
					function->loc, low, low + BIT_ULL(octave) - 1, count
				};
		}
	}
}

static u32 count_steps(struct kprof_calls *calls)
{
	struct kprof_timed_function *function;
	struct kprof_entry *entry;
	u32 count = 0, octave;
	size_t head;

	kprof_table_for_each(&calls->functions, entry, head) {
		function = kprof_entry_value(entry);
		for (octave = 0; octave < KPROF_OCTAVES; octave++)
			count += READ_ONCE(function->octaves[octave]) ? KPROF_STEPS : 0;
	}
	return count;
}

/*
 * With @drain, what is copied is taken away in the same step. Whatever is added meanwhile stays for
 * the next copy.
 */
struct kprof_calls_copy *kprof_calls_copy(struct kprof_calls *calls, bool drain)
{
	u32 function_room = atomic_read(&calls->functions.last_id), step_room = count_steps(calls);
	struct kprof_calls_copy *copy = kzalloc(sizeof(*copy), GFP_KERNEL);
	struct kprof_entry *entry;
	size_t head;

	if (!copy)
		return NULL;
	copy->node_count = atomic_read(&calls->nodes.last_id) + 1;
	copy->nodes = kvcalloc(copy->node_count, sizeof(*copy->nodes), GFP_KERNEL);
	copy->functions = kvcalloc(function_room, sizeof(*copy->functions), GFP_KERNEL);
	copy->steps = kvcalloc(step_room, sizeof(*copy->steps), GFP_KERNEL);
	if (!copy->nodes || !copy->functions || !copy->steps) {
		kprof_calls_copy_free(copy);
		return NULL;
	}
	copy_nodes(copy, calls, drain);
	kprof_table_for_each(&calls->functions, entry, head) {
		struct kprof_timed_function *function = kprof_entry_value(entry);

		if (entry->id > function_room)
			continue;
		copy->functions[copy->function_count++] = (struct kprof_function_copy){
			.loc = function->loc,
			.min = take(&function->min, drain, S64_MAX),
			.stack_min = drain ? atomic_xchg(&function->stack_min, INT_MAX) :
					     atomic_read(&function->stack_min),
			.stack_max = drain ? atomic_xchg(&function->stack_max, 0) :
					     atomic_read(&function->stack_max),
		};
		copy_steps(copy, step_room, function, drain);
	}
	return copy;
}

void kprof_calls_copy_free(struct kprof_calls_copy *copy)
{
	if (!copy)
		return;
	kvfree(copy->nodes);
	kvfree(copy->functions);
	kvfree(copy->steps);
	kfree(copy);
}
