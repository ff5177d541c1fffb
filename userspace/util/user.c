// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/user.h"

static uint32_t sudo_id(const char *variable)
{
	const char *text = geteuid() ? NULL : secure_getenv(variable);
	unsigned long long id;
	char *end;

	if (!text || !isdigit((unsigned char)*text))
		return -1;
	id = strtoull(text, &end, 10);
	return *end || id > UINT32_MAX ? UINT32_MAX : id;
}

uid_t sudo_uid(void)
{
	return sudo_id("SUDO_UID");
}

gid_t sudo_gid(void)
{
	return sudo_id("SUDO_GID");
}
