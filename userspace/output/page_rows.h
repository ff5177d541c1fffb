/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile's rows as the page needs them: by node of the graph, by what menus offer, and by time. */
#ifndef KPROF_PAGE_ROWS_H
#define KPROF_PAGE_ROWS_H

#include "output/flame.h"

enum page_label {
	LABEL_TASK,
	LABEL_PID,
	LABEL_THREAD,
	LABEL_CPU,
	LABEL_CONTEXT,
	LABEL_CGROUP,
	LABEL_WAKER,
	PAGE_LABELS
};

/* What rows can be selected by. Many rows share one. */
struct page_origin {
	uint32_t values[PAGE_LABELS]; /* numbers in the label's set; 0 if it was given up */
};

struct page_row {
	uint32_t node, origin;
	uint32_t bar; /* of the time strip; 0 if there is none */
	uint64_t weight;
};

struct page_rows {
	TABLE(struct page_row) rows;
	TABLE(struct page_origin) origins;
	struct slots bars;
	char *note; /* what was given up to keep the page small, or NULL */
};

const char *page_label_title(enum page_label label);

/* Adds the names of the rows' origins to @values, which has a set for each label. */
void page_rows_init(struct page_rows *page, const struct flame_side *side, struct strings *values);
void page_rows_free(struct page_rows *page);

#endif
