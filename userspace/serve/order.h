/* SPDX-License-Identifier: GPL-2.0-only */
/* The messages between the front and the broker. Each has a fixed size. */
#ifndef KPROF_ORDER_H
#define KPROF_ORDER_H

#include "util/util.h"

#define ORDER_SECONDS_MAX 300
#define ORDER_HZ_MAX 10000
#define ORDER_FILTER_SIZE 256

enum order_kind {
	ORDER_READY, /* the front has started */
	ORDER_PROFILE,
	ORDER_METRICS,
	ORDER_CANCEL,
};

enum order_label {
	ORDER_COMM,
	ORDER_CONTEXT,
	ORDER_CGROUP,
	ORDER_CPU,
	ORDER_PID,
	ORDER_TID,
	ORDER_WAKER,
	ORDER_LABELS
};

#define ORDER_FILTERS 5
extern const char *const order_filters[ORDER_FILTERS]; /* options of the module */

/* The last has no name. */
extern const struct served_event {
	const char *name;
	bool takes_hz;
} served_events[];

struct order {
	uint64_t id; /* for the answer, and to cancel it by */
	uint32_t kind;
	uint32_t event; /* in served_events */
	uint32_t seconds, hz;
	uint32_t labels; /* a bit for each that is kept */
	char filters[ORDER_FILTERS][ORDER_FILTER_SIZE];
};

/* Whether a profile is within the limits. The broker trusts the front with none of them. */
bool order_is_sound(const struct order *order);

enum outcome {
	OUTCOME_DONE,
	OUTCOME_FAILED,
	OUTCOME_BAD_ORDER,
	OUTCOME_BUSY,
};

struct answer {
	uint64_t id;
	uint64_t outcome;
};

/* @body is a file with the result, or else with the reason. Neither of these waits. */
void answer_send(int socket, const struct answer *answer, int body);
int answer_receive(int socket, struct answer *answer); /* the body, or -1 */

#endif
