/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The processes of kprof serve:
 *
 *   client <-HTTP-> front <-orders-> broker -> a job for each profile
 *
 * The front faces the network, and has no privileges. The broker and its jobs may use the module.
 * All that they take from the front is a struct order.
 */
#ifndef KPROF_SERVE_H
#define KPROF_SERVE_H

#include <netinet/in.h>
#include <sys/types.h>

#include "util/util.h"

union address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

struct service {
	union address address;
	const char *token_path;
	const char *certificate_path, *key_path; /* NULL without TLS */
	uid_t uid; /* of the front */
	gid_t gid;
	uint32_t hz, metrics_hz;
};

/* broker.c: serves until a signal comes, and returns the exit status. */
int broker_run(struct service *service);

/* front.c: takes clients from @listener until the other end of @broker is closed. */
_Noreturn void front_run(const struct service *service, int listener, int broker);

/* address.c: HOST:PORT, or either alone. Returns whether @text is one. */
bool address_parse(union address *address, const char *text);
bool address_is_loopback(const union address *address);
char *address_text(const union address *address); /* the caller frees it */

/* Returns a socket, and fills in the port if that was 0. Ends the program if it cannot. */
int address_listen(union address *address);

/* privilege.c: both are for good, and end the program if they fail. */
void privilege_drop_all(uid_t uid, gid_t gid);
void privilege_keep_profiling(void);

#endif
