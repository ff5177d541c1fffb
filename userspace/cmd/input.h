/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that say which part of which recordings a command is about. */
#ifndef KPROF_INPUT_H
#define KPROF_INPUT_H

#include "cmd/cmd.h"
#include "profile/select.h"
#include "util/moment.h"

enum {
	OPTION_TASK = 256,
	OPTION_CGROUP,
	OPTION_CONTEXT,
	OPTION_MODULE,
	OPTION_FUNCTION,
	OPTION_SINCE,
	OPTION_UNTIL,
	OPTION_AT,
	OPTION_DEBUG_INFO,
	OPTION_INLINE,
	OPTION_LINES,
	OPTION_OWN /* a command's own start here */
};

/* clang-format off */
#define SELECT_OPTIONS							\
	{ "task", required_argument, NULL, OPTION_TASK },		\
	{ "comm", required_argument, NULL, OPTION_TASK },		\
	{ "pid", required_argument, NULL, 'p' },			\
	{ "tid", required_argument, NULL, 't' },			\
	{ "cgroup", required_argument, NULL, OPTION_CGROUP },		\
	{ "cpu", required_argument, NULL, 'C' },			\
	{ "cpus", required_argument, NULL, 'C' },			\
	{ "context", required_argument, NULL, OPTION_CONTEXT },		\
	{ "module", required_argument, NULL, OPTION_MODULE },		\
	{ "function", required_argument, NULL, OPTION_FUNCTION },	\
	{ "since", required_argument, NULL, OPTION_SINCE },		\
	{ "until", required_argument, NULL, OPTION_UNTIL },		\
	{ "at", required_argument, NULL, OPTION_AT },			\
	{ "help", no_argument, NULL, 'h' }

#define DEBUG_INFO_OPTION { "debug-info", required_argument, NULL, OPTION_DEBUG_INFO }

#define SOURCE_OPTIONS							\
	{ "inline", no_argument, NULL, OPTION_INLINE },			\
	{ "lines", no_argument, NULL, OPTION_LINES },			\
	DEBUG_INFO_OPTION
/* clang-format on */

#define SELECT_HELP                                                                        \
	"\nTime, such as 03:10, 'yesterday 03:10', '2027-01-02 03:10', -1h or '1h ago'.\n" \
	"A FILE may be a directory, as 'kprof watch' fills:\n"                             \
	"      --since TIME       the recordings from then on\n"                           \
	"      --until TIME       those up to then; +5m counts from --since\n"             \
	"      --at TIME          those of that minute\n"                                  \
	"\nSelection; each takes a list with commas:\n"                                    \
	"      --task GLOB        tasks of this name; also --comm\n"                       \
	"  -p, --pid PID          these processes\n"                                       \
	"  -t, --tid TID          these threads\n"                                         \
	"      --cgroup PATH      this cgroup and those below it\n"                        \
	"  -C, --cpu CPUS         these CPUs, such as 0-3,8\n"                             \
	"      --context NAME     task, softirq or hardirq\n"                              \
	"      --module GLOB      stacks that pass through this module\n"                  \
	"      --function GLOB    stacks that pass through this function\n"

#define DEBUG_INFO_HELP \
	"      --debug-info PATH  a vmlinux, module or debug file, or a tree of them\n"

#define SOURCE_HELP                                                             \
	"      --inline           give inlined functions frames of their own\n" \
	"      --lines            that, and tell source lines apart\n" DEBUG_INFO_HELP

/* As typed. They are read together, since the end may depend on the beginning. */
struct when {
	const char *since, *until, *at;
};

struct input {
	struct when when;
	struct reading reading;
	struct selection selection;
	struct strings debug_paths;
	bool inlines, lines;
	bool may_be_empty; /* whether a selection that matches nothing is acceptable */
};

void input_init(struct input *input);
void input_free(struct input *input);

/* Takes one of the options above. */
void input_option(struct input *input, int option, const char *value);

/* These end the program on a wrong time. */
struct period when_period(const struct when *when);
uint64_t parse_moment(const char *option, const char *text, const struct moment_context *context);

/* Reads the files, or the default one, and narrows them. NULL after a message. */
struct profile *input_load(const struct input *input, char *const *paths, size_t count);

/* For each symbol, whether @pattern names it. The caller frees that. NULL after a message. */
bool *input_find_functions(const struct profile *profile, const char *pattern);

/* Tells the user if offsets are too coarse for source lines and instructions to be exact. */
void warn_of_buckets(const struct profile *profile);

#endif
