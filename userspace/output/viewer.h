/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in viewer/, built into the program as strings. */
#ifndef KPROF_VIEWER_H
#define KPROF_VIEWER_H

extern const char viewer_page[], viewer_style[], viewer_script[];

#endif
