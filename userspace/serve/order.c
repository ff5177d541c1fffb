// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/socket.h>

#include "serve/order.h"

const char *const order_filters[ORDER_FILTERS] = { "pid", "tid", "comm", "cgroup", "cpus" };

/* Not calls: a token should not be enough to put probes on any function. */
const struct served_event served_events[] = {
	{ "cpu", true },
	{ "tick", false },
	{ "wall", true },
	{ "offcpu", false },
	{ "runq", false },
	{ "lock", false },
	{ "irqoff", true },
	{ "alloc", false },
	{ "inuse", false },
	{ "cycles", true },
	{ "instructions", true },
	{ "cache-misses", true },
	{ "branch-misses", true },
	{ "page-faults", true },
	{ "context-switches", true },
	{},
};

bool order_is_sound(const struct order *order)
{
	for (int i = 0; i < ORDER_FILTERS; i++)
		if (!memchr(order->filters[i], '\0', ORDER_FILTER_SIZE))
			return false;
	return order->event < ARRAY_SIZE(served_events) - 1 && order->seconds &&
	       order->seconds <= ORDER_SECONDS_MAX && order->hz && order->hz <= ORDER_HZ_MAX;
}

struct envelope {
	struct msghdr message;
	struct iovec data;

	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr *wrap(struct envelope *envelope, const struct answer *answer)
{
	*envelope = (struct envelope){
		.message = { .msg_iov = &envelope->data,
			     .msg_iovlen = 1,
			     .msg_control = envelope->control,
			     .msg_controllen = sizeof(envelope->control) },
		.data = { (void *)answer, sizeof(*answer) },
	};
	return &envelope->message;
}

/* If it is lost, the client's time runs out. */
void answer_send(int socket, const struct answer *answer, int body)
{
	struct envelope envelope;
	struct msghdr *message = wrap(&envelope, answer);
	struct cmsghdr *rights = CMSG_FIRSTHDR(message);

	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	rights->cmsg_len = CMSG_LEN(sizeof(body));
	memcpy(CMSG_DATA(rights), &body, sizeof(body));
	sendmsg(socket, message, MSG_DONTWAIT | MSG_NOSIGNAL);
}

int answer_receive(int socket, struct answer *answer)
{
	struct envelope envelope;
	struct msghdr *message = wrap(&envelope, answer);
	int body = -1;

	if (recvmsg(socket, message, MSG_DONTWAIT) > 0 && CMSG_FIRSTHDR(message))
		memcpy(&body, CMSG_DATA(CMSG_FIRSTHDR(message)), sizeof(body));
	return body;
}
