kprof(1)

; SPDX-License-Identifier: GPL-2.0-only

# NAME

kprof - profile the Linux kernel

# SYNOPSIS

*kprof record* [_option_...] [*--* _command_...]++
*kprof time* [_option_...] [_glob_...] [*--* _command_...]++
*kprof top* [_option_...]++
*kprof watch* [_option_...] _dir_++
*kprof serve* [_option_...]++
*kprof report* [_option_...] [_file_...]++
*kprof annotate* [_option_...] _function_ [_file_...]++
*kprof diff* [_option_...] _old_ _new_++
*kprof diff* [_option_...] _old_... *--vs* _new_...++
*kprof diff* [_option_...] _dir_ *--since* _time_ *--baseline* _time_++
*kprof merge* [_option_...] _file_... *-o* _out_++
*kprof export* [_option_...] [_file_...] *-o* _out_++
*kprof doctor*++
*kprof* *--help* | *--version*

# DESCRIPTION

*record*, *time* and *top* profile the running kernel through the kprofiler
module, which they load if need be. They need root, as do *watch* and *serve*.
Analysing a recording needs neither root nor the module, and works on any
machine.

The default _file_ is _profile.kprof_, and *-* is standard input. Recordings
may be joined with *cat*(1) and compressed with *gzip*(1). Several are added
up by function name; different events never are. A directory stands for the
.kprof and .kprof.gz files in it.

A _function_ is _fn_, _mod_._fn_, _mod_:_fn_ or '_fn_ [_mod_]', and may be a
glob. _fn_#2 is the second function of that name in its module.

# RECORD

With a _command_, samples it and its children until it ends, and passes on its
status. Otherwise it samples every task until SIGINT, SIGTERM or SIGHUP. Then it
saves the profile, and shows the top functions and any loss on standard error.

*-o*, *--output* _file_
	As for *export*, and may be repeated; _profile.kprof_ by default. *%p* stands
	for the pid, *%c* for the command, *%h* for the host, *%t* for the time and
	*%%* for a percent sign. If the command fails, an earlier file is kept as
	_file_.old.

*--format* _name_
	As for *export*.

*-q*, *--quiet*
	Show no progress and no summary.

# TIME

Counts and times every call of the functions that match a _glob_, of
instrumented modules and of named scopes. _mod_:\* is a whole module, and
!_glob_ excludes. It runs and saves as *record* does, takes its options other
than *-e*, *-F* and *-c*, and ends with the timing table on standard output.

*--timeline*
	Also keep every single call, written to the recording as it comes. A
	.trace.json file and *report --slowest* need this. *-O min=*_time_ leaves
	out shorter calls.

# TOP

Shows the heaviest functions of the last interval. *Enter* shows a function's
callers and *Esc* goes back, */* searches, *s* changes the order, *g* the
grouping, *a* adds intervals up, *p* pauses and *q* quits.

*-i*, *--interval* _time_
	The time that each picture covers; 2s by default.

# WATCH

Samples until SIGINT, SIGTERM or SIGHUP, and saves a recording in _dir_ for each
interval, with no gap between them. It takes the options under
SAMPLING; *-F* is 19 by default. A kill, a crash or a full disk costs the
current interval and harms no earlier file. After a failed write it goes on, and
will exit with 1.

_dir_ is made if need be. It is refused if it is a symbolic link, if another user
can write there, or if it is being watched. Only files that are named as *watch*
names them are deleted. _kprof-watch.service_ runs it on _/var/lib/kprof_.

*-i*, *--interval* _time_
	The time in each recording; 1m by default. Intervals end at round times.

*--keep*, *--max-age* _time_
	Delete older recordings; 7d by default.

*--max-size* _size_
	Delete the oldest recordings to stay within this size; 1G by default.

*-q*, *--quiet*
	Say only what goes wrong.

# SERVE

Serves profiles to pprof, Parca and Pyroscope, and metrics to Prometheus, until
SIGINT, SIGTERM or SIGHUP. It needs libmicrohttpd. Every request needs
the token, as a bearer token or as the password of Basic authentication.

_/debug/pprof/profile_ is the CPU time of the next *seconds*, 30 by default and
at most 300. _/debug/pprof/_ lists the other events. All take *hz*, the filters
*pid*, *tid*, *comm*, *cgroup* and *cpus*, and *labels*, which is
*comm,context* by default and may be *all*. Eight can run at once. _/metrics_
has CPU time by module and context, losses, and the server's own cost.

*-l*, *--listen* _address_
	A numeric address, a port, or both; 127.0.0.1:6161 by default, and :6161 for
	every IPv4 address. Any address other than loopback needs TLS.

*--token-file* _file_
	_/etc/kprof/token_ by default; made if it is missing. Only its owner and
	group may be able to read it.

*--tls-cert* _file_, *--tls-key* _file_
	A certificate with its chain, and its key, as PEM.

*--user* _user_
	Who runs the process that faces the network; nobody by default.

*-F*, *--freq* _hz_
	Samples a second on each CPU, for a request without *hz*; 100 by default.

*--metrics-freq* _hz_
	The same for _/metrics_; 20 by default, and 0 for no sampling.

The unit _kprof-serve.service_ takes these from *KPROF_OPTIONS* in its
environment.

# SAMPLING

*record*, *top* and *watch* take the following, and *time* all but *-e*, *-F*
and *-c*.

*-e*, *--event* _event_
	*cpu*, a timer, by default. *offcpu*, *runq*, *lock* and *irqoff* weigh the
	time spent blocked, waiting for a CPU, waiting for a lock and with interrupts
	off. *alloc* weighs the bytes allocated, and *inuse* those not yet freed.
	*wall* is *cpu*, *runq* and *offcpu* in one profile, in which each thread adds
	up to its elapsed time. _/proc/kprof/help_ lists the others.

*-F*, *--freq* _hz_
	Samples a second on each CPU; 1000 by default, 10000 for *wall*, and 19
	in *watch*.

*-c*, *--count* _events_
	One sample for so many perf events, in place of *-F*; or for so many
	allocated bytes, 64K by default.

*-g*, *--stacks*
	Take call stacks. That is the default; *-O stacks=off* makes a flat profile.

*-d*, *--duration* _time_
	Stop after this long, such as 10s or 500ms. A command runs on to its own end.

*-O*, *--option* _name_[=_value_]
	Any option in _/proc/kprof/help_; may be repeated.

With any of the rest, a _command_ only says how long to sample.

*-a*, *--all*
	Every task.

*-p*, *--pid* _pids_; *-t*, *--tid* _tids_
	These processes and their new children, or these threads. Without a command,
	sampling ends when they have.

*--task*, *--comm* _glob_; *--cgroup* _path_; *-C*, *--cpu* _cpus_
	Tasks of this name, in or below this cgroup, or on these CPUs.

# DOCTOR

Checks rights, kernel headers, the module, its signature, lockdown, mounts, the
PMU and debug information, and says what to do about each. It changes nothing,
and exits with 1 if something stands in the way of a recording.

# REPORT

Shows the weight that fell in each function (self), and in it and its callees
(total), each with its share and that share's 95% interval. For timed
calls it shows the exact table of _/proc/kprof/showtimes_.
Tables of waits and allocations also give their count, and the longest or
largest.

*--by* _what_
	Group by *function*, *module*, *line*, *task*, *pid*, *tid*, *cpu*,
	*context* or *cgroup*; by *kind* of wait, lock or allocation, which for *wall*
	is the state; or by the *waker* of a wait.

*--tree*
	Show the call tree from the roots down.

*--callers* _function_
	Show who calls it, and who calls them.

*--slowest*
	List the slowest single calls of a timeline, 20 by default, each with its
	task and the source line that made it.

*--sort* *self*|*total*
	The order of a table, and the column that *--threshold* applies to.

*--threshold* _percent_
	Leave out what is lighter. The default is 0 for tables and 0.5 for trees.
	With *--callers* it is a share of that function's total.

*-n*, *--limit* _rows_
	The length of a table, 0 for all. The default is 40 on a terminal, and
	otherwise 0.

*--json*, *--csv*
	Print for a script or a spreadsheet.

# ANNOTATE

Shows a function's source lines and x86-64 or arm64 instructions, with the
weight that fell on each and in what it called.

*--source* _dir_
	Where the source tree is, if it has moved since the build.

# DIFF

Shows how shares and time changed, and gives each row a verdict: *more*,
*less* or *noise*. Each file is one run. With more than two runs, the spread
between them counts as noise too. A directory is one run. A period is for both
sides, unless there is one before *--vs* and another after it; the files then
need naming only once.

*--baseline* _time_
	The old side is a period as long as the new, that begins at _time_. That is
	relative to the beginning of the new period, and a day alone keeps the time
	of day. Examples are yesterday, -1h, -7d and 02:00.

*--by* _what_
	As for *report*, except *line*.

*--total*
	Count a function's callees too.

*--judge* *share*|*time*|*bytes*
	What verdicts are about; *share* by default. Choose *time* when every run
	does the same work; *bytes* is another name for it.

*--confidence* _percent_
	The chance that no verdict at all is false; 99 by default.

*--fail-on-regression*[=_points_]
	Exit with 1 if a row has the verdict *more* and grew by at least _points_
	percent of the total; also if a recording is cut off, or both sides are empty.

*-n*, *--limit* _rows_
	Rows to show, 0 for all; 20 by default. Real changes are always shown.

*--json*
	Print for a script.

*-o*, *--output* _file_
	Also draw a differential flame graph, as .html or .svg.

# EXPORT AND MERGE

Both add up their recordings and write one file. For *merge*, a name without a
suffix is a recording.

*-o*, *--output* _file_
	Where to write; *-* is standard output. The suffix picks the format: .html,
	.svg, .folded, .pb.gz, .trace.json, .csv, .json, .txt or .kprof. Only its
	owner can read the file, and it replaces an earlier one only once it is
	whole. A symbolic link is refused. As root, so is one on the way to the
	file that another user could have planted.

*--format* _name_
	*html*, *svg*, *folded*, *pprof*, *trace*, *csv*, *json*, *text* or *kprof*,
	whatever the suffix. Without *-o* it goes to standard output.

# PERIODS

The commands that read recordings take the following. A recording counts whole if
it overlaps the period by more than a twentieth of either.

*--since* _time_, *--until* _time_
	The recordings from then on, and up to then.

*--at* _time_
	Those of that minute; or of that second, if _time_ is no whole minute.

A _time_ is 03:10, 3:10pm, 'yesterday 03:10', today, '2027-01-02 03:10',
2027-01-02T03:10+01:00, -1h, '10 minutes ago', now, or @ and the seconds since
1970. Without a zone it is local. A day alone is the midnight that begins it, and
a time of day alone the most recent such time. For *--until* it is the first one
after *--since*, and +5m is five minutes after *--since*.

# SELECTION

The commands that read recordings take the following. Each takes a list with commas and may
be repeated. A sample must match one value of each option given. Shares are
then shares of the selection.

*--task*, *--comm* _glob_
	Tasks of this name.

*-p*, *--pid* _pid_; *-t*, *--tid* _tid_
	These processes or threads.

*--cgroup* _path_
	This cgroup and those below it.

*-C*, *--cpu* _cpus_
	These CPUs, such as 0-3,8.

*--context* *task*|*softirq*|*hardirq*
	Work in this context.

*--module* _glob_, *--function* _function_
	Stacks that pass through this module or function.

# DEBUG INFORMATION

A file is used only if its build ID is the recorded one.

*--inline*
	Give inlined functions frames of their own, in *report*, *export* and *merge*.

*--lines*
	Do that, and tell source lines apart.

*--debug-info* _path_
	A vmlinux, module or debug file, or a directory tree of them; may be
	repeated. After these, *kprof* looks in the current directory, in
	_/usr/lib/debug_, _/lib/modules_ and _/boot_, and asks debuginfod.

# ENVIRONMENT

*DEBUGINFOD_URLS*
	Servers to ask for debug information and source. None is asked if it is
	unset.

*SUDO_UID*, *SUDO_GID*
	The owner of the files that root writes.

*TMPDIR*
	Where *record* saves a profile that its own file could not take.

# EXIT STATUS

0 for success, 1 for failure or a regression, 2 for wrong usage. Once it has
saved the profile, *record* or *time* passes on its command's status: 128 plus the number
of a fatal signal, and 126 or 127 if the command could not be run.

# EXAMPLES

```
sudo kprof record -o fast.html -- ./my-benchmark
sudo kprof time 'ext4_*' --timeline -- tar xf linux.tar
sudo kprof record -e wall -o load.html -- modprobe mydrv
kprof report --callers _raw_spin_lock --task 'nginx*'
kprof annotate mydrv:checksum --debug-info mydrv.ko
kprof diff before.kprof after.kprof -o change.html
kprof diff /var/lib/kprof --at 03:10 --baseline yesterday
kprof export host*.kprof -o fleet.pb.gz
```

# SEE ALSO

*kprofiler*(4), *perf*(1), *debuginfod-client-config*(7)

The full manual is installed in _share/doc/kprofiler_; begin with _recipes.md_.
