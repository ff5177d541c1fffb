/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The front's connections. Each carries one request and has a deadline: libmicrohttpd's own timeout
 * is for silence, and a byte now and then would put that off for hours.
 */
#ifndef KPROF_CLIENTS_H
#define KPROF_CLIENTS_H

#include "serve/order.h"

#define CLIENTS_MAX 128

enum client_state {
	CLIENT_NONE,
	CLIENT_STRANGER, /* has shown no token */
	CLIENT_WAITING, /* for the broker, while its connection is suspended */
	CLIENT_ANSWERED,
	CLIENT_CUT_OFF, /* until libmicrohttpd notices */
};

struct client {
	enum client_state state;
	struct MHD_Connection *connection;
	int fd;
	uint64_t id; /* counts up */
	uint64_t deadline; /* as now_ns() */
	enum order_kind kind;
	enum outcome outcome;
	int body; /* the broker's, or -1 */
};

struct clients {
	struct client at[CLIENTS_MAX];
	uint64_t last_id, cut_off;
};

/* Where there are too many strangers, the oldest makes way. */
struct client *clients_add(struct clients *clients, struct MHD_Connection *connection, int fd);
void client_remove(struct client *client);

/* Gives it @seconds, and the usual time for a transfer besides. */
void client_enter(struct client *client, enum client_state state, uint32_t seconds);

void clients_cut_off(struct clients *clients, struct client *client);

/* Whether it still has to be cut off at its deadline. */
static inline bool client_is_live(const struct client *client)
{
	return client->state != CLIENT_NONE && client->state != CLIENT_CUT_OFF;
}

#endif
