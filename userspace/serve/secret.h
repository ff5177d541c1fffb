/* SPDX-License-Identifier: GPL-2.0-only */
/* The token, and the files of TLS. What reads a file ends the program if that is unfit. */
#ifndef KPROF_SECRET_H
#define KPROF_SECRET_H

#include "util/util.h"

#define TOKEN_LENGTH_MAX 1024

struct token {
	char text[TOKEN_LENGTH_MAX + 1]; /* zeroes follow it */
};

/* Makes the file first if it is missing. */
void token_load(struct token *token, const char *path);

/* The time that this takes does not depend on @token. */
bool token_matches(const struct token *token, const char *offer);

/* The text of a small file. Of a secret one, only if it is root's to give. The caller frees it. */
char *credential_read(const char *path, bool is_secret);

#endif
