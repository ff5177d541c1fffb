/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands, and how they read their arguments. */
#ifndef KPROF_CMD_H
#define KPROF_CMD_H

#include <getopt.h>
#include <stdlib.h>

#include "util/util.h"

#define EXIT_USAGE 2
#define DEFAULT_RECORDING "profile.kprof"
#define FORMAT_NAMES "html, svg, folded, pprof, trace, csv, json, text or kprof"
#define TERMINAL_LIMIT 40 /* rows of a table */

/* Each returns the exit status. */
int cmd_annotate(int argc, char **argv);
int cmd_diff(int argc, char **argv);
int cmd_doctor(int argc, char **argv);
int cmd_export(int argc, char **argv);
int cmd_merge(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_serve(int argc, char **argv);
int cmd_time(int argc, char **argv);
int cmd_top(int argc, char **argv);
int cmd_watch(int argc, char **argv);

/* arguments.c. On wrong usage these end the program with EXIT_USAGE. */
#define usage_error(...) errx(EXIT_USAGE, __VA_ARGS__)

/*
 * As getopt_long(), with a short form for each option whose value is a letter. It prints @help for
 * -h and --help. With @in_order it returns other arguments too, as option 1.
 */
int next_option(int argc, char **argv, const struct option *options, const char *help,
		bool in_order);

/* The index of @text among @choices, whatever its case, and also in the plural. */
size_t parse_choice(const char *option, char *text, const char *const *choices, size_t count);

/* 0 to 100, with or without a percent sign. */
double parse_percent(const char *option, char *text);

size_t parse_count(const char *option, char *text);

/* In nanoseconds, from 10s, 500ms and the like; a bare number is seconds. */
uint64_t parse_time(const char *option, char *text);

/* Of the time from one look at a running profile to the next. */
void check_interval(uint64_t ns);

/*
 * The format called @name, or else the one for @path. With @is_recording, a path without a suffix
 * is a recording.
 */
const struct format *parse_format(const char *name, const char *path, bool is_recording);

#endif
