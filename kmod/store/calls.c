// SPDX-License-Identifier: GPL-2.0-only
#include <linux/math64.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "calls.h"

/* A path gets counters for each CPU after so many calls. */
#define HOT_CALLS 16

/* A key in by_cpu is the number of a node or the location of a function, then the CPU, then this. */
#define IS_SPREAD 1

/* Call kprof_calls_destroy() even if this fails. */
int kprof_calls_init(struct kprof_calls *calls, struct kprof_pool *pool, size_t memory)
{
	calls->pool = pool;
	if (kprof_table_init(&calls->nodes, memory / 64) ||
	    kprof_table_init(&calls->functions, memory / 256))
		return -ENOMEM;
	return kprof_table_init(&calls->by_cpu, memory / 128);
}

void kprof_calls_destroy(struct kprof_calls *calls)
{
	kprof_table_destroy(&calls->nodes);
	kprof_table_destroy(&calls->functions);
	kprof_table_destroy(&calls->by_cpu);
}

size_t kprof_calls_bytes(const struct kprof_calls *calls)
{
	return kprof_table_bytes(&calls->nodes) + kprof_table_bytes(&calls->functions) +
	       kprof_table_bytes(&calls->by_cpu);
}

u64 kprof_calls_ns(const struct kprof_calls *calls, u64 ticks)
{
	return mul_u64_u64_div_u64(ticks, NSEC_PER_MSEC, calls->ticks_khz);
}

static unsigned long ceiling_for_cpus(const struct kprof_calls *calls)
{
	return calls->pool->size / 4;
}

static void init_spread(struct kprof_call_spread *spread)
{
	atomic_set(&spread->stack_min, INT_MAX);
	atomic64_set(&spread->min, S64_MAX);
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
		init_spread(&function->shared);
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
		node->shared.node = node;
		if (node->function) {
			node->shared.spread = &node->function->shared;
			node->shared.loc = node->function->loc;
		}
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
				&model, kprof_calls_path_ceiling(calls));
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

static struct kprof_call_spread *get_spread(struct kprof_calls *calls,
					    struct kprof_timed_function *function)
{
	u64 key = (u64)function->loc << 32 | smp_processor_id() << 1 | IS_SPREAD;
	struct kprof_call_spread *spread, **list = &function->shared.next;
	struct kprof_entry *entry, *added;
	struct kprof_lookup lookup;

	entry = kprof_table_find(&calls->by_cpu, &lookup, &key, 1);
	if (entry)
		return kprof_entry_value(entry);
	entry = kprof_entry_new(&lookup, sizeof(*spread), calls->pool, ceiling_for_cpus(calls));
	if (!entry)
		return &function->shared;
	spread = kprof_entry_value(entry);
	init_spread(spread);
	added = kprof_table_add(&calls->by_cpu, &lookup, entry);
	if (added != entry)
		return kprof_entry_value(added);
	do
		spread->next = READ_ONCE(*list);
	while (cmpxchg(list, spread->next, spread) != spread->next);
	return spread;
}

struct kprof_call_tally *kprof_calls_tally(struct kprof_calls *calls, struct kprof_call_node *node)
{
	u64 key = (u64)kprof_call_node_id(node) << 32 | smp_processor_id() << 1;
	struct kprof_call_tally *tally;
	struct kprof_lookup lookup;
	struct kprof_entry *entry;

	entry = kprof_table_find(&calls->by_cpu, &lookup, &key, 1);
	if (entry)
		return kprof_entry_value(entry);
	if (atomic64_read(&node->shared.counters[KPROF_CALL_COUNT]) < HOT_CALLS)
		return NULL;
	entry = kprof_entry_new_apart(&lookup, sizeof(*tally), calls->pool,
				      ceiling_for_cpus(calls));
	if (!entry)
		return &node->shared;
	tally = kprof_entry_value(entry);
	tally->node = node;
	tally->loc = node->function->loc;
	tally->spread = get_spread(calls, node->function);
	return kprof_entry_value(kprof_table_add(&calls->by_cpu, &lookup, entry));
}

static atomic64_t *get_octave(struct kprof_calls *calls, atomic64_t **octave, unsigned long ceiling)
{
	atomic64_t *steps = READ_ONCE(*octave);

	if (steps)
		return steps;
	steps = kprof_pool_alloc(calls->pool, KPROF_STEPS * sizeof(*steps), ceiling);
	return steps ? cmpxchg(octave, NULL, steps) ?: steps : NULL;
}

atomic64_t *kprof_calls_octave(struct kprof_calls *calls, struct kprof_call_tally *tally,
			       unsigned int octave)
{
	return get_octave(calls, &tally->spread->octaves[octave], ceiling_for_cpus(calls)) ?:
		       get_octave(calls, &tally->node->function->shared.octaves[octave],
				  calls->pool->size);
}

#define for_each_spread(spread, function) \
	for (spread = &(function)->shared; spread; spread = READ_ONCE(spread->next))

static u64 take(atomic64_t *counter, bool drain, s64 empty)
{
	return drain ? atomic64_xchg(counter, empty) : atomic64_read(counter);
}

static u32 take_stack_use(atomic_t *use, bool drain, int empty)
{
	return drain ? atomic_xchg(use, empty) : atomic_read(use);
}

static void copy_tally(struct kprof_call_tally *tally, struct kprof_calls_copy *copy, bool drain)
{
	const struct kprof_call_node *node = tally->node;
	u64 *counters;
	unsigned int i;

	if (kprof_call_node_id(node) >= copy->node_count)
		return;
	counters = copy->nodes[kprof_call_node_id(node)].counters;
	for (i = 0; i < KPROF_CALL_COUNTERS; i++) {
		u64 value = take(&tally->counters[i], drain, 0);

		counters[i] = i == KPROF_CALL_MAX ? max(counters[i], value) : counters[i] + value;
	}
	/* The walk misses what is added behind it. No node may lack its parent. */
	for (; node && !copy->nodes[kprof_call_node_id(node)].node; node = node->parent) {
		copy->nodes[kprof_call_node_id(node)].node = node;
		copy->nodes[kprof_call_node_id(node)].open = READ_ONCE(node->open);
	}
}

static void forget_stack_use(struct kprof_call_tally *tally, struct kprof_calls_copy *copy,
			     bool drain)
{
	WRITE_ONCE(tally->stack_span, 0);
}

static void visit_tallies(struct kprof_calls *calls, typeof(copy_tally) visit,
			  struct kprof_calls_copy *copy, bool drain)
{
	struct kprof_call_node *node;
	struct kprof_entry *entry;
	size_t head;

	kprof_table_for_each(&calls->nodes, entry, head) {
		node = kprof_entry_value(entry);
		visit(&node->shared, copy, drain);
	}
	kprof_table_for_each(&calls->by_cpu, entry, head)
		if (!(entry->key[0] & IS_SPREAD))
			visit(kprof_entry_value(entry), copy, drain);
}

static bool has_octave(struct kprof_timed_function *function, unsigned int octave)
{
	struct kprof_call_spread *spread;

	for_each_spread(spread, function)
		if (READ_ONCE(spread->octaves[octave]))
			return true;
	return false;
}

/* A duration of d ticks is in the octave and step that d + KPROF_STEPS has as a binary number. */
static void copy_octave(struct kprof_calls_copy *copy, u32 room,
			struct kprof_timed_function *function, unsigned int octave, bool drain)
{
	struct kprof_call_spread *spread;
	unsigned int step;

	for (step = 0; step < KPROF_STEPS && copy->step_count < room; step++) {
		u64 low = ((u64)(KPROF_STEPS + step) << octave) - KPROF_STEPS, count = 0;

		for_each_spread(spread, function) {
			atomic64_t *steps = READ_ONCE(spread->octaves[octave]);

			count += steps ? take(&steps[step], drain, 0) : 0;
		}
		if (count)
			copy->steps[copy->step_count++] = (struct kprof_step_copy){
				function->loc, low, low + BIT_ULL(octave) - 1, count
			};
	}
}

static void copy_function(struct kprof_calls_copy *copy, u32 step_room,
			  struct kprof_timed_function *function, bool drain)
{
	struct kprof_function_copy *to = &copy->functions[copy->function_count++];
	struct kprof_call_spread *spread;
	unsigned int octave;

	*to = (struct kprof_function_copy){ function->loc, .stack_min = INT_MAX, .min = S64_MAX };
	for_each_spread(spread, function) {
		u32 stack_min = take_stack_use(&spread->stack_min, drain, INT_MAX);
		u32 stack_max = take_stack_use(&spread->stack_max, drain, 0);
		u64 shortest = take(&spread->min, drain, S64_MAX);

		to->stack_min = min(to->stack_min, stack_min);
		to->stack_max = max(to->stack_max, stack_max);
		to->min = min(to->min, shortest);
	}
	for (octave = 0; octave < KPROF_OCTAVES; octave++)
		if (has_octave(function, octave))
			copy_octave(copy, step_room, function, octave, drain);
}

static u32 count_steps(struct kprof_calls *calls)
{
	struct kprof_entry *entry;
	u32 count = 0, octave;
	size_t head;

	kprof_table_for_each(&calls->functions, entry, head)
		for (octave = 0; octave < KPROF_OCTAVES; octave++)
			count += has_octave(kprof_entry_value(entry), octave) ? KPROF_STEPS : 0;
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
	visit_tallies(calls, copy_tally, copy, drain);
	kprof_table_for_each(&calls->functions, entry, head)
		if (entry->id <= function_room)
			copy_function(copy, step_room, kprof_entry_value(entry), drain);
	if (drain)
		visit_tallies(calls, forget_stack_use, copy, drain);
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
