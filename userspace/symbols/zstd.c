// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "symbols/object.h"

#ifdef HAVE_ZSTD
#include <zstd.h>

/* The largest modules have under 1 GiB with their debug information. */
#define UNPACKED_MAX (2ULL << 30)

/* Real ones shrink about five times, though a small one may be mostly zeroes. */
#define RATIO_MAX 100
#define RATIO_FROM (32 << 20)

static bool unpack(FILE *packed, int fd, ZSTD_DStream *stream)
{
	char input[16 << 10], output[64 << 10];
	size_t size, pending = 1;
	uint64_t taken = 0, total = 0;

	while ((size = fread(input, 1, sizeof(input), packed))) {
		taken += size;
		/* zstd leaves a frame's last byte unread until all of its output is taken. */
		for (ZSTD_inBuffer in = { input, size, 0 }; in.pos < in.size;) {
			ZSTD_outBuffer out = { output, sizeof(output), 0 };

			pending = ZSTD_decompressStream(stream, &out, &in);
			total += out.pos;
			if (ZSTD_isError(pending) || total > UNPACKED_MAX ||
			    total > RATIO_FROM + RATIO_MAX * taken ||
			    write(fd, output, out.pos) != (ssize_t)out.pos)
				return false;
		}
	}
	return !pending;
}

int unpack_zstd(const char *path)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	int fd = memfd_create("unpacked", MFD_CLOEXEC);
	FILE *packed = fopen(path, "re");

	if (fd >= 0 && !(stream && packed && unpack(packed, fd, stream))) {
		close(fd);
		fd = -1;
	}
	if (packed)
		fclose(packed);
	ZSTD_freeDStream(stream);
	return fd;
}

#else

int unpack_zstd(const char *path __always_unused)
{
	return -1;
}

#endif
