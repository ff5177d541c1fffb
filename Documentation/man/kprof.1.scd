kprof(1)

; SPDX-License-Identifier: GPL-2.0-only

# NAME

kprof - profile the Linux kernel

# SYNOPSIS

*kprof report* [_option_...] [_file_...]++
*kprof annotate* [_option_...] _function_ [_file_...]++
*kprof diff* [_option_...] _old_ _new_++
*kprof diff* [_option_...] _old_... *--vs* _new_...++
*kprof merge* [_option_...] _file_... *-o* _out_++
*kprof export* [_option_...] [_file_...] *-o* _out_++
*kprof* *--help* | *--version*

# DESCRIPTION

*kprof* analyses recordings of the kprofiler module. That takes neither root
nor the module, and works on any machine.

The default _file_ is _profile.kprof_, and *-* is standard input. Recordings
may be joined with *cat*(1) and compressed with *gzip*(1). Several are added
up by function name; different events never are.

A _function_ is _fn_, _mod_._fn_, _mod_:_fn_ or '_fn_ [_mod_]', and may be a
glob. _fn_#2 is the second function of that name in its module.

# REPORT

Shows the weight that fell in each function (self), and in it and its callees
(total), each with its share and that share's 95% interval.

*--by* _what_
	Group by *function*, *module*, *line*, *task*, *pid*, *tid*, *cpu*,
	*context* or *cgroup*.

*--tree*
	Show the call tree from the roots down.

*--callers* _function_
	Show who calls it, and who calls them.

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
between them counts as noise too.

*--by* _what_
	As for *report*, except *line*.

*--total*
	Count a function's callees too.

*--judge* *share*|*time*
	What verdicts are about; *share* by default. Choose *time* when every run
	does the same work.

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
	.svg, .folded, .pb.gz, .csv, .json, .txt or .kprof. Only its owner can read
	the file, and it replaces an earlier one only once it is whole. A symbolic
	link is refused.

*--format* _name_
	*html*, *svg*, *folded*, *pprof*, *csv*, *json*, *text* or *kprof*, whatever
	the suffix. Without *-o* it goes to standard output.

# SELECTION

All these commands take the following. Each takes a list with commas and may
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
	Give inlined functions frames of their own, in *report* and *export*.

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

# EXIT STATUS

0 for success, 1 for failure or a regression, 2 for wrong usage.

# EXAMPLES

```
kprof report --callers _raw_spin_lock --task 'nginx*'
kprof annotate mydrv:checksum --debug-info mydrv.ko
kprof diff before.kprof after.kprof -o change.html
kprof export host*.kprof -o fleet.pb.gz
```

# SEE ALSO

*perf*(1), *debuginfod-client-config*(7)
