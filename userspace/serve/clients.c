// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "live/waiter.h"
#include "serve/clients.h"

#define STRANGERS_MAX (CLIENTS_MAX / 2)
#define REQUEST_SECONDS 10
#define ANSWER_SECONDS 60

void client_enter(struct client *client, enum client_state state, uint32_t seconds)
{
	seconds += state == CLIENT_STRANGER ? REQUEST_SECONDS : ANSWER_SECONDS;
	client->state = state;
	client->deadline = now_ns() + seconds * NSEC_PER_SEC;
}

struct client *clients_add(struct clients *clients, struct MHD_Connection *connection, int fd)
{
	struct client *vacant = NULL, *oldest = NULL;
	int strangers = 0;

	for (struct client *each = clients->at; each < clients->at + CLIENTS_MAX; each++) {
		if (each->state == CLIENT_NONE)
			vacant = each;
		if (each->state != CLIENT_STRANGER)
			continue;
		if (!strangers++ || each->id < oldest->id)
			oldest = each;
	}
	if (strangers >= STRANGERS_MAX)
		clients_cut_off(clients, oldest);
	/* libmicrohttpd keeps to the limit. */
	if (!vacant)
		abort();
	*vacant = (struct client){
		.connection = connection, .fd = fd, .id = ++clients->last_id, .body = -1
	};
	client_enter(vacant, CLIENT_STRANGER, 0);
	return vacant;
}

void client_remove(struct client *client)
{
	if (client->body >= 0)
		close(client->body);
	client->state = CLIENT_NONE;
}

void clients_cut_off(struct clients *clients, struct client *client)
{
	shutdown(client->fd, SHUT_RDWR);
	client->state = CLIENT_CUT_OFF;
	clients->cut_off++;
}
