/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each returns the exit status. */
#ifndef KPROF_CMD_H
#define KPROF_CMD_H

#define EXIT_USAGE 2
#define DEFAULT_RECORDING "profile.kprof"

int cmd_export(int argc, char **argv);

#endif
