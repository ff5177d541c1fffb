// SPDX-License-Identifier: GPL-2.0-only
/*
 * The counters are copied first, quickly, with the store's own numbers in the rows. Everything
 * that those refer to was published before them, so it can be looked up at leisure.
 */
#include "snapshot.h"

/* The last byte of a tracer's call at the start of a function, after an ENDBR at most. */
#define ENTRY_CALL_OFFSET_MAX 8

struct chain {
	struct kprof_entry *entry;
	bool resolved;
	u32 node; /* without the frame from the link register */
	u32 link_frame;
};

struct task {
	struct kprof_entry *entry;
	u32 id;
};

struct builder {
	struct kprof_snapshot *snapshot;
	struct kprof_names *names;
	struct kprof_arena *arena;
	struct kprof_set frames_by_loc; /* of { loc, frame } */
	struct chain *chains;
	struct task *tasks;
};

static void add_row(struct kprof_snapshot *snapshot, struct kprof_row row)
{
	if (row.weight)
		*kprof_row_at(snapshot, kprof_set_append(&snapshot->rows)) = row;
}

static void add_bucket(void *snapshot, u32 loc, u64 weight)
{
	add_row(snapshot, (struct kprof_row){ .weight = weight, .frame = loc });
}

static void add_tally(struct kprof_snapshot *snapshot, const struct kprof_site *site, u64 labels,
		      const struct kprof_tally *tally)
{
	add_row(snapshot, (struct kprof_row){
				  .weight = atomic64_read(&tally->weight),
				  .count = atomic64_read(&tally->count),
				  .max = atomic64_read(&tally->max),
				  .callers = site->chain,
				  .frame = site->leaf,
				  .task = FIELD_GET(KPROF_LABEL_TASK, labels),
				  .cpu = FIELD_GET(KPROF_LABEL_CPU, labels),
			  });
}

static void copy_counters(struct kprof_snapshot *snapshot, struct kprof_profile *profile)
{
	struct kprof_entry *entry;
	size_t head;
	u32 marker;
	int cpu;

	kprof_table_for_each(&profile->stacks.sites, entry, head) {
		struct kprof_site *site = (void *)entry->key;

		add_tally(snapshot, site, site->labels, &site->labelled);
		add_tally(snapshot, site, 0, &site->rest);
	}
	/* A place begins as a site does. */
	kprof_table_for_each(&profile->stacks.places, entry, head)
		add_tally(snapshot, (void *)entry->key, entry->key[1], kprof_entry_value(entry));
	kprof_ranges_visit(&profile->ranges, add_bucket, snapshot);
	for (marker = KPROF_LOC_USER; marker <= KPROF_LOC_DROPPED; marker++) {
		u64 weight = 0;

		for_each_possible_cpu(cpu)
			weight += local64_read(&per_cpu_ptr(profile->cpu, cpu)->markers[marker]);
		add_bucket(snapshot, marker, weight);
	}
}

/* The counters moved while they were copied, so the totals are taken from the copy. */
static void total_rows(struct kprof_snapshot *snapshot)
{
	struct kprof_facts *facts = &snapshot->facts;
	u32 id;

	facts->stats[KPROF_STAT_WEIGHT] = 0;
	if (facts->spec.counts_samples)
		memset(facts->stats, 0, (KPROF_STAT_UNKNOWN + 1) * sizeof(facts->stats[0]));
	for (id = 1; id <= snapshot->rows.count; id++) {
		const struct kprof_row *row = kprof_row_at(snapshot, id);

		facts->stats[KPROF_STAT_WEIGHT] += row->weight;
		if (facts->spec.counts_samples)
			facts->stats[kprof_stat_of(row->frame)] += row->weight;
	}
}

/* Returns an array by id, of records of @size that begin with a pointer to the entry. */
static void *index_table(struct kprof_arena *arena, struct kprof_table *table, size_t size)
{
	u32 last_id = atomic_read(&table->last_id);
	void *array = kprof_arena_alloc(arena, last_id + 1, size);
	struct kprof_entry *entry;
	size_t head;

	kprof_table_for_each(table, entry, head)
		if (array && entry->id <= last_id)
			*(struct kprof_entry **)(array + entry->id * size) = entry;
	return array;
}

static u32 frame_of(struct builder *builder, u32 loc)
{
	u32 *known = kprof_set_at(&builder->frames_by_loc,
				  kprof_set_key(&builder->frames_by_loc, loc));

	if (!known[1])
		known[1] = kprof_names_frame(builder->names, loc);
	return known[1];
}

static u32 add_marker(struct builder *builder, u32 node, enum kprof_marker marker)
{
	return kprof_set_key(&builder->snapshot->nodes, node,
			     kprof_names_frame(builder->names, marker));
}

static u32 add_caller(struct builder *builder, u32 node, u32 frame)
{
	struct kprof_names *names = builder->names;
	const struct kprof_node *parent = kprof_set_at(&builder->snapshot->nodes, node);

	if (kprof_function_of(names, frame)->is_scaffolding)
		return node;
	/* ftrace's trampolines have no name, but nothing else is called from a function's entry. */
	if (frame == names->markers[KPROF_LOC_UNKNOWN] &&
	    kprof_function_of(names, parent->frame)->fields[KPROF_FUNCTION_SIZE] &&
	    kprof_frame_at(names, parent->frame)->offset <= ENTRY_CALL_OFFSET_MAX)
		return node;
	return kprof_set_key(&builder->snapshot->nodes, node, frame);
}

static void resolve_chain(struct builder *builder, struct chain *chain)
{
	const u32 *words = (void *)chain->entry->key, flags = words[0];
	unsigned int i = 2 * chain->entry->words - 1, innermost = 1;

	if ((flags & KPROF_CHAIN_CONTEXT) == KPROF_CONTEXT_SOFTIRQ)
		chain->node = add_marker(builder, 0, KPROF_LOC_SOFTIRQ);
	if ((flags & KPROF_CHAIN_CONTEXT) == KPROF_CONTEXT_HARDIRQ)
		chain->node = add_marker(builder, 0, KPROF_LOC_HARDIRQ);
	if (flags & KPROF_CHAIN_TRUNCATED)
		chain->node = add_marker(builder, chain->node, KPROF_LOC_TRUNCATED);
	if (flags & KPROF_CHAIN_LINK_REGISTER && words[1])
		chain->link_frame = frame_of(builder, words[innermost++]);
	for (; i >= innermost; i--)
		if (words[i])
			chain->node = add_caller(builder, chain->node, frame_of(builder, words[i]));
	chain->resolved = true;
}

static u32 resolve_task(struct builder *builder, struct task *task)
{
	const union kprof_task_key *key;
	char comm[TASK_COMM_LEN];

	if (task->id || !task->entry)
		return task->id;
	key = (void *)task->entry->key;
	strscpy(comm, key->comm, sizeof(comm));
	task->id = kprof_set_key(
		&builder->snapshot->tasks, kprof_names_string(builder->names, comm), key->pid,
		key->tid,
		kprof_names_string(builder->names, *(char **)kprof_entry_value(task->entry)));
	return task->id;
}

static void resolve_row(struct builder *builder, struct kprof_row *row)
{
	struct chain *chain = &builder->chains[row->callers];
	struct kprof_names *names = builder->names;

	if (!chain->entry) {
		row->frame = kprof_names_frame(names, row->frame);
		if (builder->snapshot->facts.spec.stacks)
			row->callers = add_marker(builder, 0, KPROF_LOC_DROPPED);
		return;
	}
	if (!chain->resolved)
		resolve_chain(builder, chain);
	row->frame = frame_of(builder, row->frame);
	row->callers = chain->node;
	if (chain->link_frame &&
	    kprof_function_of(names, chain->link_frame) != kprof_function_of(names, row->frame))
		row->callers = add_caller(builder, chain->node, chain->link_frame);
	row->context = *(u32 *)chain->entry->key & KPROF_CHAIN_CONTEXT;
	row->task = resolve_task(builder, &builder->tasks[row->task]);
}

static int resolve_rows(struct builder *builder, struct kprof_profile *profile)
{
	struct kprof_arena *arena = builder->arena;
	u32 id;

	/* Pairs with the cmpxchg that published each place, after its chain and task. */
	smp_rmb();
	builder->chains = index_table(arena, &profile->stacks.chains, sizeof(struct chain));
	builder->tasks = index_table(arena, &profile->stacks.tasks.tasks, sizeof(struct task));
	kprof_names_add_generated(builder->names, &profile->generated);
	kprof_set_init(&builder->frames_by_loc, arena, 2 * sizeof(u32), 1);
	kprof_code_lock();
	for (id = 1; id <= builder->snapshot->rows.count && !arena->error; id++)
		resolve_row(builder, kprof_row_at(builder->snapshot, id));
	kprof_code_unlock();
	return arena->error;
}

/* @profile may be running, or NULL. */
int kprof_snapshot_take(struct kprof_snapshot *snapshot, struct kprof_arena *arena,
			struct kprof_profile *profile)
{
	struct builder builder = { snapshot, &snapshot->names, arena };

	kprof_names_init(&snapshot->names, arena);
	kprof_set_init(&snapshot->nodes, arena, sizeof(struct kprof_node), KPROF_STACK_FIELDS);
	kprof_set_init(&snapshot->tasks, arena, KPROF_TASK_FIELDS * sizeof(u32), KPROF_TASK_FIELDS);
	if (kprof_set_init(&snapshot->rows, arena, sizeof(struct kprof_row), 0) || !profile)
		return arena->error;
	copy_counters(snapshot, profile);
	total_rows(snapshot);
	return resolve_rows(&builder, profile);
}
