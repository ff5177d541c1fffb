/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_CONTROL_PARAMETERS_H
#define KPROF_CONTROL_PARAMETERS_H

/* The commands that were given at load. The caller may change the text. */
char *kprof_parameters_commands(void);

#endif
