/* SPDX-License-Identifier: GPL-2.0-only */
/* Reaching a directory to write in, without being led elsewhere by another user's link. */
#ifndef KPROF_PATH_H
#define KPROF_PATH_H

/*
 * Opens the directory that holds @path with O_PATH, for the *at() calls, which take basename(@path).
 * Root follows a link only if root or the user behind sudo owns both it and its directory, and
 * nobody else could have moved it there. Returns -1 after a message.
 */
int open_parent(const char *path);

/*
 * As mkstemps() in @directory: replaces the XXXXXX in @name, and creates that file for its owner
 * alone. Returns -1 with errno set.
 */
int create_unique(int directory, char *name);

#endif
