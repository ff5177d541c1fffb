/* SPDX-License-Identifier: GPL-2.0-only */
/* From a URL to an order. */
#ifndef KPROF_QUERY_H
#define KPROF_QUERY_H

#include "serve/order.h"

struct query {
	struct order order;
	char *problem; /* the first, with its remedy; the caller frees it */
};

/* Returns whether @path is served. */
bool query_init(struct query *query, const char *path, uint32_t hz);

/* Of a parameter that is repeated, the last value holds. */
void query_add(struct query *query, const char *name, const char *value);

/* Whether @path asks for the list of paths; and that list, which the caller frees. */
bool query_is_for_index(const char *path);
char *query_index(void);

#endif
