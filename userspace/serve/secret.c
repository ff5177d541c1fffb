// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#undef basename /* for the one in string.h, which leaves its argument alone */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "serve/secret.h"
#include "util/path.h"
#include "util/user.h"

#define CREDENTIAL_SIZE_MAX (1 << 20)
#define TOKEN_LENGTH_MIN 16
#define NEW_TOKEN_BYTES 32

/* Its group may read it, so that a scraper on this machine needs no copy. */
static void check_secrecy(const char *path, const struct stat *file)
{
	if (file->st_uid && file->st_uid != sudo_uid())
		errx(EXIT_FAILURE, "%s belongs to user %u; if you trust it, run 'chown root' on it",
		     path, file->st_uid);
	if (file->st_mode & 0026)
		errx(EXIT_FAILURE, "other users can read or change %s; run 'chmod 600' on it",
		     path);
}

char *credential_read(const char *path, bool is_secret)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
	struct stat file;
	char *text;

	if (fd < 0 || fstat(fd, &file))
		err(EXIT_FAILURE, "cannot read %s", path);
	if (!S_ISREG(file.st_mode) || file.st_size > CREDENTIAL_SIZE_MAX)
		errx(EXIT_FAILURE, "%s is not a plain file of at most 1 MB; check the name", path);
	if (is_secret)
		check_secrecy(path, &file);
	text = xcalloc(file.st_size + 1, 1);
	if (read(fd, text, file.st_size) < 0)
		err(EXIT_FAILURE, "cannot read %s", path);
	close(fd);
	return text;
}

/* Opens the directory that is to hold @path, and makes it if need be. */
static int make_parent(const char *path)
{
	char *copy = xstrdup(path), *name = dirname(copy);
	int above = open_parent(name), parent;

	if (above < 0)
		exit(EXIT_FAILURE);
	mkdirat(above, basename(name), 0755);
	close(above);
	free(copy);
	parent = open_parent(path);
	if (parent < 0)
		exit(EXIT_FAILURE);
	return parent;
}

static void make_token(const char *path)
{
	char text[2 * NEW_TOKEN_BYTES + 1];
	uint8_t bytes[NEW_TOKEN_BYTES];
	int parent = make_parent(path), fd;

	if (getentropy(bytes, sizeof(bytes)))
		err(EXIT_FAILURE, "cannot make a token");
	for (size_t i = 0; i < sizeof(bytes); i++)
		sprintf(text + 2 * i, "%02x", bytes[i]);
	fd = openat(parent, basename(path), O_WRONLY | O_CREAT | O_EXCL, 0600);
	if (fd < 0)
		errx(EXIT_FAILURE, "cannot create %s: %m; name another with --token-file", path);
	if (dprintf(fd, "%s\n", text) < 0 || fsync(fd) || close(fd)) {
		warn("cannot write %s", path);
		unlinkat(parent, basename(path), 0);
		exit(EXIT_FAILURE);
	}
	close(parent);
	warnx("made a token in %s", path);
}

static bool is_fit(const char *text)
{
	size_t length = 0;

	while (isgraph((unsigned char)text[length]))
		length++;
	return !text[length] && length >= TOKEN_LENGTH_MIN && length <= TOKEN_LENGTH_MAX;
}

static void set_token(struct token *token, const char *text)
{
	*token = (struct token){};
	memcpy(token->text, text, strnlen(text, sizeof(token->text)));
}

void token_load(struct token *token, const char *path)
{
	char *file, *text;

	if (access(path, F_OK) && errno == ENOENT)
		make_token(path);
	file = credential_read(path, true);
	text = trim(file);
	if (!is_fit(text))
		errx(EXIT_FAILURE,
		     "%s must hold one word of %d to %d characters; remove it to have a token made",
		     path, TOKEN_LENGTH_MIN, TOKEN_LENGTH_MAX);
	set_token(token, text);
	free(file);
}

bool token_matches(const struct token *token, const char *offer)
{
	volatile char difference = 0;
	struct token offered;

	set_token(&offered, offer);
	for (size_t i = 0; i < sizeof(token->text); i++)
		difference |= token->text[i] ^ offered.text[i];
	return !difference;
}
