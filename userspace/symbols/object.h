/* SPDX-License-Identifier: GPL-2.0-only */
/* One ELF file: vmlinux, a module or a separate debug file, compressed or not. */
#ifndef KPROF_OBJECT_H
#define KPROF_OBJECT_H

#include <elfutils/libdwfl.h>

#include "profile/profile.h"

/* Addresses are the file's own; a module's sections are laid out one after the other. */
struct object {
	char *path;
	char *build_id; /* in hex; empty if there is none */
	Dwfl *dwfl;
	Dwfl_Module *module;

	TABLE(struct code_symbol) symbols; /* read on demand */
	struct spans *units; /* likewise; see lines.c */
};

/* NULL if it cannot be read as ELF. */
struct object *object_open(const char *path);
void object_close(struct object *object);

bool object_has_lines(struct object *object);
bool object_has_code(struct object *object);

/* Finds where a recorded function starts, and its size if the file gives one. */
bool object_find_function(struct object *object, const struct profile *profile, uint32_t function,
			  uint64_t *address, uint64_t *size);

/* The bytes at @address, or NULL. @size shrinks to what their section holds. */
const uint8_t *object_code(struct object *object, uint64_t address, uint64_t *size);

/* A place that the kernel fills in when it loads a module. */
struct relocation {
	uint64_t address;
	const char *name; /* what it refers to */
	uint64_t target; /* with the addend; 0 if that lies outside the file */
	uint32_t type;
};

/* Appends those within @size bytes of @address to a table of them. */
void object_relocations(struct object *object, uint64_t address, uint64_t size,
			struct table *found);

/* zstd.c: a descriptor of the file's unpacked contents, or -1. Debian 12's libdw cannot do this. */
int unpack_zstd(const char *path);

/* lines.c */
#define INLINE_DEPTH_MAX 64

struct place {
	const char *function; /* NULL for the function that the others were inlined into */
	const char *file; /* NULL if unknown */
	const char *directory; /* where it was compiled; may be NULL */
	unsigned int line;
};

/* Fills in the source of the code at @address, outermost first. Returns how many; 0 if unknown. */
size_t object_places(struct object *object, uint64_t address,
		     struct place places[INLINE_DEPTH_MAX]);

/* The file's name without the directory that it was built in. */
const char *place_short_file(const struct place *place);

void spans_free(struct spans *spans);

#endif
