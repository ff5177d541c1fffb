/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that say what a live command samples, and for how long. */
#ifndef KPROF_SAMPLING_H
#define KPROF_SAMPLING_H

#include "cmd/cmd.h"
#include "live/instance.h"
#include "live/waiter.h"

enum {
	SAMPLING_CGROUP = 256,
	SAMPLING_TASK,
	SAMPLING_OWN /* a command's own start here */
};

/* clang-format off */
#define SAMPLING_OPTIONS						\
	{ "event", required_argument, NULL, 'e' },			\
	{ "freq", required_argument, NULL, 'F' },			\
	{ "count", required_argument, NULL, 'c' },			\
	{ "stacks", no_argument, NULL, 'g' },				\
	{ "duration", required_argument, NULL, 'd' },			\
	{ "all", no_argument, NULL, 'a' },				\
	{ "pid", required_argument, NULL, 'p' },			\
	{ "tid", required_argument, NULL, 't' },			\
	{ "cpu", required_argument, NULL, 'C' },			\
	{ "cpus", required_argument, NULL, 'C' },			\
	{ "cgroup", required_argument, NULL, SAMPLING_CGROUP },		\
	{ "task", required_argument, NULL, SAMPLING_TASK },		\
	{ "comm", required_argument, NULL, SAMPLING_TASK },		\
	{ "option", required_argument, NULL, 'O' },			\
	{ "help", no_argument, NULL, 'h' }
/* clang-format on */

#define SAMPLING_HELP                                                                               \
	"  -e, --event EVENT      cpu (a timer; the default), cycles, page-faults, ...;\n"          \
	"                         time: offcpu, runq, lock, irqoff, or wall for all of a task's;\n" \
	"                         bytes: alloc, or inuse for those not yet freed\n"                 \
	"                         exact times: calls, with -O functions=GLOB\n"                     \
	"  -F, --freq HZ          samples a second on each CPU; 1000, or with wall 10000\n"         \
	"  -c, --count EVENTS     a sample every so many perf events or allocated bytes\n"          \
	"  -g, --stacks           take call stacks; the default, unless -O stacks=off\n"            \
	"  -d, --duration TIME    stop after this long, such as 10s or 500ms\n"                     \
	"  -O, --option OPTION    any option in /proc/kprof/help, such as memory=64M\n"             \
	"\nWhat to sample:\n" SAMPLING_TARGET_HELP

#define SAMPLING_TARGET_HELP                                                                \
	"  -a, --all              every task\n"                                             \
	"  -p, --pid PIDS         these processes and their new children, until they end\n" \
	"  -t, --tid TIDS         these threads, until they end\n"                          \
	"      --task GLOB        tasks of this name; also --comm\n"                        \
	"      --cgroup PATH      this cgroup and those below it\n"                         \
	"  -C, --cpu CPUS         these CPUs, such as 0-3,8\n"

/* All zeroes is the default: the whole machine, with stacks, and no end. */
struct sampling {
	struct settings settings; /* other than the following */
	struct sampled_ids {
		pid_t *at;
		size_t count;
	} pids, tids;
	uint64_t duration_ns;
	bool all;
};

/* Takes one of the options above, and ends the program if it is wrong. */
void sampling_option(struct sampling *sampling, int option, char *value);
void sampling_free(struct sampling *sampling);

/* Whether the user said what to sample. */
bool sampling_has_target(const struct sampling *sampling);

void sampling_add_id(struct sampled_ids *ids, pid_t id);

/* Starts @instance and sets the deadline. Returns 0, or the exit status after a message. */
int sampling_start(struct sampling *sampling, struct instance *instance, struct waiter *waiter);

/* Makes @waiter notice when the sampled processes and threads have ended. */
void sampling_watch_tasks(const struct sampling *sampling, struct waiter *waiter);

#endif
