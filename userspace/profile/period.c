// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "profile/period.h"

/* Intervals end a little after the round time at which they are due. */
#define GRAZING_PART 20

uint64_t period_overlap(const struct period *asked, const struct period *covered)
{
	uint64_t begin = MAX(asked->begin, covered->begin);
	uint64_t end = MIN(asked->end ?: UINT64_MAX, covered->end);

	return end > begin ? end - begin : 0;
}

bool period_takes(const struct period *asked, const struct period *interval)
{
	uint64_t end = asked->end ?: UINT64_MAX;

	if (interval->end <= interval->begin)
		return interval->begin && interval->begin >= asked->begin && interval->begin < end;
	return period_overlap(asked, interval) >
	       MIN(end - asked->begin, interval->end - interval->begin) / GRAZING_PART;
}

void period_widen(struct period *all, const struct period *more)
{
	if (more->begin && (!all->begin || more->begin < all->begin))
		all->begin = more->begin;
	all->end = MAX(all->end, more->end);
}

struct middle {
	uint64_t ns;
	uint32_t part;
};

static int compare_middles(const void *left, const void *right)
{
	const struct middle *a = left, *b = right;

	return COMPARE(a->ns, b->ns);
}

static uint64_t next_round_length(uint64_t length)
{
	/* Each divides the next, so that slots can be gathered again and stay equal. */
	static const unsigned int seconds[] = { 1,    5,    10,	   30,	  60,	 300,  600,
						1800, 3600, 10800, 21600, 43200, 86400 };

	for (size_t i = 0; i < ARRAY_SIZE(seconds); i++)
		if (seconds[i] * NSEC_PER_SEC > length)
			return seconds[i] * NSEC_PER_SEC;
	return add_capped(length, length);
}

static bool opens_slot(const struct middle *middles, uint32_t i, uint64_t length)
{
	return !i || middles[i].ns / length != middles[i - 1].ns / length;
}

static uint32_t count_slots(const struct middle *middles, uint32_t count, uint64_t length)
{
	uint32_t slots = 0;

	for (uint32_t i = 0; i < count; i++)
		slots += opens_slot(middles, i, length);
	return slots;
}

uint32_t *slots_gather(struct slots *slots, const struct slots *parts, uint32_t most)
{
	uint32_t count = parts->end - 1, *numbers = xcalloc(parts->end, sizeof(*numbers));
	struct middle *middles = xcalloc(count, sizeof(*middles));
	uint64_t length = NSEC_PER_SEC / 10, mean = 0;

	for (uint32_t i = 0; i < count; i++) {
		const struct period *period = &parts->at[i + 1].period;

		middles[i] = (struct middle){ period->begin / 2 + period->end / 2, i + 1 };
		mean += period_overlap(period, period) / count;
	}
	qsort(middles, count, sizeof(*middles), compare_middles);
	/* Shorter slots than the parts would part hosts that recorded at the same time. */
	while (length < mean - mean / GRAZING_PART || count_slots(middles, count, length) > most)
		length = next_round_length(length);

	for (uint32_t i = 0; i < count; i++) {
		const struct slot *part = &parts->at[middles[i].part];
		struct slot *slot;

		if (opens_slot(middles, i, length))
			table_append(&slots->table, &(struct slot){});
		slot = &slots->at[slots->end - 1];
		period_widen(&slot->period, &part->period);
		slot->elapsed_ns = add_capped(slot->elapsed_ns, part->elapsed_ns);
		numbers[middles[i].part] = slots->end - 1;
	}
	free(middles);
	return numbers;
}
