/* SPDX-License-Identifier: GPL-2.0-only */
/* What the front needs of libmicrohttpd, which is opened when it is wanted. */
#ifndef KPROF_HTTP_H
#define KPROF_HTTP_H

#include <microhttpd.h>

#include "serve/secret.h"
#include "util/library.h"

#define MHD(function, ...) LIBRARY_FUNCTION(http_library, MHD_##function)(__VA_ARGS__)

#define HTTP_TEXT "text/plain; charset=utf-8"

extern void *http_library;

/* Ends the program if the library is not installed. */
void http_open_library(void);

/* Takes the token as a bearer's, or from Basic authentication, which is all that pprof can send. */
bool http_has_token(struct MHD_Connection *connection, const struct token *token);

bool http_has_body(struct MHD_Connection *connection);

/* These take @body over, and close the connection after it. */
enum MHD_Result http_send_file(struct MHD_Connection *connection, unsigned int status,
			       const char *type, int body);
enum MHD_Result http_send_line(struct MHD_Connection *connection, unsigned int status, char *body);

#endif
