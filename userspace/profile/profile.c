// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "profile/profile.h"

struct profile *profile_new(void)
{
	struct profile *profile = xcalloc(1, sizeof(*profile));

	strings_init(&profile->strings);
	TABLE_INIT(&profile->facts, offsetof(struct fact, text));
	TABLE_INIT(&profile->modules, sizeof(struct module));
	TABLE_INIT(&profile->symbols, sizeof(struct symbol));
	TABLE_INIT(&profile->functions, sizeof(struct function));
	TABLE_INIT(&profile->frames, sizeof(struct frame));
	TABLE_INIT(&profile->stacks, sizeof(struct stack));
	TABLE_INIT(&profile->tasks, sizeof(struct task));
	TABLE_INIT(&profile->rows, offsetof(struct row, sums));
	TABLE_INIT(&profile->sums, 0);
	TABLE_INIT(&profile->extremes, offsetof(struct extremes, stack_min));
	TABLE_INIT(&profile->steps, offsetof(struct step, frame) + sizeof(uint32_t));
	TABLE_INIT(&profile->events, 0);
	TABLE_INIT(&profile->intervals, 0);
	TABLE_INIT(&profile->slots, 0);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	strings_free(&profile->strings);
	table_free(&profile->facts.table);
	table_free(&profile->modules.table);
	table_free(&profile->symbols.table);
	table_free(&profile->functions.table);
	table_free(&profile->frames.table);
	table_free(&profile->stacks.table);
	table_free(&profile->tasks.table);
	table_free(&profile->rows.table);
	table_free(&profile->sums.table);
	table_free(&profile->extremes.table);
	table_free(&profile->steps.table);
	table_free(&profile->events.table);
	table_free(&profile->intervals.table);
	table_free(&profile->slots.table);
	free(profile);
}

void profile_sum_rows(struct profile *profile)
{
	profile->weight = 0;
	profile->count = 0;
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		profile->weight += profile->rows.at[i].weight;
		profile->count += profile->rows.at[i].count;
	}
}

void call_sums_add(struct call_sums *sums, const struct call_sums *more)
{
	sums->total = add_capped(sums->total, more->total);
	sums->sleep = add_capped(sums->sleep, more->sleep);
	sums->allocated = add_capped(sums->allocated, more->allocated);
	sums->freed = add_capped(sums->freed, more->freed);
	sums->open = add_capped(sums->open, more->open);
}

void extremes_add(struct extremes *extremes, const struct extremes *more)
{
	extremes->min = MIN(extremes->min, more->min);
	if (more->stack_max && (!extremes->stack_max || more->stack_min < extremes->stack_min))
		extremes->stack_min = more->stack_min;
	extremes->stack_max = MAX(extremes->stack_max, more->stack_max);
}

bool *profile_used_stacks(const struct profile *profile)
{
	bool *used = xcalloc(profile->stacks.end, sizeof(*used));

	for (uint32_t i = 1; i < profile->rows.end; i++)
		used[profile->rows.at[i].stack] = true;
	for (uint32_t i = profile->stacks.end - 1; i; i--)
		used[profile->stacks.at[i].parent] |= used[i];
	return used;
}
