kprofiler(4)

; SPDX-License-Identifier: GPL-2.0-only

# NAME

kprofiler - kernel profiler that is driven through files

# SYNOPSIS

*modprobe kprofiler* [*ctl=*_commands_]

# DESCRIPTION

The module samples the kernel, walks its stacks, and times its waits and calls.
*kprof*(1) drives it, but a shell is enough. The same files stand in
_/proc/kprof/_ and _/sys/kernel/debug/kprof/_. Reading needs CAP_PERFMON and
writing CAP_SYS_ADMIN, in the initial user namespace.

# FILES

_ctl_
	Takes commands, and gives the reply to the last one. The commands are
	*start* [_option_...], *stop*, *continue*, *reset*, *rotate*, *view*, *new*
	and *delete*. A refused one fails the write and changes nothing. The module
	parameter *ctl* runs commands at load.

_help_
	The commands and events, and each option with its default and limits.

_status_
	The state, counts and losses.

_showprocs_, _showmodules_, _showdetail_
	Weight by function, by module and by offset within a function.

_showstacks_, _showtree_, _showtimes_
	Folded stacks, the call tree, and exact times of calls.

_snapshot_, _previous_, _timeline_
	Recordings for *kprof*(1): the profile, the interval that the last *rotate*
	closed, and a stream of calls.

_instances/NAME/_
	The same files, for an independent profile that *new* has made.

# EXAMPLES

```
echo start stacks > /proc/kprof/ctl || cat /proc/kprof/ctl
sleep 10
echo stop > /proc/kprof/ctl
cat /proc/kprof/showprocs
cat /proc/kprof/snapshot > profile.kprof
```

# SEE ALSO

*kprof*(1), *dkms*(8), *modprobe.d*(5)

_commands.md_, _events.md_, _files.md_ and _timing.md_, which are installed
with *kprof* in _share/doc/kprofiler_.
