/* SPDX-License-Identifier: GPL-2.0-only */
/* The answer to a question about a profile, as data: a table or a tree of named weights. */
#ifndef KPROF_LISTING_H
#define KPROF_LISTING_H

#include "profile/stats.h"
#include "profile/times.h"

enum group_by {
	GROUP_FUNCTION,
	GROUP_MODULE,
	GROUP_LINE, /* as GROUP_FUNCTION, of a profile that debuginfo_expand() gave lines */
	GROUP_TASK,
	GROUP_PID,
	GROUP_TID,
	GROUP_CPU,
	GROUP_CONTEXT,
	GROUP_CGROUP,
	GROUP_KIND, /* of wait or allocation */
	GROUP_WAKER,
	GROUP_KINDS
};

extern const char *const group_names[GROUP_KINDS];

struct entry {
	const char *name; /* safe to show */
	uint32_t symbol; /* if the entry is a function */
	uint32_t depth; /* in a tree, whose entries come parents first */
	uint32_t times; /* in its listing, if that has figures */
	struct tally self; /* what fell here */
	struct tally total; /* that and what fell in callees; recursion counts once */
	uint64_t max; /* the largest single weight that fell here, if known */
};

struct listing {
	TABLE(struct entry);
	struct strings names;
	const char *kind; /* one of group_names */
	struct weighing weighing;
	struct tally all; /* what shares are shares of */
	bool has_total; /* without stacks, and for labels, total is the same as self */
	bool is_tree;
	bool is_exact; /* timed and not sampled, so shares have no interval */
	size_t hidden; /* entries left out */
	uint64_t hidden_weight; /* their self weight; not kept for trees */

	unsigned int figures; /* a bit for each that the entries' times hold */

	TABLE(struct times) times;
	TABLE(struct step) steps;
};

static inline uint64_t entry_figure(const struct listing *listing, const struct entry *entry,
				    enum figure figure)
{
	return listing->times.at[entry->times].figures[figure];
}

struct listing *listing_new(const struct profile *profile, enum group_by by);
void listing_free(struct listing *listing);

/* group.c: heaviest first, by self weight. */
struct listing *list_groups(const struct profile *profile, enum group_by by);

/* The entry that @row falls under, by anything but code or kind. The caller frees it. */
char *row_label(const struct profile *profile, enum group_by by, const struct row *row);

/* times.c: the table of showtimes; and that or the functions' weights, whichever suits. */
struct listing *list_times(const struct profile *profile);
struct listing *list_functions(const struct profile *profile);

void listing_sort(struct listing *listing, bool by_total);

/* Of a table sorted that way, keeps at most @limit entries (0: all) of at least @percent. */
void listing_trim(struct listing *listing, bool by_total, double percent, size_t limit);

/* Adds each row to entries[keys[frame]]: to self for its own frame, to total for all its frames. */
void tally_frames(const struct profile *profile, const uint32_t *keys, struct entry *entries,
		  uint32_t entry_count);

/* tree.c: the call tree from the roots down, without branches below @percent. */
struct listing *list_tree(const struct profile *profile, double percent);

/*
 * tree.c: the functions with wanted[symbol] set at depth 0, their callers at depth 1, and so on.
 * Self and total are the wanted function's, when reached that way. Here @percent is a share of the
 * wanted functions' total, so that a light function has callers too.
 */
struct listing *list_callers(const struct profile *profile, const bool *wanted, double percent);

#endif
