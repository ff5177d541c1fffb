/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file that only its owner can read, and that takes the place of another once it is whole.
 * Under sudo the owner is the user who ran that. One can be open at a time.
 */
#ifndef KPROF_FILE_H
#define KPROF_FILE_H

#include <stdio.h>

/* "-" is standard output. NULL after a message. */
FILE *output_open(const char *path);

/* Keeps the file only if @error is 0 and all writes went well, and returns 0 then. */
int output_close(FILE *out, const char *path, int error);

#endif
