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

static void add_row(struct kprof_snapshot *snapshot, struct kprof_row row)
{
	/* A weight that is being taken back may show as less than nothing. */
	if ((s64)row.weight > 0)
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
				  .waker = FIELD_GET(KPROF_LABEL_WAKER, labels),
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
	for (marker = KPROF_LOC_USER; marker < KPROF_LOC_LEAF_MARKERS; marker++) {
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

static struct chain *list_chains(struct kprof_snapshot *snapshot)
{
	struct kprof_table *table = &snapshot->store->stacks.chains;
	u32 last_id = atomic_read(&table->last_id);
	struct chain *chains = kprof_arena_alloc(snapshot->arena, last_id + 1, sizeof(*chains));
	struct kprof_entry *entry;
	size_t head;

	kprof_table_for_each(table, entry, head)
		if (chains && entry->id <= last_id)
			chains[entry->id].entry = entry;
	return chains;
}

u32 kprof_snapshot_frame(struct kprof_snapshot *snapshot, u32 loc)
{
	struct kprof_set *set = &snapshot->frames_by_loc;
	u32 *known = kprof_set_at(set, kprof_set_key(set, loc));

	if (!known[1])
		known[1] = kprof_names_frame(&snapshot->names, loc);
	return known[1];
}

struct known_task {
	u32 store_id, id;
	struct kprof_entry *entry;
};

static struct known_task *known_task(struct kprof_snapshot *snapshot, u32 id)
{
	return kprof_set_at(&snapshot->tasks_by_id, kprof_set_key(&snapshot->tasks_by_id, id));
}

u32 kprof_snapshot_task(struct kprof_snapshot *snapshot, u32 id)
{
	struct kprof_names *names = &snapshot->names;
	const union kprof_task_key *key;
	struct kprof_entry *entry;
	char comm[TASK_COMM_LEN];
	struct known_task *task;
	size_t head;

	if (!id)
		return 0;
	if (id == KPROF_WAKER_INTERRUPT)
		return kprof_set_key(&snapshot->tasks, kprof_names_string(names, "[interrupt]"), 0,
				     0, 0);
	task = known_task(snapshot, id);
	if (!task->entry && !snapshot->arena->error)
		kprof_table_for_each(&snapshot->store->tasks.tasks, entry, head)
			known_task(snapshot, entry->id)->entry = entry;
	if (task->id || !task->entry)
		return task->id;
	key = (void *)task->entry->key;
	strscpy(comm, key->comm, sizeof(comm));
	task->id =
		kprof_set_key(&snapshot->tasks, kprof_names_string(names, comm), key->pid, key->tid,
			      kprof_names_string(names, *(char **)kprof_entry_value(task->entry)));
	return task->id;
}

u32 kprof_snapshot_add_marker(struct kprof_snapshot *snapshot, u32 node, enum kprof_marker marker)
{
	return kprof_set_key(&snapshot->nodes, node, kprof_names_frame(&snapshot->names, marker));
}

/* The node that the stacks of a context hang from. */
u32 kprof_snapshot_root(struct kprof_snapshot *snapshot, enum kprof_context context)
{
	static const enum kprof_marker markers[] = {
		[KPROF_CONTEXT_NONE] = KPROF_LOC_DROPPED,
		[KPROF_CONTEXT_SOFTIRQ] = KPROF_LOC_SOFTIRQ,
		[KPROF_CONTEXT_HARDIRQ] = KPROF_LOC_HARDIRQ,
	};

	return markers[context] ? kprof_snapshot_add_marker(snapshot, 0, markers[context]) : 0;
}

static u32 add_caller(struct kprof_snapshot *snapshot, u32 node, u32 frame)
{
	const struct kprof_node *parent = kprof_set_at(&snapshot->nodes, node);
	struct kprof_names *names = &snapshot->names;

	if (kprof_function_of(names, frame)->is_scaffolding)
		return node;
	/* ftrace's trampolines have no name, but nothing else is called from a function's entry. */
	if (frame == names->markers[KPROF_LOC_UNKNOWN] &&
	    kprof_function_of(names, parent->frame)->fields[KPROF_FUNCTION_SIZE] &&
	    kprof_frame_at(names, parent->frame)->offset <= ENTRY_CALL_OFFSET_MAX)
		return node;
	return kprof_set_key(&snapshot->nodes, node, frame);
}

static void resolve_chain(struct kprof_snapshot *snapshot, struct chain *chain)
{
	const u32 *words = (void *)chain->entry->key, flags = words[0];
	unsigned int i = 2 * chain->entry->words - 1, innermost = 1;
	u32 node = kprof_snapshot_root(snapshot, flags & KPROF_CHAIN_CONTEXT);

	if (flags & KPROF_CHAIN_KIND)
		node = kprof_snapshot_add_marker(snapshot, node,
						 FIELD_GET(KPROF_CHAIN_KIND, flags));
	if (flags & KPROF_CHAIN_TRUNCATED)
		node = kprof_snapshot_add_marker(snapshot, node, KPROF_LOC_TRUNCATED);
	if (flags & KPROF_CHAIN_LINK_REGISTER && words[1])
		chain->link_frame = kprof_snapshot_frame(snapshot, words[innermost++]);
	for (; i >= innermost; i--)
		if (words[i])
			node = add_caller(snapshot, node, kprof_snapshot_frame(snapshot, words[i]));
	chain->node = node;
	chain->resolved = true;
}

static void resolve_row(struct kprof_snapshot *snapshot, struct kprof_row *row, struct chain *chain)
{
	struct kprof_names *names = &snapshot->names;

	if (!chain->entry) {
		row->frame = kprof_names_frame(names, row->frame);
		if (snapshot->facts.spec.stacks)
			row->callers = kprof_snapshot_root(snapshot, KPROF_CONTEXT_NONE);
		return;
	}
	if (!chain->resolved)
		resolve_chain(snapshot, chain);
	row->frame = kprof_snapshot_frame(snapshot, row->frame);
	row->callers = chain->node;
	if (chain->link_frame &&
	    kprof_function_of(names, chain->link_frame) != kprof_function_of(names, row->frame))
		row->callers = add_caller(snapshot, chain->node, chain->link_frame);
	row->context = *(u32 *)chain->entry->key & KPROF_CHAIN_CONTEXT;
	row->task = kprof_snapshot_task(snapshot, row->task);
	row->waker = kprof_snapshot_task(snapshot, row->waker);
}

static void resolve_rows(struct kprof_snapshot *snapshot)
{
	struct chain *chains;
	u32 id;

	/* Pairs with the cmpxchg that published each site, after its chain and task. */
	smp_rmb();
	chains = list_chains(snapshot);
	kprof_code_lock();
	for (id = 1; id <= snapshot->rows.count && !snapshot->arena->error; id++) {
		struct kprof_row *row = kprof_row_at(snapshot, id);

		resolve_row(snapshot, row, &chains[row->callers]);
	}
	kprof_code_unlock();
}

/* For a call tree, also makes the copy that the totals and then the rows come from. */
int kprof_snapshot_read_facts(struct kprof_snapshot *snapshot, struct kprof_profile *profile)
{
	struct kprof_facts *facts = &snapshot->facts;
	char *options;

	kprof_facts_read(facts, profile);
	options = kprof_arena_alloc(snapshot->arena, strlen(facts->spec.options) + 1, 1);
	if (!options)
		return snapshot->arena->error;
	facts->spec.options = memcpy(options, facts->spec.options, strlen(facts->spec.options));
	if (!facts->spec.calls)
		return 0;
	kprof_snapshot_release(snapshot);
	if (!profile->calls_copy)
		snapshot->calls = kprof_calls_copy(&profile->calls, false);
	if (profile->calls_copy || snapshot->calls)
		kprof_facts_total_calls(facts, &snapshot->store->calls,
					profile->calls_copy ?: snapshot->calls);
	else
		snapshot->arena->error = -ENOMEM;
	return snapshot->arena->error;
}

/* Reads the facts. @profile may be running, or NULL. Release the snapshot even if this fails. */
int kprof_snapshot_init(struct kprof_snapshot *snapshot, struct kprof_arena *arena,
			struct kprof_profile *profile)
{
	snapshot->arena = arena;
	snapshot->store = profile && profile->origin ? profile->origin : profile;
	snapshot->names.source = profile ? &snapshot->store->generated : NULL;
	kprof_names_init(&snapshot->names, arena);
	kprof_set_init(&snapshot->nodes, arena, sizeof(struct kprof_node), KPROF_STACK_FIELDS);
	kprof_set_init(&snapshot->tasks, arena, KPROF_TASK_FIELDS * sizeof(u32), KPROF_TASK_FIELDS);
	kprof_set_init(&snapshot->rows, arena, sizeof(struct kprof_row), 0);
	kprof_set_init(&snapshot->call_rows, arena, sizeof(struct kprof_call_row), 0);
	kprof_set_init(&snapshot->times, arena, KPROF_TIMES_FIELDS * sizeof(u64), 0);
	kprof_set_init(&snapshot->histogram, arena, KPROF_HISTOGRAM_FIELDS * sizeof(u64), 0);
	kprof_set_init(&snapshot->frames_by_loc, arena, 2 * sizeof(u32), 1);
	kprof_set_init(&snapshot->tasks_by_id, arena, sizeof(struct known_task), 1);
	return kprof_snapshot_read_facts(snapshot, profile);
}

/* A call tree has been copied with the facts. */
void kprof_snapshot_copy_rows(struct kprof_snapshot *snapshot, struct kprof_profile *profile)
{
	if (!profile || profile->spec.calls)
		return;
	copy_counters(snapshot, profile);
	total_rows(snapshot);
}

/* Names what has been copied, once. */
int kprof_snapshot_resolve(struct kprof_snapshot *snapshot, struct kprof_profile *profile)
{
	if (snapshot->facts.spec.calls)
		kprof_snapshot_add_calls(snapshot, profile->calls_copy ?: snapshot->calls);
	else if (profile)
		resolve_rows(snapshot);
	kprof_snapshot_release(snapshot);
	return snapshot->arena->error;
}

void kprof_snapshot_release(struct kprof_snapshot *snapshot)
{
	kprof_calls_copy_free(snapshot->calls);
	snapshot->calls = NULL;
}
