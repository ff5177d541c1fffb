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

*record*, *time*, *top*, *watch* and *serve* profile the running kernel, and need
root. *doctor* checks whether they can. The other commands read recordings, on
any machine.

This page lists the options. The manual under SEE ALSO explains them.

A _file_ is a recording, a directory of them, or *-* for standard input;
_profile.kprof_ by default. A _function_ is _fn_ or _mod_:_fn_, and may be a glob.

# RECORD

Samples a _command_ and its children until it ends, or else every task until
Ctrl-C, and saves the profile.

*-o*, *--output* _file_
	As for *export*, and may be repeated; _profile.kprof_ by default. *%p* stands
	for the pid, *%c* for the command, *%h* for the host and *%t* for the time.

*--format* _name_
	As for *export*.

*-q*, *--quiet*
	Show no progress and no summary.

# TIME

Counts and times every call of the functions that match a _glob_, of
instrumented modules and of named scopes. It takes the options of *record*,
except *-e*, *-F* and *-c*.

*--timeline*
	Also keep every single call, for a trace or *report --slowest*.

# TOP

Shows the heaviest functions of the last interval. Its last line lists the keys.

*-i*, *--interval* _time_
	The time that each picture covers; 2s by default.

# WATCH

Saves a recording in _dir_ for each interval, until it is stopped.

*-i*, *--interval* _time_
	The time in each recording; 1m by default.

*--keep*, *--max-age* _time_
	Delete older recordings; 7d by default.

*--max-size* _size_
	Delete the oldest recordings to stay within this size; 1G by default.

*-q*, *--quiet*
	Say only what goes wrong.

# SERVE

Serves profiles under _/debug/pprof/_, which lists them, and metrics at
_/metrics_, until SIGINT, SIGTERM or SIGHUP.

*-l*, *--listen* _address_
	127.0.0.1:6161 by default. Any address other than loopback needs TLS.

*--token-file* _file_
	The token that every request needs; _/etc/kprof/token_ by default.

*--tls-cert* _file_, *--tls-key* _file_
	A certificate with its chain, and its key, as PEM.

*--user* _user_
	Who runs the process that faces the network; nobody by default.

*-F*, *--freq* _hz_
	Samples a second on each CPU, for a request without *hz*; 100 by default.

*--metrics-freq* _hz_
	The same for _/metrics_; 20 by default, and 0 for no sampling.

# SAMPLING

*record*, *top* and *watch* take the following, and *time* all but *-e*, *-F*
and *-c*.

*-e*, *--event* _event_
	*cpu* by default, *wall*, *offcpu*, *runq*, *lock*, *irqoff*, *alloc*, *inuse*,
	or another from _/proc/kprof/help_.

*-F*, *--freq* _hz_
	Samples a second on each CPU; 1000 by default, 10000 for *wall*, and 19
	in *watch*.

*-c*, *--count* _events_
	One sample for so many perf events, in place of *-F*; or for so many
	allocated bytes, 64K by default.

*-g*, *--stacks*
	Take call stacks. That is the default; *-O stacks=off* makes a flat profile.

*-d*, *--duration* _time_
	Stop after this long, such as 10s or 500ms.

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

# REPORT

Shows the weight that fell in each function (self), and in it and its callees
(total).

*--by* _what_
	Group by *function*, *module*, *line*, *task*, *pid*, *tid*, *cpu*,
	*context*, *cgroup*, *kind* or *waker*.

*--tree*
	Show the call tree from the roots down.

*--callers* _function_
	Show who calls it, and who calls them.

*--slowest*
	List the slowest single calls of a timeline, 20 by default.

*--sort* *self*|*total*
	The order of a table, and the column that *--threshold* applies to.

*--threshold* _percent_
	Leave out what is lighter. The default is 0 for tables and 0.5 for trees.
	With *--callers* it is a share of that function's total.

*-n*, *--limit* _rows_
	The length of a table, 0 for all. The default is 40 for text on a terminal,
	and otherwise 0.

*--json*, *--csv*
	Print for a script or a spreadsheet.

# ANNOTATE

Shows a function's source lines and instructions, with the weight of each.

*--source* _dir_
	Where the source tree is, if it has moved since the build.

# DIFF

Shows what changed, and gives each row a verdict: *more*, *less* or *noise*. Each
file or directory is one run.

*--baseline* _time_
	The old side is a period as long as the new, that begins at _time_, such as
	yesterday or -1h.

*--by* _what_
	As for *report*, except *line*.

*--total*
	Count a function's callees too.

*--judge* *share*|*time*|*bytes*
	What verdicts are about; *share* by default. *bytes* is another name for
	*time*.

*--confidence* _percent_
	The chance that no verdict at all is false; 99 by default.

*--fail-on-regression*[=_points_]
	Exit with 1 if a row has the verdict *more* and grew by at least _points_
	percent of the total.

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
	.svg, .folded, .pb.gz, .trace.json, .csv, .json, .txt or .kprof.

*--format* _name_
	*html*, *svg*, *folded*, *pprof*, *trace*, *csv*, *json*, *text* or *kprof*,
	whatever the suffix. Without *-o* it goes to standard output.

# SELECTION

The commands that read recordings take the following.

*--since* _time_, *--until* _time_, *--at* _time_
	The recordings from then on, up to then, or of that minute. A _time_ is, for
	example, 03:10, 'yesterday 03:10', '2027-01-02 03:10' or -1h.

Each of the rest takes a list with commas, and may be repeated.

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

*--inline*
	Give inlined functions frames of their own, in *report*, and in *export* and
	*merge* unless they write a recording.

*--lines*
	Do that, and tell source lines apart.

*--debug-info* _path_
	A vmlinux, module or debug file, or a directory tree of them, to try before
	the usual places; may be repeated.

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
saved the profile, *record* or *time* passes on its command's status: 128 plus
the number of a fatal signal, and 126 or 127 if the command could not be run.

# EXAMPLES

```
sudo kprof record -o fast.html -- ./my-benchmark
sudo kprof time 'ext4_*' --timeline -- tar xf linux.tar
kprof report --callers _raw_spin_lock --task 'nginx*'
kprof diff before.kprof after.kprof -o change.html
```

# SEE ALSO

*kprofiler*(4), *perf*(1), *debuginfod-client-config*(7)

The manual is installed in _share/doc/kprofiler_. Begin with _recipes.md_.
_recording.md_ explains *record*, *time*, *top* and *doctor*. _watch.md_ explains
*watch* and how to give a time, _serve.md_ explains *serve*, and _analysis.md_
the rest.
