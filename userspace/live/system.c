// SPDX-License-Identifier: GPL-2.0-only
#include <linux/capability.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "live/system.h"

/* The kernel's PROC_USER_INIT_INO, which has never changed. */
#define INITIAL_USER_NAMESPACE 0xeffffffdU

const struct mount system_mounts[MOUNTS] = {
	{ "proc", "/proc", PROC_SUPER_MAGIC, false },
	{ "debugfs", "/sys/kernel/debug", DEBUGFS_MAGIC, true },
};

char *read_line(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[256] = "";

	if (!file)
		return NULL;
	if (fgets(line, sizeof(line), file))
		line[strcspn(line, "\n")] = '\0';
	fclose(file);
	return xstrdup(line);
}

static bool file_says(const char *path, const char *part)
{
	char *line = read_line(path);
	bool says = line && strstr(line, part);

	free(line);
	return says;
}

enum lockdown system_lockdown(void)
{
	static const char *const modes[] = {
		[LOCKDOWN_NONE] = "[none]",
		[LOCKDOWN_INTEGRITY] = "[integrity]",
		[LOCKDOWN_CONFIDENTIALITY] = "[confidentiality]",
	};

	for (size_t mode = LOCKDOWN_NONE; mode < ARRAY_SIZE(modes); mode++)
		if (file_says("/sys/kernel/security/lockdown", modes[mode]))
			return mode;
	return LOCKDOWN_UNKNOWN;
}

static bool has_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	return !syscall(SYS_capget, &header, sets) &&
	       sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}

const char *system_missing_rights(void)
{
	struct stat namespace;

	if (!stat("/proc/self/ns/user", &namespace) && namespace.st_ino != INITIAL_USER_NAMESPACE)
		return "a user namespace may not profile the kernel; run kprof as root on the host";
	if (has_capability(CAP_SYS_ADMIN) && has_capability(CAP_PERFMON))
		return NULL;
	if (geteuid())
		return "profiling the kernel takes root; run kprof with sudo";
	return "this root lacks CAP_SYS_ADMIN or CAP_PERFMON; grant both, or run kprof on the host";
}

const char *system_forbids_profiling(void)
{
	if (system_lockdown() != LOCKDOWN_CONFIDENTIALITY)
		return NULL;
	return "confidentiality lockdown forbids profiling; boot with lockdown=integrity";
}

const char *system_signature_policy(void)
{
	if (system_lockdown() >= LOCKDOWN_INTEGRITY)
		return "lockdown";
	if (file_says("/sys/module/module/parameters/sig_enforce", "Y"))
		return "module.sig_enforce";
	return NULL;
}

const char *system_forbids_modules(void)
{
	if (file_says("/proc/sys/kernel/modules_disabled", "1"))
		return "kernel.modules_disabled is set; load the module at boot, through /etc/modules-load.d";
	if (!system_missing_rights() && !has_capability(CAP_SYS_MODULE))
		return "loading the module takes CAP_SYS_MODULE; load it on the host";
	return NULL;
}

bool mount_is_usable(const struct mount *mount)
{
	struct statfs status;

	if (statfs(mount->point, &status) || (unsigned long)status.f_type != mount->magic)
		return false;
	return !mount->closed_by_lockdown || system_lockdown() < LOCKDOWN_INTEGRITY;
}

const char *system_missing_mount(void)
{
	for (int i = 0; i < MOUNTS; i++)
		if (mount_is_usable(&system_mounts[i]))
			return NULL;
	if (system_lockdown() >= LOCKDOWN_INTEGRITY)
		return "/proc is not mounted and lockdown closes debugfs; run 'mount -t proc none /proc'";
	return "neither /proc nor debugfs is mounted; run 'mount -t proc none /proc' or 'mount -t debugfs none /sys/kernel/debug'";
}
