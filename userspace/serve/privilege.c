// SPDX-License-Identifier: GPL-2.0-only
#include <grp.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "serve/serve.h"

/* Without no_new_privs, uid 0 would get them all back at an exec. */
static void keep_only(uint64_t capabilities)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {
		{ .effective = capabilities, .permitted = capabilities },
		{ .effective = capabilities >> 32, .permitted = capabilities >> 32 },
	};

	if (syscall(SYS_capset, &header, sets) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    chdir("/"))
		err(EXIT_FAILURE, "cannot give up privileges");
}

void privilege_drop_all(uid_t uid, gid_t gid)
{
	if (setgroups(0, NULL) || setresgid(gid, gid, gid) || setresuid(uid, uid, uid))
		errx(EXIT_FAILURE, "cannot become user %u: %m; grant CAP_SETUID and CAP_SETGID",
		     uid);
	keep_only(0);
	/* No way into root's terminal, no children, and no reading of secrets by the same user. */
	if (setsid() < 0 || setrlimit(RLIMIT_NPROC, &(struct rlimit){}) ||
	    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0))
		err(EXIT_FAILURE, "cannot give up privileges");
}

void privilege_keep_profiling(void)
{
	keep_only(1ULL << CAP_SYS_ADMIN | 1ULL << CAP_PERFMON);
}
