// SPDX-License-Identifier: GPL-2.0-only
/* Changes recordings chunk by chunk and mends the checksums, so that findings are real files. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "fuzz.h"
#include "profile/profile.h"

#define HEADER_SIZE sizeof(struct kprof_chunk_header)
#define VARINT_MAX 10

/* The length of the whole chunk or recording's header at @data, or 0. */
static size_t piece_size(const uint8_t *data, size_t left)
{
	struct kprof_chunk_header header;

	if (left < HEADER_SIZE)
		return 0;
	if (!memcmp(data, KPROF_MAGIC, KPROF_MAGIC_SIZE))
		return HEADER_SIZE;
	memcpy(&header, data, HEADER_SIZE);
	return le32toh(header.size) <= left - HEADER_SIZE ? HEADER_SIZE + le32toh(header.size) : 0;
}

/* The offset of a chunk with a payload, or 0. */
static size_t pick_chunk(const uint8_t *data, size_t size)
{
	size_t picked = 0, seen = 0, piece;

	for (size_t at = 0; (piece = piece_size(data + at, size - at)); at += piece)
		if (piece > HEADER_SIZE && random() % ++seen == 0)
			picked = at;
	return picked;
}

static void seal(uint8_t *chunk, uint32_t size)
{
	struct kprof_chunk_header header;

	memcpy(&header, chunk, HEADER_SIZE);
	header.size = htole32(size);
	header.crc = crc32(0, (void *)&header, offsetof(struct kprof_chunk_header, crc));
	header.crc = htole32(crc32(header.crc, chunk + HEADER_SIZE, size));
	memcpy(chunk, &header, HEADER_SIZE);
}

/* Changes to single bytes seldom make a large number without shifting the fields behind it. */
static size_t replace_number(uint8_t *payload, size_t size)
{
	uint64_t value = random() % 2 ? random() % 8 : (2ULL << random() % 64) - random() % 2;
	size_t first = random() % size, end = first + 1, length = 0;
	uint8_t bytes[VARINT_MAX];

	while (first && payload[first - 1] & 0x80)
		first--;
	while (end < size && payload[end - 1] & 0x80)
		end++;
	for (; value >= 0x80; value >>= 7)
		bytes[length++] = value | 0x80;
	bytes[length++] = value;
	memmove(payload + first + length, payload + end, size - end);
	memcpy(payload + first, bytes, length);
	return first + length + size - end;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	size_t at, payload, tail;
	uint8_t *parked;

	srandom(seed);
	at = pick_chunk(data, size);
	if (!at || size + VARINT_MAX > room || random() % 8 == 0)
		return LLVMFuzzerMutate(data, size, room);
	payload = piece_size(data + at, size - at) - HEADER_SIZE;
	tail = size - at - HEADER_SIZE - payload;
	parked = memmove(data + room - tail, data + size - tail, tail);
	if (random() % 2)
		payload = replace_number(data + at + HEADER_SIZE, payload);
	else
		payload = LLVMFuzzerMutate(data + at + HEADER_SIZE, payload, payload + room - size);
	if (random() % 32 == 0)
		data[at] = random() % (CHUNK_TYPES + 1);
	seal(data + at, payload);
	memmove(data + at + HEADER_SIZE + payload, parked, tail);
	return at + HEADER_SIZE + payload + tail;
}

/* Joins two whole files, which makes a merge, or the first chunks of one to the last of another. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
				 size_t second_size, uint8_t *out, size_t room, unsigned int seed)
{
	size_t skipped = 0;

	srandom(seed);
	if (random() % 2) {
		first_size = pick_chunk(first, first_size);
		skipped = pick_chunk(second, second_size);
	}
	if (first_size + second_size - skipped > room)
		return 0;
	memcpy(mempcpy(out, first, first_size), second + skipped, second_size - skipped);
	return first_size + second_size - skipped;
}
