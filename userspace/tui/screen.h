/* SPDX-License-Identifier: GPL-2.0-only */
/* The live view on a terminal. */
#ifndef KPROF_SCREEN_H
#define KPROF_SCREEN_H

#include "tui/view.h"

/* Returns 0, or -1 after a message. From then on, messages wait until the screen is closed. */
int screen_open(void);

/* Also runs at exit. */
void screen_close(void);

void screen_draw(struct view *view);

/* Passes on the keys that were typed. Returns false to quit. */
bool screen_read_keys(struct view *view);

#endif
