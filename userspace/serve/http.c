// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "serve/http.h"

#define BEARER "Bearer "

void *http_library;

void http_open_library(void)
{
	http_library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
	if (!http_library)
		errx(EXIT_FAILURE, "%s; install libmicrohttpd, which is libmicrohttpd12 on Debian",
		     dlerror());
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
	return MHD(lookup_connection_value, connection, MHD_HEADER_KIND, name) ?: "";
}

bool http_has_token(struct MHD_Connection *connection, const struct token *token)
{
	char *offer = xstrdup(header(connection, MHD_HTTP_HEADER_AUTHORIZATION));
	char *user, *password = NULL;
	bool matches;

	if (!strncasecmp(offer, BEARER, strlen(BEARER))) {
		matches = token_matches(token, trim(offer + strlen(BEARER)));
	} else {
		user = MHD(basic_auth_get_username_password, connection, &password);
		matches = user && token_matches(token, password && *password ? password : user);
		MHD(free, user);
		MHD(free, password);
	}
	free(offer);
	return matches;
}

bool http_has_body(struct MHD_Connection *connection)
{
	return *header(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING) ||
	       strtoull(header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH), NULL, 10);
}

static enum MHD_Result send_response(struct MHD_Connection *connection, unsigned int status,
				     const char *type, struct MHD_Response *response)
{
	const struct {
		bool applies;
		const char *name, *value;
	} headers[] = {
		{ true, MHD_HTTP_HEADER_CONTENT_TYPE, type },
		{ true, MHD_HTTP_HEADER_CONNECTION, "close" },
		{ true, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store" },
		{ true, "X-Content-Type-Options", "nosniff" },
		/* Only with this does pprof show the reason to its user. */
		{ status != MHD_HTTP_OK, "X-Go-Pprof", "1" },
		{ status == MHD_HTTP_METHOD_NOT_ALLOWED, MHD_HTTP_HEADER_ALLOW, "GET" },
		{ status == MHD_HTTP_UNAUTHORIZED, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
		  "Basic realm=\"kprof\", Bearer realm=\"kprof\"" },
	};
	enum MHD_Result result;

	if (!response)
		errx(EXIT_FAILURE, "out of memory");
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		if (headers[i].applies)
			MHD(add_response_header, response, headers[i].name, headers[i].value);
	result = MHD(queue_response, connection, status, response);
	MHD(destroy_response, response);
	return result;
}

enum MHD_Result http_send_file(struct MHD_Connection *connection, unsigned int status,
			       const char *type, int body)
{
	return send_response(connection, status, type,
			     MHD(create_response_from_fd64, lseek(body, 0, SEEK_END), body));
}

enum MHD_Result http_send_line(struct MHD_Connection *connection, unsigned int status, char *body)
{
	append(&body, "\n");
	return send_response(connection, status, HTTP_TEXT,
			     MHD(create_response_from_buffer, strlen(body), body,
				 MHD_RESPMEM_MUST_FREE));
}
