/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies a running profile's timeline to a file. Only that keeps the kernel's rings from filling. */
#ifndef KPROF_SPOOL_H
#define KPROF_SPOOL_H

#include "live/instance.h"

/* Writes @path as output_open() does, or with NULL a file without a name. NULL after a message. */
struct spool *spool_new(struct instance *instance, const char *path);

/* Leaves no file, unless spool_finish() made one. */
void spool_free(struct spool *spool);

/* Copies some of what waits. Returns when to come back, as now_ns(), or 0 if copying failed. */
uint64_t spool_pump(struct spool *spool);

/* Once the profile has stopped: copies the rest. Returns 0, or -1 after a message. */
int spool_finish(struct spool *spool);

/* After that, reads the file back. NULL after a message. */
struct profile *spool_load(struct spool *spool);

#endif
