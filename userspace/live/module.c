// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live/module.h"
#include "util/user.h"

#define MODULE_FILE MODULE_NAME ".ko"
#define TOOL_DIRECTORY "/userspace"

bool module_is_loaded(void)
{
	return !access("/sys/module/" MODULE_NAME "/initstate", F_OK);
}

/*
 * Runs one of kmod's programs, and returns whether it succeeded. The caller frees @output.
 * The user's PATH and environment have no say in what root loads.
 */
static bool run_kmod(char *const *argv, char **output)
{
	static const char *const directories[] = { "/sbin", "/usr/sbin", "/usr/bin" };
	posix_spawn_file_actions_t actions;
	int ends[2], error = ENOENT, status = -1;
	char text[1024];
	FILE *from;
	pid_t pid;

	from = pipe2(ends, O_CLOEXEC) ? NULL : fdopen(ends[0], "r");
	if (!from)
		err(EXIT_FAILURE, "cannot run %s", argv[0]);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
	for (size_t i = 0; i < ARRAY_SIZE(directories) && error == ENOENT; i++) {
		snprintf(text, sizeof(text), "%s/%s", directories[i], argv[0]);
		error = posix_spawn(&pid, text, &actions, NULL, argv, (char *[]){ NULL });
	}
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	text[fread(text, 1, sizeof(text) - 1, from)] = '\0';
	fclose(from);
	if (!error)
		waitpid(pid, &status, 0);
	*output = xstrdup(error ? strerror(error) : trim(text));
	return !status;
}

char *module_field(const char *path, const char *field)
{
	char *value;

	if (!run_kmod((char *[]){ "modinfo", "-F", (char *)field, (char *)path, NULL }, &value))
		*value = '\0';
	return value;
}

/* The top of the build tree that this program lies in, or NULL. The caller frees it. */
static char *find_build_tree(struct stat *program)
{
	char *path = realpath("/proc/self/exe", NULL) ?:
			     realpath((const char *)getauxval(AT_EXECFN), NULL);
	char *top = NULL;

	if (path && !stat(path, program) && has_suffix(dirname(path), TOOL_DIRECTORY))
		top = xstrdup(dirname(path));
	free(path);
	return top;
}

/* Whoever can change the program or run it as root has the kernel already. Nobody else may. */
static bool is_as_safe_as(int fd, const struct stat *program)
{
	struct stat file;

	if (fstat(fd, &file) || file.st_mode & 0002)
		return false;
	if (file.st_uid && file.st_uid != program->st_uid && file.st_uid != sudo_uid())
		return false;
	return !(file.st_mode & 0020) ||
	       (program->st_mode & 0020 && file.st_gid == program->st_gid);
}

static char *check_release(const char *path, const char *release)
{
	char *built_for = module_field(path, "vermagic"), *problem = NULL;

	built_for[strcspn(built_for, " ")] = '\0';
	if (*built_for && strcmp(built_for, release))
		problem = xasprintf("%s was built for Linux %s, and this is %s; run 'make' again",
				    path, built_for, release);
	free(built_for);
	return problem;
}

static void find_built(struct module_file *file, const char *release)
{
	struct stat program;
	char *top = find_build_tree(&program), *path;
	int directory, fd;

	if (!top)
		return;
	path = xasprintf("%s/" MODULE_FILE, top);
	directory = open(top, O_PATH | O_CLOEXEC);
	fd = openat(directory, MODULE_FILE, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	if (fd < 0 && errno == ENOENT)
		file->problem = xasprintf("the module is not built; run 'make' in %s", top);
	else if (fd < 0 || !is_as_safe_as(directory, &program) || !is_as_safe_as(fd, &program))
		file->problem = xasprintf(
			"%s is a link, or other users can change it; if you trust it, load it with insmod",
			path);
	else
		file->problem = check_release(path, release);
	if (!file->problem) {
		file->path = path;
		file->fd = fd;
	} else {
		free(path);
		close(fd);
	}
	close(directory);
	free(top);
}

struct module_file module_find(void)
{
	struct module_file file = { .fd = -1 };
	struct utsname system;
	char *installed;

	uname(&system);
	find_built(&file, system.release);
	if (file.path)
		return file;
	installed = module_field(MODULE_NAME, "filename");
	if (*installed) {
		free(file.problem);
		return (struct module_file){ .path = installed, .fd = -1 };
	}
	free(installed);
	if (!file.problem)
		file.problem = xasprintf(
			"the module is not installed for Linux %s; run 'make' or 'dkms install .' in its source",
			system.release);
	return file;
}

void module_file_free(struct module_file *file)
{
	if (file->fd >= 0)
		close(file->fd);
	free(file->path);
	free(file->problem);
}

static int explain_refusal(const char *path, const char *cause)
{
	const char *policy = system_signature_policy();

	warnx("cannot load %s: %s", path, cause);
	if (!policy)
		return fail(
			"'dmesg' has the kernel's reason, and 'kprof doctor' checks the usual ones");
	return fail(
		"%s admits only modules with a trusted signature; 'kprof doctor' has the steps to sign it",
		policy);
}

static int load_file(const struct module_file *file)
{
	char *output;
	int error = 0;

	if (file->fd >= 0) {
		/* Another kprof may have been quicker. */
		if (syscall(SYS_finit_module, file->fd, "", 0) && errno != EEXIST)
			return explain_refusal(file->path, strerror(errno));
		return 0;
	}
	if (!run_kmod((char *[]){ "modprobe", MODULE_NAME, NULL }, &output))
		error = explain_refusal(file->path, output);
	free(output);
	return error;
}

int module_load(void)
{
	const char *obstacle = system_forbids_modules();
	struct module_file file;
	int error;

	if (obstacle)
		return fail("%s", obstacle);
	file = module_find();
	error = file.path ? load_file(&file) : fail("%s", file.problem);
	if (!error)
		warnx("loaded %s; 'rmmod " MODULE_NAME "' unloads it", file.path);
	module_file_free(&file);
	return error;
}
