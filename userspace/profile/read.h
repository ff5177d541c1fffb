/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads files of recordings into one profile:
 *
 *   load.c ---> stream.c ---> read.c ---> decode.c ---> merge.c
 *   paths       bytes         chunks      records       one profile
 */
#ifndef KPROF_READ_H
#define KPROF_READ_H

#include "profile/merge.h"

#define RECORDINGS_MAX 250000

struct reader {
	struct reading reading;
	struct profile *profile;
	struct decoder *decoder;
	uint8_t *payload;

	TABLE(struct recording) recordings;
	struct period passed_over; /* all that lay outside the period */
	struct strings member_names; /* of files in directories; recordings point to them */
	uint64_t unreadable; /* such files */

	/* Of the file and the recording in hand. */
	const char *name;
	struct stream *stream;
	struct profile *facts;
};

void reader_init(struct reader *reader);

/* Adds a file's recordings. @name must last until the end. Returns 0, or -1 after a message. */
int reader_read(struct reader *reader, int fd, const char *name);

/* Takes back the last recordings, so that the next will have this @number. */
void reader_forget_from(struct reader *reader, uint32_t number);

/* Merges what was read, and frees the rest. NULL if there was an @error, or after a message. */
struct profile *reader_finish(struct reader *reader, int error);

#endif
