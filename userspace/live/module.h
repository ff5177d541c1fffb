/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding and loading kprofiler.ko. */
#ifndef KPROF_MODULE_H
#define KPROF_MODULE_H

#include "live/system.h"

struct module_file {
	char *path;
	int fd; /* of the one in the build tree; -1 for an installed one */
	char *problem; /* why there is none to load, with the remedy */
};

bool module_is_loaded(void);

/* Prefers the module that was built with this program to an installed one. */
struct module_file module_find(void);
void module_file_free(struct module_file *file);

/* A field as modinfo gives it; empty if there is none. The caller frees it. */
char *module_field(const char *path, const char *field);

/* Returns 0, or -1 after a message. */
int module_load(void);

#endif
