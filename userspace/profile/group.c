// SPDX-License-Identifier: GPL-2.0-only
/* Adds rows up by function, by module or by a label such as the task. */
#include <stdlib.h>

#include "profile/event.h"
#include "profile/listing.h"

const char *const group_names[GROUP_KINDS] = {
	[GROUP_FUNCTION] = "function", [GROUP_MODULE] = "module",   [GROUP_LINE] = "line",
	[GROUP_TASK] = "task",	       [GROUP_PID] = "pid",	    [GROUP_TID] = "tid",
	[GROUP_CPU] = "cpu",	       [GROUP_CONTEXT] = "context", [GROUP_CGROUP] = "cgroup",
	[GROUP_KIND] = "kind",	       [GROUP_WAKER] = "waker",
};

static void add_self(struct entry *entry, const struct row *row, const struct weighing *weighing)
{
	struct tally tally = row_tally(row, weighing);

	tally_add(&entry->self, &tally);
	if (entry->max < row->max)
		entry->max = row->max;
}

struct links {
	uint32_t child, sibling, row;
};

struct walk {
	const struct profile *profile;
	struct weighing weighing;
	const uint32_t *keys;
	struct entry *entries;
	bool *on_path; /* for each key */
	struct links *links; /* for each stack */
	uint32_t *next_row;
};

/* Returns all that fell at and below @stack. Recursion is bounded by PROFILE_DEPTH_MAX. */
static struct tally walk_stack(const struct walk *walk, uint32_t stack)
{
	uint32_t key = walk->keys[walk->profile->stacks.at[stack].frame];
	bool outermost = !walk->on_path[key];
	struct tally sum = {}, part;

	for (uint32_t row = walk->links[stack].row; row; row = walk->next_row[row]) {
		add_self(&walk->entries[key], &walk->profile->rows.at[row], &walk->weighing);
		part = row_tally(&walk->profile->rows.at[row], &walk->weighing);
		tally_add(&sum, &part);
	}
	walk->on_path[key] = true;
	for (uint32_t child = walk->links[stack].child; child; child = walk->links[child].sibling) {
		part = walk_stack(walk, child);
		tally_add(&sum, &part);
	}
	if (outermost) {
		walk->on_path[key] = false;
		tally_add(&walk->entries[key].total, &sum);
	}
	return sum;
}

/* Visits each stack node once, where following each row to its root would take rows times depth. */
void tally_frames(const struct profile *profile, const uint32_t *keys, struct entry *entries,
		  uint32_t entry_count)
{
	struct walk walk = {
		.profile = profile,
		.weighing = weighing_of(profile),
		.keys = keys,
		.entries = entries,
		.on_path = xcalloc(entry_count, sizeof(bool)),
		.links = xcalloc(profile->stacks.end, sizeof(struct links)),
		.next_row = xcalloc(profile->rows.end, sizeof(uint32_t)),
	};

	for (uint32_t i = 1; i < profile->rows.end; i++) {
		struct links *links = &walk.links[profile->rows.at[i].stack];

		walk.next_row[i] = links->row;
		links->row = i;
	}
	for (uint32_t i = profile->stacks.end - 1; i; i--) {
		struct links *parent = &walk.links[profile->stacks.at[i].parent];

		walk.links[i].sibling = parent->child;
		parent->child = i;
	}
	for (uint32_t root = walk.links[0].child; root; root = walk.links[root].sibling)
		walk_stack(&walk, root);
	free(walk.on_path);
	free(walk.links);
	free(walk.next_row);
}

/* Returns the entry called @name, which it frees. Entries and names are numbered alike. */
static uint32_t find_entry(struct listing *listing, char *name, uint32_t symbol)
{
	uint32_t number = strings_take(&listing->names, name);

	if (number == listing->end)
		table_append(&listing->table, &(struct entry){ .name = listing->names.at[number],
							       .symbol = symbol });
	return number;
}

static uint32_t symbol_entry(struct listing *listing, const struct profile *profile,
			     enum group_by by, uint32_t symbol)
{
	uint32_t module = profile->symbols.at[symbol].module_name;

	if (by != GROUP_MODULE)
		return find_entry(listing, profile_symbol_name(profile, symbol), symbol);
	if (!module)
		return find_entry(listing, profile_symbol_name(profile, symbol), 0);
	return find_entry(listing, escape(profile_string(profile, module), ""), 0);
}

static void group_by_code(struct listing *listing, const struct profile *profile, enum group_by by)
{
	uint32_t *of_symbol = xcalloc(profile->symbols.end, sizeof(*of_symbol));
	uint32_t *of_frame = xcalloc(profile->frames.end, sizeof(*of_frame));

	for (uint32_t i = 1; i < profile->symbols.end; i++)
		of_symbol[i] = symbol_entry(listing, profile, by, i);
	for (uint32_t i = 1; i < profile->frames.end; i++)
		of_frame[i] = of_symbol[profile_frame_symbol(profile, i)];
	tally_frames(profile, of_frame, listing->at, listing->end);
	listing->has_total = profile_number(profile, "stacks");
	for (uint32_t i = 1; i < listing->end; i++)
		listing->has_total |= listing->at[i].total.weight != listing->at[i].self.weight;
	free(of_symbol);
	free(of_frame);
}

/* Remembered, to spare spelling a name for every row. */
struct label {
	uint32_t context;
	uint32_t value; /* a CPU as in a row, a kind's symbol, or a task */
	uint32_t entry;
};

static uint32_t label_value(enum group_by by, const struct row *row, const uint32_t *kinds)
{
	if (by == GROUP_KIND)
		return kinds[row->stack];
	if (by == GROUP_WAKER)
		return row->waker;
	return by == GROUP_CPU ? row->cpu : row->task;
}

static char *task_label(const struct profile *profile, enum group_by by, uint32_t number)
{
	const struct task *task = &profile->tasks.at[number];
	const char *not_kept = context_name(KPROF_CONTEXT_NONE);
	char *comm, *name;

	if (by == GROUP_CGROUP)
		return escape(task->cgroup ? profile_string(profile, task->cgroup) : not_kept, "");
	if (by == GROUP_PID)
		return task->pid ? xasprintf("%u", task->pid) : xstrdup(not_kept);
	comm = profile_task_name(profile, number);
	if (by == GROUP_TASK || !task->tid)
		return comm;
	name = xasprintf("%u %s", task->tid, comm);
	free(comm);
	return name;
}

static char *label_name(const struct profile *profile, enum group_by by, const struct label *label)
{
	uint32_t value = label->value;

	if (by == GROUP_KIND)
		return value ? profile_symbol_name(profile, value) : xstrdup("[none]");
	if (by == GROUP_WAKER)
		return value ? profile_waker_name(profile, value) : xstrdup("[none]");
	if (by == GROUP_CPU)
		return value ? xasprintf("%u", value - 1) :
			       xstrdup(context_name(KPROF_CONTEXT_NONE));
	if (by == GROUP_CONTEXT || (!label->context && !value))
		return xstrdup(context_name(label->context));
	/* With the option irqtask, interrupt work has a task. */
	if (label->context > KPROF_CONTEXT_TASK && !value)
		return xasprintf("[%s]", context_name(label->context));
	return task_label(profile, by, value);
}

char *row_label(const struct profile *profile, enum group_by by, const struct row *row)
{
	return label_name(profile, by,
			  &(struct label){ row->context, label_value(by, row, NULL), 0 });
}

static void group_by_label(struct listing *listing, const struct profile *profile, enum group_by by)
{
	uint32_t *kinds = by == GROUP_KIND ? event_kinds(profile) : NULL;

	TABLE(struct label) known;

	TABLE_INIT(&known, offsetof(struct label, entry));
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		struct label label = { row->context, label_value(by, row, kinds), 0 };
		uint32_t place = table_intern(&known.table, &label);

		if (!known.at[place].entry)
			known.at[place].entry = find_entry(listing, label_name(profile, by, &label),
							   0);
		add_self(&listing->at[known.at[place].entry], row, &listing->weighing);
	}
	for (uint32_t i = 1; i < listing->end; i++)
		listing->at[i].total = listing->at[i].self;
	table_free(&known.table);
	free(kinds);
}

struct listing *list_groups(const struct profile *profile, enum group_by by)
{
	struct listing *listing = listing_new(profile, by);
	uint32_t kept = 1;

	if (by <= GROUP_LINE)
		group_by_code(listing, profile, by);
	else
		group_by_label(listing, profile, by);
	for (uint32_t i = 1; i < listing->end; i++)
		if (listing->at[i].total.weight)
			listing->at[kept++] = listing->at[i];
	listing->end = kept;
	listing_sort(listing, false);
	return listing;
}
