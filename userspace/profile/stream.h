/* SPDX-License-Identifier: GPL-2.0-only */
/* The bytes of a file or pipe, gunzipped if need be. */
#ifndef KPROF_STREAM_H
#define KPROF_STREAM_H

#include <stdint.h>

/* @fd stays the caller's. @name is for messages. */
struct stream *stream_new(int fd, const char *name);
void stream_free(struct stream *stream);

/* Returns the bytes read, which are fewer only at the end, or -1 after a message. */
int stream_read(struct stream *stream, void *buffer, unsigned int size);

/* How many bytes stream_read() has given. */
uint64_t stream_position(const struct stream *stream);

#endif
