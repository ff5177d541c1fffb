/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of source lines. */
#ifndef KPROF_SOURCE_H
#define KPROF_SOURCE_H

#include "symbols/object.h"

/* Looks under @directory, if it is not NULL, before the path that the compiler noted. */
struct sources *sources_new(const char *directory);
void sources_free(struct sources *sources);

/* The line without its indentation and safe to show, or NULL. The caller frees it. */
char *sources_line(struct sources *sources, const struct object *object, const struct place *place);

#endif
