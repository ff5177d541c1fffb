// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>

#include "serve/serve.h"

#define DEFAULT_PORT "6161"
#define LOOPBACK "127.0.0.1"

/* A client whose machine is gone sends no FIN. These notice that in 20 seconds. */
#define PROBE_SECONDS 5
#define PROBES 3

static bool is_number(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

static bool set_address(union address *address, const char *host, const char *port)
{
	unsigned long number = strtoul(port, NULL, 10);

	if (!is_number(port) || number > UINT16_MAX)
		return false;
	*address = (union address){ .v6 = { .sin6_family = AF_INET6, .sin6_port = htons(number) } };
	if (inet_pton(AF_INET6, host, &address->v6.sin6_addr))
		return true;
	address->v4.sin_family = AF_INET;
	if (!strcasecmp(host, "localhost"))
		host = LOOPBACK;
	return inet_pton(AF_INET, *host ? host : "0.0.0.0", &address->v4.sin_addr);
}

bool address_parse(union address *address, const char *text)
{
	char *copy = xstrdup(text), *host = trim(copy), *colon = strrchr(host, ':');
	const char *port = DEFAULT_PORT;
	bool is_address;

	if (!*host || is_number(host)) {
		is_address = set_address(address, LOOPBACK, *host ? host : port);
	} else {
		if (colon && (colon == strchr(host, ':') || colon[-1] == ']')) {
			*colon = '\0';
			port = colon + 1;
		}
		if (*host == '[' && has_suffix(host, "]"))
			*strrchr(++host, ']') = '\0';
		is_address = set_address(address, host, port);
	}
	free(copy);
	return is_address;
}

bool address_is_loopback(const union address *address)
{
	if (address->any.sa_family == AF_INET6)
		return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
	return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

char *address_text(const union address *address)
{
	char host[INET6_ADDRSTRLEN];

	if (address->any.sa_family == AF_INET6)
		return xasprintf("[%s]:%u",
				 inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof(host)),
				 ntohs(address->v6.sin6_port));
	return xasprintf("%s:%u", inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof(host)),
			 ntohs(address->v4.sin_port));
}

static int set_option(int fd, int level, int option, int value)
{
	return setsockopt(fd, level, option, &value, sizeof(value));
}

int address_listen(union address *address)
{
	int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK, 0);
	socklen_t size = sizeof(*address);

	if (fd < 0 || set_option(fd, SOL_SOCKET, SO_REUSEADDR, true) ||
	    set_option(fd, SOL_SOCKET, SO_KEEPALIVE, true) ||
	    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, PROBE_SECONDS) ||
	    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS) ||
	    set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, PROBES) || bind(fd, &address->any, size) ||
	    listen(fd, SOMAXCONN) || getsockname(fd, &address->any, &size))
		errx(EXIT_FAILURE, "cannot listen on %s: %m; choose another address with --listen",
		     address_text(address));
	return fd;
}
