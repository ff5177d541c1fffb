#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# wrong-answers.sh CASE...
# Gives work with a known answer to each profiler, and prints what it says. Fails if ours is wrong.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../bench/helpers.bash"

export BPFTRACE_MAP_KEYS_MAX=100000 BPFTRACE_MAX_MAP_KEYS=100000
cd "$scratch" || exit

add_up() {
	awk '{ sum[$2] += $1 } END { for (name in sum) print sum[name], name }' | sort -rn
}

# Each of these is given RATE [stacks], runs the job "work", and prints "SAMPLES FUNCTION" with the
# most first. Idle time is left out, and all else is at its default.

by_kprofiler() {
	ours "hz=$*" ./work
	awk 'rows { sub(/^[^.]*\./, "", $2); print $1, $2 } !NF { rows = 1 }' $K/showprocs
}

by_perf() {
	perf record -q -B -N -o perf.data -a -e cpu-clock -F "$1" ${2:+-g} ./work 2>log
	perf report --stdio -q --no-children -g none -n --sort pid,sym 2>log |
		awk '$1 ~ /%/ && $3 !~ /^0:/ { print $2, $NF }' | add_up
}

by_bpftrace() {
	bpf "profile:hz:$1 /pid/ { @[ksym(reg(\"ip\"))] = count(); ${2:+@stacks[kstack] = count();} }
		${2:+END { clear(@stacks); \}}" work 2>log | sed -n 's/^@\[\(.*\)\]: \(.*\)/\2 \1/p' | add_up
}

# Summaries of such lines.

top() {
	awk 'NR == 1 { print $2 }'
}

total() {
	awk '$2 ~ /^split_/ { sum += $1 } END { print sum + 0 }'
}

shares() {
	awk '$2 ~ /^split_/ { n[$2] = $1; sum += $1 / 100 }
		END { sum += !sum; printf "%.0f/%.0f/%.0f\n", n["split_60"] / sum, n["split_30"] / sum, n["split_10"] / sum }'
}

# verdict WHAT TRUTH PATTERN OURS PERF BPFTRACE
verdict() {
	local mark=''

	[[ $4 =~ ^($3)$ ]] || mark=' WRONG' missed=1
	printf '%-42s %-14s %-14s %-32s %s\n' "$1" "$2" "$4$mark" "$5" "$6"
}

# ask WHAT TRUTH PATTERN SUMMARY RATE [stacks]. The job "prepare" runs before each profiler starts.
ask() {
	local tool answers=()

	for tool in kprofiler perf bpftrace; do
		./prepare
		answers+=("$("by_$tool" "${@:5}" | $4)")
	done
	verdict "${@:1:3}" "${answers[@]}"
	./prepare
	job prepare ''
}

slow_init() {
	job prepare 'rmmod kpvisitor_a 2>/dev/null; true'
	job work "insmod $MODULES/kpvisitor_a.ko init_ms=500"
	ask "a slow module's __init" a_init a_init top 1000
}

replaced() {
	job prepare "rmmod kpvisitor_a kpvisitor_b 2>/dev/null; insmod $MODULES/kpvisitor_a.ko exit_ms=500"
	job work "rmmod kpvisitor_a; insmod $MODULES/kpvisitor_b.ko"
	ask 'a module replaced during the recording' a_exit a_exit top 1000
}

# This one needs two CPUs, and so the real clock, on which a busy host costs samples.
hotplug() {
	job work 'echo 0 >/sys/devices/system/cpu/cpu1/online; echo 1 >/sys/devices/system/cpu/cpu1/online
		taskset -c 1 sh -c "echo split 5000 >/proc/kpwork"'
	ask 'samples of a CPU taken offline and back' 100 '9[0-9]|10[01]' total 20
}

periodic() {
	job work 'echo split 3000 1003 >/proc/kpwork'
	ask 'periodic work, at 997 Hz' 60/30/10 '(5[6-9]|6[0-4])/(2[6-9]|3[0-4])/([7-9]|1[0-3])' shares 997
}

hog() {
	job work 'echo hog 5000 >/proc/kpwork'
	ask 'stacks while the kernel hogs the only CPU' 20000 '199[0-9][0-9]|2000[0-9]' total 4000 stacks
}

identical() {
	local run

	job work 'workload mixed 2000 >/dev/null'
	./work
	for run in old new; do
		kprof record -q -o $run.kprof -- ./work
		perf record -q -B -N -e cpu-clock -F 1000 -o $run.data ./work 2>log
	done
	verdict 'two identical runs, compared' '0 changed' '0 changed' \
		"$(kprof diff old.kprof new.kprof | sed -n 's/^\([0-9]*\) of .* changed.*/\1 changed/p')" \
		"$(perf diff old.data new.data 2>log | grep -oE '[+-][0-9.]+%' | awk 'NR == 1') at most, no verdict" -
}

# column FUNCTION HEADING: from showtimes.
column() {
	awk -v name="kptimed.$1" -v heading="$2" '$1 == "calls" { for (i = 1; i <= NF; i++) at[$i] = i }
		$NF == name { print $at[heading] }' $K/showtimes
}

# bpf_times FUNCTION AGGREGATE: as its manual times a function.
bpf_times() {
	bpf "kprobe:$1 { @began[tid] = nsecs; }
		kretprobe:$1 /@began[tid]/ { @ = $2; delete(@began[tid]); }" work 2>log | sed -n 's/^@: //p'
}

timing() {
	local most

	insmod "$MODULES/plain/kptimed.ko"
	job work 'echo recurse 0 50 >/proc/kptimed'
	ours 'event=calls functions=kptimed:t_recurse' ./work
	verdict 'nested calls timed' 50 50 "$(column t_recurse calls)" - "$(bpf_times t_recurse 'count()')"

	job work 'echo empty 0 10000 >/proc/kptimed'
	ours 'event=calls functions=kptimed:t_empty' ./work
	./work
	most=$(($(</sys/module/kptimed/parameters/elapsed_ns) / 10000))
	verdict 'ns in an empty function' "under $((most + 1))" \
		"$(seq -s '|' 0 $most)" "$(column t_empty mean_ns)" - "$(bpf_times t_empty 'avg(nsecs - @began[tid])')"
}

job prepare ''
for case; do
	$case
done
