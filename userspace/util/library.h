/* SPDX-License-Identifier: GPL-2.0-only */
/* For libraries that are opened with dlopen() when wanted, so that other commands do not pay. */
#ifndef KPROF_LIBRARY_H
#define KPROF_LIBRARY_H

#include <dlfcn.h>

/* The function of this name in @library, with the type that its header gives it. */
#define LIBRARY_FUNCTION(library, function) ((typeof(function) *)dlsym(library, #function))

#endif
