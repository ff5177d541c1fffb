// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "reply.h"

static __printf(2, 0) char *add_line(struct kprof_reply *reply, const char *format, va_list args)
{
	size_t used = min(strlen(reply->text), sizeof(reply->text) - 2);
	char *line = reply->text + used, *at;

	vsnprintf(line, sizeof(reply->text) - used - 1, format, args);
	/* Refusals quote the user's words, and end up on terminals. */
	for (at = line; *at; at++)
		if (!isascii(*at) || !isprint(*at))
			*at = '?';
	at[0] = '\n';
	at[1] = '\0';
	return line;
}

void kprof_reply_add(struct kprof_reply *reply, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add_line(reply, format, args);
	va_end(args);
}

/* With no @reply, only logs. */
void kprof_reply_refusal(struct kprof_reply *reply, const char *format, ...)
{
	va_list args;
	struct va_format message = { format, &args };

	va_start(args, format);
	if (reply)
		pr_warn("%s", add_line(reply, format, args));
	else
		pr_warn("%pV\n", &message);
	va_end(args);
}
