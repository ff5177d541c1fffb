// SPDX-License-Identifier: GPL-2.0-only
/* Adding text publishes a new array. Removing it empties its entry in place, so cannot fail. */
#include <linux/slab.h>

#include "map.h"

static struct kprof_map empty_map;

struct kprof_map __rcu *kprof_map __read_mostly = RCU_INITIALIZER(&empty_map);
DEFINE_PER_CPU(unsigned int, kprof_map_hint);

static struct kprof_map *current_map(void)
{
	return rcu_dereference_protected(kprof_map, true);
}

static void publish(struct kprof_map *map)
{
	struct kprof_map *old = current_map();

	rcu_assign_pointer(kprof_map, map);
	if (old != &empty_map)
		kvfree_rcu(old, rcu);
}

int kprof_map_add(struct kprof_span text, u32 loc, struct kprof_text_use *use)
{
	struct kprof_map *old = current_map(), *map;
	unsigned int i;

	if (!text.size)
		return 0;
	map = kvzalloc(struct_size(map, mappings, old->count + 1), GFP_KERNEL);
	if (!map)
		return -ENOMEM;
	for (i = 0; i < old->count; i++)
		if (old->mappings[i].size)
			map->mappings[map->count++] = old->mappings[i];
	for (i = map->count++; i && map->mappings[i - 1].start > text.start; i--)
		map->mappings[i] = map->mappings[i - 1];
	map->mappings[i] = (struct kprof_mapping){ text.start, text.size, loc, use };
	publish(map);
	return 0;
}

/* Readers may go on using @use until a grace period has passed. */
void kprof_map_remove(const struct kprof_text_use *use)
{
	struct kprof_map *map = current_map();
	unsigned int i;

	for (i = 0; i < map->count; i++)
		if (map->mappings[i].use == use)
			WRITE_ONCE(map->mappings[i].size, 0);
}

void kprof_map_clear(void)
{
	publish(&empty_map);
}

const struct kprof_mapping *kprof_map_search(unsigned long address)
{
	const struct kprof_map *map = rcu_dereference_sched(kprof_map);
	unsigned int low = 0, high = map->count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (map->mappings[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || !kprof_mapping_holds(&map->mappings[low - 1], address))
		return NULL;
	raw_cpu_write(kprof_map_hint, low - 1);
	return &map->mappings[low - 1];
}
