// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "output/page_rows.h"
#include "profile/listing.h"

/* Time multiplies the rows. Past this many, about 4 MB, labels and then bars give way. */
#define ROWS_WANTED 500000
#define BARS_LEAST 24

#define ROW_KEY_SIZE (offsetof(struct page_row, bar) + sizeof(uint32_t))

static const struct {
	const char *title;
	enum group_by by;
} labels[PAGE_LABELS] = {
	[LABEL_TASK] = { "Task", GROUP_TASK },		[LABEL_PID] = { "PID", GROUP_PID },
	[LABEL_THREAD] = { "Thread", GROUP_TID },	[LABEL_CPU] = { "CPU", GROUP_CPU },
	[LABEL_CONTEXT] = { "Context", GROUP_CONTEXT }, [LABEL_CGROUP] = { "Cgroup", GROUP_CGROUP },
	[LABEL_WAKER] = { "Waker", GROUP_WAKER },
};

const char *page_label_title(enum page_label label)
{
	return labels[label].title;
}

static void add_origin(struct page_rows *page, const struct profile *profile, const struct row *row,
		       struct strings *values)
{
	struct page_origin origin;

	for (int label = 0; label < PAGE_LABELS; label++)
		origin.values[label] = strings_take(&values[label],
						    row_label(profile, labels[label].by, row));
	table_append(&page->origins.table, &origin);
}

static void add_rows(struct page_rows *page, const struct flame_side *side, struct strings *values)
{
	const struct profile *profile = side->profile;
	struct table seen;

	table_init(&seen, sizeof(uint32_t[4]), sizeof(uint32_t[4]));
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		uint32_t key[4] = { row->task, row->cpu, row->context, row->waker };
		struct page_row own = { side->node_of_stack[row->stack], table_intern(&seen, key),
					row->slot, row->weight };

		if (own.origin == page->origins.end)
			add_origin(page, profile, row, values);
		table_append(&page->rows.table, &own);
	}
	table_free(&seen);
}

/* In place, as the table only shrinks. */
static void join_rows(struct page_rows *page)
{
	uint32_t end = page->rows.end;

	page->rows.end = 1;
	table_expect(&page->rows.table, end);
	for (uint32_t i = 1; i < end; i++) {
		struct page_row row = page->rows.at[i];
		uint32_t known = page->rows.end, place = table_intern(&page->rows.table, &row);

		if (place < known)
			page->rows.at[place].weight += row.weight;
	}
	table_drop_index(&page->rows.table);
}

static void give_up_label(struct page_rows *page, enum page_label label, struct strings *values)
{
	uint32_t end = page->origins.end, *numbers = xcalloc(end, sizeof(*numbers));

	page->origins.end = 1;
	for (uint32_t i = 1; i < end; i++) {
		struct page_origin origin = page->origins.at[i];

		origin.values[label] = 0;
		numbers[i] = table_intern(&page->origins.table, &origin);
	}
	table_drop_index(&page->origins.table);
	for (uint32_t i = 1; i < page->rows.end; i++)
		page->rows.at[i].origin = numbers[page->rows.at[i].origin];
	free(numbers);
	strings_free(values);
	strings_init(values);
	if (page->note)
		append(&page->note, ", %s", labels[label].title);
	else
		page->note = xasprintf(
			"export a shorter time, with --since and --until, to also get menus for %s",
			labels[label].title);
}

static void widen_bars(struct page_rows *page)
{
	struct slots narrow = page->bars;
	uint32_t *numbers;

	TABLE_INIT(&page->bars, 0);
	numbers = slots_gather(&page->bars, &narrow, narrow.end - 2);
	for (uint32_t i = 1; i < page->rows.end; i++)
		page->rows.at[i].bar = numbers[page->rows.at[i].bar];
	free(numbers);
	table_free(&narrow.table);
}

static void thin(struct page_rows *page, struct strings *values)
{
	static const enum page_label spare[] = { LABEL_THREAD, LABEL_CPU, LABEL_PID };

	join_rows(page);
	for (size_t i = 0; i < ARRAY_SIZE(spare) && page->rows.end > ROWS_WANTED; i++) {
		if (values[spare[i]].end > 2) {
			give_up_label(page, spare[i], &values[spare[i]]);
			join_rows(page);
		}
	}
	/* An hourly day that does not begin on the hour has one more. */
	while (page->rows.end > ROWS_WANTED && page->bars.end - 1 > BARS_LEAST + 1) {
		widen_bars(page);
		join_rows(page);
	}
}

void page_rows_init(struct page_rows *page, const struct flame_side *side, struct strings *values)
{
	const struct slots *slots = &side->profile->slots;

	page->note = NULL;
	TABLE_INIT(&page->rows, ROW_KEY_SIZE);
	TABLE_INIT(&page->origins, sizeof(struct page_origin));
	TABLE_INIT(&page->bars, 0);
	add_rows(page, side, values);
	for (uint32_t i = 1; i < slots->end; i++)
		table_append(&page->bars.table, &slots->at[i]);
	if (page->bars.end > 1)
		thin(page, values);
}

void page_rows_free(struct page_rows *page)
{
	table_free(&page->rows.table);
	table_free(&page->origins.table);
	table_free(&page->bars.table);
	free(page->note);
}
