// SPDX-License-Identifier: GPL-2.0-only
/* gzread() would do, but it cannot say how much it has taken from a pipe, so it misses bombs. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "profile/stream.h"
#include "util/util.h"

#define GZIP_FIRST_BYTE 0x1f

/* Real recordings shrink by less than half. */
#define GZIP_RATIO_MAX 100
#define GZIP_RATIO_FROM (1 << 20)

struct stream {
	int fd;
	const char *name;
	bool is_gzip;
	uint64_t taken, given;
	z_stream zlib; /* its next_in and next_out serve plain files too */
	uint8_t input[64 << 10];
};

struct stream *stream_new(int fd, const char *name)
{
	struct stream *stream = xcalloc(1, sizeof(*stream));

	stream->fd = fd;
	stream->name = name;
	if (inflateInit2(&stream->zlib, GZIP_WINDOW_BITS) != Z_OK)
		errx(EXIT_FAILURE, "out of memory");
	return stream;
}

void stream_free(struct stream *stream)
{
	inflateEnd(&stream->zlib);
	free(stream);
}

uint64_t stream_position(const struct stream *stream)
{
	return stream->given;
}

static int refill(struct stream *stream)
{
	ssize_t got = TEMP_FAILURE_RETRY(read(stream->fd, stream->input, sizeof(stream->input)));

	if (got < 0)
		return fail("%s: %m", stream->name);
	if (got && !stream->taken)
		stream->is_gzip = *stream->input == GZIP_FIRST_BYTE;
	stream->taken += got;
	stream->zlib.next_in = stream->input;
	stream->zlib.avail_in = got;
	return 0;
}

static void copy_some(z_stream *zlib)
{
	unsigned int size = zlib->avail_in < zlib->avail_out ? zlib->avail_in : zlib->avail_out;

	zlib->next_out = mempcpy(zlib->next_out, zlib->next_in, size);
	zlib->next_in += size;
	zlib->avail_in -= size;
	zlib->avail_out -= size;
}

static int inflate_some(struct stream *stream)
{
	int status = inflate(&stream->zlib, Z_NO_FLUSH);

	/* Another member may follow. Z_BUF_ERROR only says that the input ran out. */
	if (status == Z_STREAM_END)
		inflateReset(&stream->zlib);
	else if (status != Z_OK && status != Z_BUF_ERROR)
		return fail("%s: damaged gzip data: %s", stream->name,
			    stream->zlib.msg ?: zError(status));
	return 0;
}

int stream_read(struct stream *stream, void *buffer, unsigned int size)
{
	z_stream *zlib = &stream->zlib;
	bool at_end = false;

	zlib->next_out = buffer;
	zlib->avail_out = size;
	while (zlib->avail_out && !at_end) {
		if (!zlib->avail_in && refill(stream))
			return -1;
		at_end = !zlib->avail_in;
		if (!stream->is_gzip)
			copy_some(zlib);
		else if (inflate_some(stream))
			return -1;
	}
	size -= zlib->avail_out;
	stream->given += size;
	if (stream->given > GZIP_RATIO_FROM && stream->given / GZIP_RATIO_MAX > stream->taken)
		return fail("%s: expands more than %d times; if you trust it, gunzip it first",
			    stream->name, GZIP_RATIO_MAX);
	return size;
}
