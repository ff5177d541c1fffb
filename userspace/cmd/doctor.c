// SPDX-License-Identifier: GPL-2.0-only
#include <elf.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "live/module.h"
#include "symbols/debuginfo.h"
#include "symbols/object.h"

#define NOTE_ALIGN(size) (((size_t)(size) + 3) & ~(size_t)3)

static const char help[] =
	"Usage: kprof doctor [--help]\n\n"
	"Checks whether this machine can be profiled, and says what to do if not. It changes nothing.\n"
	"The status is 1 if something stands in the way of 'sudo kprof record'.\n\n"
	"Example:\n"
	"  sudo kprof doctor\n";

static const struct option options[] = {
	{ "help", no_argument, NULL, 'h' },
	{},
};

enum verdict {
	GOOD,
	NOTE,
	BAD
};

struct checkup {
	struct utsname system;
	bool loaded;
	struct module_file file;
	const char *topic;
	int problems;
};

static __printf(3, 4) void say(struct checkup *checkup, enum verdict verdict, const char *format,
			       ...)
{
	static const char *const words[] = { [GOOD] = "ok", [NOTE] = "note", [BAD] = "FAIL" };
	va_list args;

	printf("%-6s%-12s", words[verdict], checkup->topic);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	checkup->problems += verdict == BAD;
}

static void check_rights(struct checkup *checkup)
{
	const char *missing = system_missing_rights();

	if (missing)
		say(checkup, geteuid() ? NOTE : BAD, "%s", missing);
	else
		say(checkup, GOOD, "this user may profile the kernel");
}

static void check_headers(struct checkup *checkup)
{
	const char *release = checkup->system.release;
	char *path = xasprintf("/lib/modules/%s/build/Makefile", release);

	if (!access(path, F_OK))
		say(checkup, GOOD, "/lib/modules/%s/build", release);
	else
		say(checkup, checkup->loaded || checkup->file.path ? NOTE : BAD,
		    "none to build the module with; install linux-headers-%s or kernel-devel",
		    release);
	free(path);
}

static void check_module(struct checkup *checkup)
{
	char *version = read_line("/sys/module/" MODULE_NAME "/version");
	const char *obstacle = checkup->file.problem ?: system_forbids_modules();

	if (checkup->loaded && version && strcmp(version, KPROF_VERSION))
		say(checkup, NOTE,
		    "version %s is loaded, and kprof is " KPROF_VERSION "; run 'rmmod " MODULE_NAME
		    "'",
		    version);
	else if (checkup->loaded)
		say(checkup, GOOD, "loaded");
	else if (obstacle)
		say(checkup, BAD, "%s", obstacle);
	else
		say(checkup, GOOD, "record will load %s", checkup->file.path);
	free(version);
}

static void print_signing_steps(const struct checkup *checkup)
{
	const char *path = checkup->file.path;

	printf("        openssl req -new -x509 -nodes -days 36500 -subj /CN=kprofiler -keyout mok.key -outform DER -out mok.der\n"
	       "        mokutil --import mok.der    # then reboot, and confirm the key\n"
	       "        /lib/modules/%s/build/scripts/sign-file sha256 mok.key mok.der %s\n"
	       "      DKMS signs by itself; for that, only import its /var/lib/dkms/mok.pub.\n",
	       checkup->system.release, path && checkup->file.fd >= 0 ? path : MODULE_NAME ".ko");
}

static void check_signature(struct checkup *checkup)
{
	const char *policy = system_signature_policy();
	char *signer, *shown;

	if (!policy || checkup->loaded) {
		say(checkup, GOOD,
		    policy ? "the kernel has accepted the module" : "none is needed");
		return;
	}
	signer = checkup->file.path ? module_field(checkup->file.path, "signer") : xstrdup("");
	shown = escape(signer, "");
	if (*signer)
		say(checkup, NOTE,
		    "signed by '%s'; if %s refuses that key, enrol it or sign again:", shown,
		    policy);
	else
		say(checkup, BAD, "%s admits only signed modules; sign this one:", policy);
	print_signing_steps(checkup);
	free(shown);
	free(signer);
}

static void check_lockdown(struct checkup *checkup)
{
	switch (system_lockdown()) {
	case LOCKDOWN_UNKNOWN:
		say(checkup, NOTE,
		    "not in this kernel, or not visible; try 'mount -t securityfs none /sys/kernel/security'");
		break;
	case LOCKDOWN_NONE:
		say(checkup, GOOD, "off");
		break;
	case LOCKDOWN_INTEGRITY:
		say(checkup, GOOD, "integrity, in which a signed module works through /proc");
		break;
	case LOCKDOWN_CONFIDENTIALITY:
		say(checkup, BAD, "%s", system_forbids_profiling());
	}
}

static void check_mounts(struct checkup *checkup)
{
	for (int i = 0; i < MOUNTS; i++) {
		if (mount_is_usable(&system_mounts[i])) {
			say(checkup, GOOD, "%s is at %s", system_mounts[i].type,
			    system_mounts[i].point);
			return;
		}
	}
	say(checkup, BAD, "%s", system_missing_mount());
}

static void check_pmu(struct checkup *checkup)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = NSEC_PER_SEC,
		.disabled = true,
		.exclude_kernel = true, /* which takes fewer rights */
	};
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd >= 0) {
		say(checkup, GOOD, "-e cycles and other hardware events work");
		close(fd);
	} else if (errno == EACCES || errno == EPERM) {
		say(checkup, NOTE, "this user may not ask; run 'sudo kprof doctor'");
	} else {
		say(checkup, NOTE,
		    "none, so -e cycles is refused and the default timer works; a hypervisor can pass one through");
	}
}

/* In hex; empty if it cannot be read. The caller frees it. */
static char *kernel_build_id(void)
{
	FILE *file = fopen("/sys/kernel/notes", "re");
	char *hex = xstrdup("");
	uint8_t body[256];
	Elf64_Nhdr note;

	while (file && !*hex && fread(&note, sizeof(note), 1, file)) {
		size_t name = NOTE_ALIGN(note.n_namesz), size = name + NOTE_ALIGN(note.n_descsz);

		if (size > sizeof(body) || fread(body, 1, size, file) != size)
			break;
		if (note.n_type != NT_GNU_BUILD_ID || name != sizeof(ELF_NOTE_GNU) ||
		    memcmp(body, ELF_NOTE_GNU, name))
			continue;
		for (size_t i = 0; i < note.n_descsz; i++)
			append(&hex, "%02x", body[name + i]);
	}
	if (file)
		fclose(file);
	return hex;
}

static void check_debug_info(struct checkup *checkup)
{
	bool has_servers = *(getenv("DEBUGINFOD_URLS") ?: "");
	struct profile *profile = profile_new();
	struct module kernel = { strings_add(&profile->strings, "vmlinux"),
				 strings_take(&profile->strings, kernel_build_id()) };
	uint32_t module = table_append(&profile->modules.table, &kernel);
	struct debuginfo *debuginfo;
	struct strings no_paths;
	struct object *found;

	/* A check should not start a download of that size. */
	unsetenv("DEBUGINFOD_URLS");
	profile_set_text(profile, "release", checkup->system.release);
	strings_init(&no_paths);
	debuginfo = debuginfo_new(profile, &no_paths);
	found = debuginfo_search(debuginfo, module, NEED_LINES);
	if (found)
		say(checkup, GOOD, "%s", found->path);
	else if (has_servers)
		say(checkup, NOTE, "none here; source lines will be asked of DEBUGINFOD_URLS");
	else
		say(checkup, NOTE,
		    "none, and only source lines need it; install linux-image-%s-dbg or kernel-debuginfo, or set DEBUGINFOD_URLS",
		    checkup->system.release);
	debuginfo_free(debuginfo);
	strings_free(&no_paths);
	profile_free(profile);
}

int cmd_doctor(int argc, char **argv)
{
	static const struct {
		const char *topic;
		void (*run)(struct checkup *checkup);
	} checks[] = {
		{ "rights", check_rights },	{ "headers", check_headers },
		{ "module", check_module },	{ "signature", check_signature },
		{ "lockdown", check_lockdown }, { "mounts", check_mounts },
		{ "PMU", check_pmu },		{ "debug info", check_debug_info },
	};
	struct checkup checkup = {};

	if (next_option(argc, argv, options, help, false) != -1 || optind < argc)
		usage_error("doctor takes no arguments");
	uname(&checkup.system);
	checkup.loaded = module_is_loaded();
	checkup.file = module_find();
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		checkup.topic = checks[i].topic;
		checks[i].run(&checkup);
	}
	module_file_free(&checkup.file);
	if (checkup.problems)
		printf("\n%d problem(s) stand in the way of a recording.\n", checkup.problems);
	else
		puts("\nReady. Try: sudo kprof record -d 5s -o profile.html");
	return checkup.problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
