// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "profile/paths.h"

void paths_init(struct paths *paths, const struct profile *profile, const uint32_t *keys)
{
	bool *used = profile_used_stacks(profile);

	TABLE_INIT(paths, sizeof(struct path));
	table_expect(&paths->table, profile->stacks.end);
	paths->of_stack = xcalloc(profile->stacks.end, sizeof(*paths->of_stack));
	for (uint32_t i = 1; i < profile->stacks.end; i++) {
		const struct stack *stack = &profile->stacks.at[i];
		uint32_t symbol = profile_frame_symbol(profile, stack->frame);
		struct path path = { paths->of_stack[stack->parent], keys ? keys[symbol] : symbol };

		if (used[i])
			paths->of_stack[i] = table_intern(&paths->table, &path);
	}
	table_drop_index(&paths->table);
	free(used);
}

void paths_free(struct paths *paths)
{
	table_free(&paths->table);
	free(paths->of_stack);
}
