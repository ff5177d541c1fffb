// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module's stores against plain arrays of counts. Steps run in threads, where cmocka cannot
 * fail a test, and so they use assert().
 */
#include <setjmp.h>

#include <cmocka.h>

#include "compat.h"
#include "contexts.h"
#include "store/calls.h"
#include "store/live.h"
#include "store/ranges.h"
#include "store/rings.h"
#include "store/stacks.h"

#define SEEDS 40
#define STEPS 1500
#define ADD(counter, n) __sync_fetch_and_add(&(counter), n)
#define CLEAR(object) memset(&(object), 0, sizeof(object))

static struct kprof_pool pool;
static unsigned int seed, cpus;
static size_t memory;
static bool is_tight; /* the memory is meant to run out */
static unsigned long refusals;

static void run(void (*step)(void))
{
	run_steps(step, STEPS, cpus, seed);
}

/* Takes what only one context at a time may have. */
static bool take(bool *busy)
{
	return !__atomic_test_and_set(busy, __ATOMIC_ACQUIRE);
}

static void give_back(bool *busy)
{
	__atomic_clear(busy, __ATOMIC_RELEASE);
}

static u8 line_owners[8 * SZ_1M / SMP_CACHE_BYTES];
static unsigned int lines_claimed;

/* No other CPU may ever claim a cache line of this object in the pool. */
static void claim_lines(const void *object, size_t size)
{
	size_t page = 0, line, at;

	while ((uintptr_t)object - (uintptr_t)READ_ONCE(pool.pages[page]) >= PAGE_SIZE)
		page++;
	at = page * PAGE_SIZE + (object - pool.pages[page]);
	for (line = at / SMP_CACHE_BYTES; line * SMP_CACHE_BYTES < at + size; line++) {
		u8 owner = __sync_val_compare_and_swap(&line_owners[line], 0, this_cpu + 1);

		assert(!owner || owner == this_cpu + 1);
	}
	ADD(lines_claimed, 1);
}

/* The pool */

static struct object {
	u64 *words;
	size_t count;
} objects[CPUS * STEPS];
static unsigned int object_count;

static void allocate(void)
{
	size_t count = 1 + draw(draw(20) ? 16 : KPROF_POOL_OBJECT_MAX / 8);
	unsigned int number = ADD(object_count, 1);
	u64 *words;

	if (number >= ARRAY_SIZE(objects))
		return;
	words = kprof_pool_alloc(&pool, count * 8, pool.size / 2);
	objects[number] = (struct object){ words, words ? count : 0 };
	ADD(refusals, !words);
	while (words && count--) {
		assert(!words[count]);
		words[count] = number + 1;
	}
}

static void pool_objects_are_zeroed_apart_and_below_the_ceiling(void)
{
	size_t bytes = 0;

	CLEAR(objects);
	object_count = 0;
	run(allocate);
	for (unsigned int i = 0; i < ARRAY_SIZE(objects); i++) {
		for (size_t word = 0; word < objects[i].count; word++)
			assert_int_equal(objects[i].words[word], i + 1);
		bytes += objects[i].count * 8;
	}
	assert_in_range(atomic_long_read(&pool.used), bytes, min(pool.size / 2, 2 * bytes));
	assert_in_range(kprof_pool_bytes(&pool), bytes, memory);
}

/* The table. Keys differ in one word, or only in their length. */

#define KEYS 1200

static struct kprof_table table;
static u64 key_counts[KEYS];
static __thread unsigned int last_pick;

/* An interrupt often wants what it interrupted was about to add. */
static unsigned int pick(unsigned int end)
{
	if (!level || draw(2))
		last_pick = draw(end);
	return last_pick;
}

static void count_key(void)
{
	unsigned int number = pick(KEYS), words = 1 + number % 4;
	bool is_known = READ_ONCE(key_counts[number]);
	struct kprof_lookup lookup;
	struct kprof_entry *entry;
	u64 key[4] = {};

	key[number / 4 % words] = number / 4;
	entry = kprof_table_find(&table, &lookup, key, words);
	assert(entry || !is_known);
	entry = entry ?:
			kprof_table_add(&table, &lookup,
					kprof_entry_new(&lookup, sizeof(u64), &pool, pool.size));
	ADD(refusals, !entry);
	if (entry) {
		ADD(*(u64 *)kprof_entry_value(entry), 1);
		ADD(key_counts[number], 1);
	}
}

static void a_table_has_each_key_once(void)
{
	struct kprof_entry *entry;
	bool *has_id;
	size_t head;

	CLEAR(table);
	CLEAR(key_counts);
	assert_int_equal(kprof_table_init(&table, 256), 0);
	run(count_key);
	has_id = calloc(atomic_read(&table.last_id) + 1, sizeof(*has_id));
	kprof_table_for_each(&table, entry, head) {
		u64 number = entry->words - 1;

		for (unsigned int i = 0; i < entry->words; i++)
			number += entry->key[i] * 4;
		assert_true(entry->id && take(&has_id[entry->id]) && key_counts[number]);
		assert_int_equal(*(u64 *)kprof_entry_value(entry), key_counts[number]);
		key_counts[number] = 0;
	}
	assert_null(memchr_inv(key_counts, 0, sizeof(key_counts)));
	free(has_id);
	kprof_table_destroy(&table);
}

/* PC counters, in clusters of locations from the first to the last that there is. */

#define CLUSTER 64
#define LOCS (52 * CLUSTER)

static struct kprof_ranges ranges;
static u64 loc_weights[LOCS];

static u32 loc_of(unsigned int number)
{
	return number / CLUSTER * 0x05050500U + number % CLUSTER * 4 + 3;
}

static void count_loc(void)
{
	unsigned int number = pick(LOCS);
	u64 weight = 1ULL << draw(40);

	if (kprof_ranges_add(&ranges, &pool, loc_of(number), weight))
		ADD(loc_weights[number], weight);
	else
		ADD(refusals, 1);
}

static void check_bucket(void *data, u32 loc, u64 weight)
{
	unsigned int *next = data;
	bool was_hit = false;

	for (; *next < LOCS && loc_of(*next) >> ranges.shift <= loc >> ranges.shift; ++*next) {
		was_hit |= loc_of(*next) == loc && loc_weights[*next];
		weight -= loc_weights[*next];
	}
	assert_true(was_hit);
	assert_int_equal(weight, 0);
}

static void buckets_come_in_order_under_a_location_that_was_hit(void)
{
	unsigned int next = 0;

	CLEAR(ranges);
	CLEAR(loc_weights);
	ranges.shift = seed % 5;
	run(count_loc);
	kprof_ranges_visit(&ranges, check_bucket, &next);
	assert_null(memchr_inv(loc_weights + next, 0, (LOCS - next) * sizeof(u64)));
}

/* Stacks. Chain n is the first 1 + n % 5 callers of the sequence n / 5 + 1, 2, 2, ... */

#define CHAINS 100
#define LEAVES 6
#define TASKS 5

static struct kprof_tasks tasks;
static struct kprof_stacks stacks;
static u64 stack_weights[CHAINS][LEAVES][TASKS];

static void count_stack(void)
{
	static const struct kprof_viewpoint viewpoint = { &init_pid_ns };
	bool is_hot = !draw(4);
	unsigned int number = is_hot ? 0 : pick(CHAINS * LEAVES), who = is_hot ? 0 : draw(TASKS);
	unsigned int chain = number / LEAVES, leaf = number % LEAVES;
	u32 words[8] __aligned(8) = { KPROF_CONTEXT_TASK, chain / 5 + 1, 2, 2, 2, 2, 2, 2 };
	struct kprof_stack stack = { words, 1 + chain % 5, leaf };
	struct task_struct task = { { 'a' + who }, 100 + who, 100 };
	bool is_known = READ_ONCE(stack_weights[chain][leaf][who]);
	u64 labels = kprof_stacks_labels(&stacks, &task, &viewpoint, &(struct kprof_last_task){});
	struct kprof_site *site = kprof_stacks_site(&stacks, &stack, labels);
	u64 weight = 1 + draw(1000);
	struct kprof_tally *tally;

	assert(site || !is_known);
	ADD(refusals, !site);
	if (site) {
		tally = kprof_stacks_tally(&stacks, site, labels);
		kprof_tally_add(tally, weight, 1, weight);
		if (tally != &site->labelled && kprof_tally_has_all_labels(tally, site, labels))
			claim_lines(tally, sizeof(*tally));
		ADD(stack_weights[chain][leaf][who], weight);
	}
}

static struct kprof_entry *entry_by_id(struct kprof_table *in, u32 id)
{
	struct kprof_entry *entry;
	size_t head;

	kprof_table_for_each(in, entry, head)
		if (entry->id == id)
			break;
	return entry;
}

/* Takes the tally off the model: off its own task, or off the first if it has none. */
static void settle_tally(const struct kprof_site *site, u64 labels, struct kprof_tally *tally)
{
	const struct kprof_entry *chain = entry_by_id(&stacks.chains, site->chain);
	const u32 *words = (u32 *)chain->key;
	unsigned int callers = 2 * chain->words - 1 - !words[2 * chain->words - 1], who = 0;
	s64 weight = atomic64_read(&tally->weight), most = atomic64_read(&tally->max);

	if (labels & KPROF_LABEL_TASK)
		who = *(char *)entry_by_id(&tasks.tasks, labels & KPROF_LABEL_TASK)->key - 'a';
	assert_in_range(weight, most, most * atomic64_read(&tally->count));
	stack_weights[(words[1] - 1) * 5 + callers - 1][site->leaf][who] -= weight;
}

static void stacks_lose_labels_before_weight(void)
{
	struct kprof_entry *entry;
	size_t head;

	CLEAR(tasks);
	CLEAR(stacks);
	CLEAR(stack_weights);
	assert_int_equal(kprof_tasks_init(&tasks, SZ_32K), 0);
	assert_int_equal(kprof_stacks_init(&stacks, &tasks, SZ_32K), 0);
	kprof_stacks_use_pool(&stacks, &pool);
	run(count_stack);
	kprof_table_for_each(&stacks.sites, entry, head) {
		struct kprof_site *site = (void *)entry->key;

		/* All CPUs read a site, so it must not go on counting. */
		if (!is_tight && cpus == 1)
			assert_in_range(atomic64_read(&site->labelled.count), 0,
					KPROF_HOT_COUNT + LEVELS);
		settle_tally(site, site->labels, &site->labelled);
		settle_tally(site, 0, &site->rest);
	}
	kprof_table_for_each(&stacks.places, entry, head)
		settle_tally((void *)entry->key, entry->key[1], kprof_entry_value(entry));
	for (unsigned int i = 0; i < CHAINS * LEAVES; i++) {
		s64 *left = (s64 *)stack_weights[i / LEAVES][i % LEAVES], sum = left[0];

		for (unsigned int who = 1; who < TASKS; who++) {
			assert_in_range(left[who], 0, is_tight || cpus > 1 ? S64_MAX : 0);
			sum += left[who];
		}
		assert_int_equal(sum, 0);
	}
	kprof_stacks_destroy(&stacks);
	kprof_tasks_destroy(&tasks);
}

/* Records that come and go */

static struct kprof_live live;
static struct thing {
	unsigned long key, stamp;
} * things[KEYS];
static bool thing_is_busy[KEYS];

static void add_or_remove(void)
{
	unsigned int number = draw(KEYS);
	unsigned long key = (number + 1UL) * (number + 1) << 6;
	struct thing *thing;

	if (!take(&thing_is_busy[number]))
		return;
	thing = kprof_live_find(&live, key);
	assert(thing == things[number]);
	if (thing) {
		assert(thing->stamp == number && kprof_live_may_have(&live, key));
		kprof_live_remove(&live, thing);
		thing = NULL;
	} else {
		thing = kprof_live_claim(&live, key);
		ADD(refusals, !thing);
	}
	if (thing) {
		thing->stamp = number;
		kprof_live_publish(&live, thing);
	}
	things[number] = thing;
	give_back(&thing_is_busy[number]);
}

static void a_live_record_is_found_until_it_is_removed(void)
{
	struct thing *thing;
	size_t slot;

	CLEAR(things);
	assert_int_equal(kprof_live_init(&live, memory / 16, sizeof(*thing)), 0);
	run(add_or_remove);
	kprof_live_for_each(&live, thing, slot) {
		assert_ptr_equal(things[thing->stamp], thing);
		things[thing->stamp] = NULL;
	}
	assert_null(memchr_inv(things, 0, sizeof(things)));
	kprof_live_destroy(&live);
}

/* Rings. Each context numbers its events, and any task may be the reader. */

static struct kprof_rings rings;
static struct {
	u64 written[LEVELS], last_read[LEVELS], accounted;
} ring_models[CPUS];
static bool is_reading;

static void read_ring(unsigned int cpu, unsigned int most)
{
	struct kprof_ring_record record;

	while (most-- && kprof_ring_read(per_cpu_ptr(rings.cpu, cpu), &record)) {
		assert(record.cpu == cpu);
		ring_models[cpu].accounted += record.what == KPROF_EVENT_LOST ? record.value : 1;
		if (record.what == KPROF_EVENT_LOST)
			continue;
		assert(record.ticks > ring_models[cpu].last_read[record.task]);
		assert(record.value == ~record.ticks);
		ring_models[cpu].last_read[record.task] = record.ticks;
	}
}

static void write_or_read(void)
{
	struct kprof_ring *ring = per_cpu_ptr(rings.cpu, this_cpu);
	u64 number = ++ring_models[this_cpu].written[level];
	struct kprof_ring_record *record = NULL;
	u8 lap;

	if (!local_read(&ring->lost) || kprof_ring_mark_loss(ring, 0))
		record = kprof_ring_reserve(ring, &lap);
	if (record) {
		record->ticks = number;
		record->task = level;
		record->cpu = this_cpu;
		record->what = KPROF_EVENT_ENTER;
		interrupt_point();
		record->value = ~number;
		kprof_ring_commit(record, lap);
	} else {
		atomic_inc(&ring->lost);
		ADD(refusals, 1);
	}
	/* Reading in an interrupt stands for a reader on another CPU. */
	if (!draw(8) && take(&is_reading)) {
		read_ring(draw(CPUS), draw(32));
		give_back(&is_reading);
	}
}

static void each_event_is_read_whole_and_in_order_or_counted_as_lost(void)
{
	CLEAR(ring_models);
	assert_int_equal(kprof_rings_init(&rings, memory), 0);
	run(write_or_read);
	for (unsigned int cpu = 0; cpu < CPUS; cpu++) {
		u64 written = 0;

		read_ring(cpu, UINT_MAX);
		for (unsigned int i = 0; i < LEVELS; i++)
			written += ring_models[cpu].written[i];
		assert_int_equal(ring_models[cpu].accounted +
					 local_read(&per_cpu_ptr(rings.cpu, cpu)->lost),
				 written);
	}
	kprof_rings_destroy(&rings);
}

/* The call tree. A path is a number whose octal digits are its functions, the callee last. */

#define PATHS 01000

static struct kprof_calls calls;
static s64 path_counts[PATHS], pathless_counts[8];

static struct kprof_call_node *node_of(unsigned int path)
{
	struct kprof_timed_function *function;
	struct kprof_call_node *parent;

	if (!path)
		return kprof_calls_root(&calls, KPROF_CONTEXT_TASK, 1);
	parent = node_of(path / 8);
	function = kprof_calls_function(&calls, path % 8, NULL, NULL);
	return parent && function ? kprof_calls_child(&calls, parent, function) : NULL;
}

static void drain_calls(void)
{
	struct kprof_calls_copy *copy = kprof_calls_copy(&calls, true);

	for (u32 id = 1; id < copy->node_count; id++) {
		const struct kprof_call_node *node = copy->nodes[id].node;
		unsigned int path = 0, digit = 1;

		if (!node || !node->function)
			continue;
		assert(copy->nodes[kprof_call_node_id(node->parent)].node == node->parent);
		for (; node->function; node = node->parent, digit *= 8)
			path += node->function->loc * digit;
		ADD((node->context ? path_counts : pathless_counts)[path],
		    -copy->nodes[id].counters[KPROF_CALL_COUNT]);
	}
	kprof_calls_copy_free(copy);
}

static void count_call(void)
{
	unsigned int path = 1 + pick(draw(2) ? PATHS - 1 : 4);
	struct kprof_call_node *node = node_of(path);
	struct kprof_call_tally *tally;

	ADD(refusals, !node || !node->context);
	if (node) {
		ADD(*(node->context ? &path_counts[path] : &pathless_counts[path % 8]), 1);
		tally = kprof_calls_tally(&calls, node) ?: &node->shared;
		atomic_inc(&tally->counters[KPROF_CALL_COUNT]);
		if (tally != &node->shared)
			claim_lines(tally, sizeof(*tally));
	}
	if (!level && !draw(200) && take(&is_reading)) {
		drain_calls();
		give_back(&is_reading);
	}
}

static void drained_copies_of_the_call_tree_add_up(void)
{
	CLEAR(calls);
	CLEAR(path_counts);
	CLEAR(pathless_counts);
	assert_int_equal(kprof_calls_init(&calls, &pool, SZ_32K), 0);
	run(count_call);
	assert_true(is_tight || cpus > 1 || lines_claimed);
	drain_calls();
	assert_null(memchr_inv(path_counts, 0, sizeof(path_counts)));
	assert_null(memchr_inv(pathless_counts, 0, sizeof(pathless_counts)));
	kprof_calls_destroy(&calls);
}

/* Checks a property with one CPU and with several, and with too little memory and with plenty. */
static void check_property(void **property)
{
	for (seed = 0; seed < SEEDS; seed++) {
		is_tight = seed & 1;
		cpus = seed & 2 ? CPUS : 1;
		memory = is_tight ? SZ_32K : 8 * SZ_1M;
		refusals = 0;
		lines_claimed = 0;
		CLEAR(line_owners);
		allocations = 0;
		CLEAR(pool);
		assert_int_equal(kprof_pool_init(&pool, memory), 0);
		((void (*)(void)) * property)();
		kprof_pool_destroy(&pool);
		assert_int_equal(allocations, 0);
		/* Several CPUs can outrun a refill. */
		if (is_tight || cpus == 1)
			assert_int_equal(!!refusals, is_tight);
	}
}

#define PROPERTY(name)                                       \
	{                                                    \
#name, check_property, .initial_state = name \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		PROPERTY(pool_objects_are_zeroed_apart_and_below_the_ceiling),
		PROPERTY(a_table_has_each_key_once),
		PROPERTY(buckets_come_in_order_under_a_location_that_was_hit),
		PROPERTY(stacks_lose_labels_before_weight),
		PROPERTY(a_live_record_is_found_until_it_is_removed),
		PROPERTY(each_event_is_read_whole_and_in_order_or_counted_as_lost),
		PROPERTY(drained_copies_of_the_call_tree_add_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
