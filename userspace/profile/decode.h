/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the payloads of a recording's chunks into a profile's records. */
#ifndef KPROF_DECODE_H
#define KPROF_DECODE_H

#include "profile/profile.h"

#define FACTS_MAX 1000

struct decoder *decoder_new(struct profile *profile);
void decoder_free(struct decoder *decoder);

/* Begins a recording, whose facts go to @facts. The first has nothing to share stacks with. */
void decoder_begin(struct decoder *decoder, struct profile *facts, bool is_first);

/* Returns NULL, or what is wrong with the chunk. One of an unknown type is passed over. */
const char *decode_chunk(struct decoder *decoder, uint32_t type, const uint8_t *payload,
			 uint32_t size);

#endif
