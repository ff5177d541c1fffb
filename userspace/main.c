// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <json.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "util/util.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "record", cmd_record, "profile a command or the whole machine" },
	{ "time", cmd_time, "count and time every call of some functions" },
	{ "top", cmd_top, "show the kernel live" },
	{ "watch", cmd_watch, "keep a recording of every minute, for looking back" },
	{ "serve", cmd_serve, "be a scrape target for pprof, Parca, Pyroscope and Prometheus" },
	{ "report", cmd_report, "show where the time went" },
	{ "annotate", cmd_annotate,
	  "show a function's source and instructions with their samples" },
	{ "diff", cmd_diff, "show what changed between recordings, and whether it is noise" },
	{ "merge", cmd_merge, "add recordings up" },
	{ "export", cmd_export, "write a flame graph, or a file for another tool" },
	{ "doctor", cmd_doctor, "check that this machine can be profiled" },
};

static void usage(FILE *out)
{
	fputs("Usage: kprof COMMAND [OPTION...]\n\nProfiles the Linux kernel.\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\n'kprof COMMAND --help' gives options and examples; 'kprof --version' the version.\n",
	      out);
}

static bool asks_for_help(const char *word)
{
	return !strcmp(word, "--help") || !strcmp(word, "-h") || !strcasecmp(word, "help");
}

static int run(int argc, char **argv)
{
	const char *name = argv[0];

	if (!strcmp(name, "--version") || !strcmp(name, "-V") || !strcasecmp(name, "version")) {
		puts("kprof " KPROF_VERSION);
		return EXIT_SUCCESS;
	}
	if (asks_for_help(name)) {
		if (argc > 1 && !asks_for_help(argv[1]))
			return run(2, (char *[]){ argv[1], "--help", NULL });
		usage(stdout);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcasecmp(name, commands[i].name)) {
			static char title[32];

			/* getopt starts its messages with this. */
			snprintf(title, sizeof(title), "kprof %s", commands[i].name);
			argv[0] = title;
			return commands[i].run(argc, argv);
		}
	}
	warnx("unknown command '%s'; see 'kprof --help'", name);
	return EXIT_USAGE;
}

/* Or a file that is opened later, such as the module's ctl, would get what is printed. */
static void fill_closed_streams(void)
{
	int fd;

	do {
		fd = open("/", O_PATH | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 2) {
		usage(stderr);
		return EXIT_USAGE;
	}
	fill_closed_streams();
	/* If that is inherited as ignored, no child's status can be had. */
	signal(SIGCHLD, SIG_DFL);
	/* The default hash reads /dev/urandom, which takes a second on a machine that just booted. */
	json_global_set_string_hash(JSON_C_STR_HASH_PERLLIKE);
	status = run(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout)) {
		warn("cannot write to standard output");
		return EXIT_FAILURE;
	}
	return status;
}
