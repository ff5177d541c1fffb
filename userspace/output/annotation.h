/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_ANNOTATION_H
#define KPROF_ANNOTATION_H

#include <stdio.h>

#include "symbols/debuginfo.h"

/*
 * Prints the source and instructions of each build of the functions with wanted[symbol] set, with
 * their weights. @source_directory may be NULL. Returns 0 if any could be shown, else -1 after a
 * message.
 */
int print_annotations(FILE *out, const struct profile *profile, const bool *wanted,
		      struct debuginfo *debuginfo, const char *source_directory);

#endif
