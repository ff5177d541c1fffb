// SPDX-License-Identifier: GPL-2.0-only
/* One thread serves all clients. It never waits for one, nor for the broker's answer. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "live/waiter.h"
#include "serve/clients.h"
#include "serve/http.h"
#include "serve/metrics.h"
#include "serve/query.h"
#include "serve/serve.h"

#define REQUEST_BYTES_MAX (16 << 10)
#define TLS_VERSIONS "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"
#define STATUS_END 600

struct front {
	const struct service *service;
	struct token token;
	struct MHD_Daemon *daemon;
	int broker;
	struct clients clients;
	uint64_t responses[STATUS_END];
};

static void send_order(struct front *front, const struct order *order)
{
	if (send(front->broker, order, sizeof(*order), 0) < 0)
		exit(EXIT_FAILURE);
}

static enum MHD_Result reply(struct front *front, struct client *client, unsigned int status,
			     char *text)
{
	front->responses[status]++;
	return http_send_line(client->connection, status, text);
}

static enum MHD_Result take_parameter(void *query, enum MHD_ValueKind kind __always_unused,
				      const char *name, const char *value)
{
	query_add(query, name, value ?: "");
	return MHD_YES;
}

static enum MHD_Result take_request(struct front *front, struct client *client, const char *method,
				    const char *path)
{
	struct query query;

	if (!http_has_token(client->connection, &front->token))
		return reply(
			front, client, MHD_HTTP_UNAUTHORIZED,
			xstrdup("this needs the server's token; send 'Authorization: Bearer TOKEN', or put kprof:TOKEN@ before the host"));
	if (strcmp(method, MHD_HTTP_METHOD_GET))
		return reply(front, client, MHD_HTTP_METHOD_NOT_ALLOWED, xstrdup("use GET"));
	if (http_has_body(client->connection))
		return reply(front, client, MHD_HTTP_BAD_REQUEST, xstrdup("send no body"));
	if (!query_init(&query, path, front->service->hz))
		return reply(front, client,
			     query_is_for_index(path) ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND,
			     query_index());
	MHD(get_connection_values, client->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
	    &query);
	if (query.problem)
		return reply(front, client, MHD_HTTP_BAD_REQUEST, query.problem);
	query.order.id = client->id;
	send_order(front, &query.order);
	client->kind = query.order.kind;
	client_enter(client, CLIENT_WAITING, query.order.seconds);
	MHD(suspend_connection, client->connection);
	return MHD_YES;
}

static void append_metrics(const struct front *front, int body)
{
	FILE *out = fdopen(dup(body), "a");

	if (!out)
		err(EXIT_FAILURE, "cannot write metrics");
	metric_heading(out, "kprof_http_responses_total", "Responses, by HTTP status.");
	for (int status = 0; status < STATUS_END; status++)
		if (front->responses[status])
			fprintf(out, "kprof_http_responses_total{code=\"%d\"} %" PRIu64 "\n",
				status, front->responses[status]);
	metric_heading(out, "kprof_http_cut_off_total",
		       "Clients that were too slow, or left before their answer.");
	fprintf(out, "kprof_http_cut_off_total %" PRIu64 "\n", front->clients.cut_off);
	fclose(out);
}

static enum MHD_Result pass_answer_on(struct front *front, struct client *client)
{
	static const unsigned int statuses[] = {
		[OUTCOME_DONE] = MHD_HTTP_OK,
		[OUTCOME_FAILED] = MHD_HTTP_INTERNAL_SERVER_ERROR,
		[OUTCOME_BAD_ORDER] = MHD_HTTP_BAD_REQUEST,
		[OUTCOME_BUSY] = MHD_HTTP_TOO_MANY_REQUESTS,
	};
	const char *type = client->outcome ? HTTP_TEXT : "application/octet-stream";
	int body = client->body;

	if (client->kind == ORDER_METRICS && client->outcome == OUTCOME_DONE) {
		append_metrics(front, body);
		type = "text/plain; version=0.0.4; charset=utf-8";
	}
	client->body = -1;
	front->responses[statuses[client->outcome]]++;
	return http_send_file(client->connection, statuses[client->outcome], type, body);
}

/* Called once the headers are in, and again when a suspended connection is resumed. */
static enum MHD_Result on_request(void *front, struct MHD_Connection *connection, const char *path,
				  const char *method, const char *version __always_unused,
				  const char *data __always_unused, size_t *size __always_unused,
				  void **state __always_unused)
{
	struct client *client = MHD(get_connection_info, connection,
				    MHD_CONNECTION_INFO_SOCKET_CONTEXT)
					->socket_context;

	if (client->state == CLIENT_STRANGER)
		return take_request(front, client, method, path);
	return client->body >= 0 ? pass_answer_on(front, client) : MHD_NO;
}

static void on_connection(void *clients, struct MHD_Connection *connection, void **client,
			  enum MHD_ConnectionNotificationCode code)
{
	if (code == MHD_CONNECTION_NOTIFY_CLOSED)
		client_remove(*client);
	else
		*client = clients_add(clients, connection,
				      MHD(get_connection_info, connection,
					  MHD_CONNECTION_INFO_CONNECTION_FD)
					      ->connect_fd);
}

static void take_answer(struct front *front)
{
	struct answer answer;
	int body = answer_receive(front->broker, &answer);

	if (body < 0)
		return;
	for (int i = 0; i < CLIENTS_MAX; i++) {
		struct client *client = &front->clients.at[i];

		if (client->state != CLIENT_WAITING || client->id != answer.id)
			continue;
		client->outcome = answer.outcome;
		client->body = body;
		client_enter(client, CLIENT_ANSWERED, 0);
		MHD(resume_connection, client->connection);
		return;
	}
	close(body);
}

static void cut_off(struct front *front, struct client *client)
{
	if (client->state == CLIENT_WAITING) {
		send_order(front, &(struct order){ .id = client->id, .kind = ORDER_CANCEL });
		MHD(resume_connection, client->connection);
	}
	clients_cut_off(&front->clients, client);
}

/* For poll(). */
static int time_to_sleep(const struct front *front)
{
	uint64_t now = now_ns();
	MHD_UNSIGNED_LONG_LONG least;

	if (MHD(get_timeout, front->daemon, &least) == MHD_NO)
		least = ULLONG_MAX;
	for (int i = 0; i < CLIENTS_MAX; i++) {
		const struct client *client = &front->clients.at[i];

		if (client_is_live(client))
			least = MIN(least, (MAX(client->deadline, now) - now) / NSEC_PER_MSEC + 1);
	}
	return least > INT_MAX ? -1 : (int)least;
}

static void serve_once(struct front *front)
{
	struct pollfd polled[CLIENTS_MAX + 2], *broker = &polled[CLIENTS_MAX];
	const union MHD_DaemonInfo *daemon = MHD(get_daemon_info, front->daemon,
						 MHD_DAEMON_INFO_EPOLL_FD);

	/* libmicrohttpd does not notice when a suspended client leaves. */
	for (int i = 0; i < CLIENTS_MAX; i++) {
		const struct client *client = &front->clients.at[i];

		polled[i] = (struct pollfd){ .fd = client->state == CLIENT_WAITING ? client->fd :
										     -1,
					     .events = POLLRDHUP };
	}
	broker[0] = (struct pollfd){ .fd = front->broker, .events = POLLIN };
	broker[1] = (struct pollfd){ .fd = daemon->epoll_fd, .events = POLLIN };
	if (poll(polled, ARRAY_SIZE(polled), time_to_sleep(front)) < 0 && errno != EINTR)
		exit(EXIT_FAILURE);
	if (broker->revents & ~POLLIN)
		exit(EXIT_SUCCESS);
	for (int i = 0; i < CLIENTS_MAX; i++) {
		struct client *client = &front->clients.at[i];

		if (client_is_live(client) && (polled[i].revents || now_ns() >= client->deadline))
			cut_off(front, client);
	}
	if (broker->revents)
		take_answer(front);
	MHD(run, front->daemon);
}

static void start_daemon(struct front *front, int listener, char *certificate, char *key)
{
	struct MHD_OptionItem tls[] = {
		{ key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, key },
		{ MHD_OPTION_HTTPS_MEM_CERT, 0, certificate },
		{ MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_VERSIONS },
		{ MHD_OPTION_END, 0, NULL },
	};
	unsigned int flags = MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG;

	front->daemon = MHD(start_daemon, flags | (key ? MHD_USE_TLS : 0), 0, NULL, NULL,
			    on_request, front, MHD_OPTION_LISTEN_SOCKET, listener,
			    MHD_OPTION_NOTIFY_CONNECTION, on_connection, &front->clients,
			    MHD_OPTION_CONNECTION_LIMIT, CLIENTS_MAX,
			    MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_BYTES_MAX,
			    MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
	if (!front->daemon)
		errx(EXIT_FAILURE, "cannot start the server%s",
		     key ? "; give a certificate and its key as PEM, without a passphrase" : "");
}

/* Strangers must not be able to fill the log, nor this process to read root's terminal. */
static void close_streams(void)
{
	int null = open("/dev/null", O_RDWR);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (dup2(null, fd) < 0)
			err(EXIT_FAILURE, "/dev/null");
	close(null);
}

void front_run(const struct service *service, int listener, int broker)
{
	struct front front = { .service = service, .broker = broker };
	char *certificate = NULL, *key = NULL;

	http_open_library();
	if (service->key_path) {
		certificate = credential_read(service->certificate_path, false);
		key = credential_read(service->key_path, true);
	}
	token_load(&front.token, service->token_path);
	privilege_drop_all(service->uid, service->gid);
	signal(SIGPIPE, SIG_IGN);
	/* A service manager signals all processes. The broker ends this one, and expects to. */
	signal(SIGTERM, SIG_IGN);
	start_daemon(&front, listener, certificate, key);
	close_streams();
	send_order(&front, &(struct order){ .kind = ORDER_READY });
	for (;;)
		serve_once(&front);
}
