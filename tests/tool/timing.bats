#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # common.bash sets $top
# Timed calls and timelines.

load common

# timed FILE LINE...
timed() {
	record "$1" 'fact event calls' 'fact unit ns' 'fact hz 0' "${@:2}"
}

# walk calls itself; leaf takes no time, in two tasks.
timed_example() {
	timed "$1" "${@:2}" \
		'with comm=dd max=700' 'walk 400/2' 'sums 1000 300 0' \
		'with comm=dd max=500' 'walk;walk 600/2' 'sums 600 300 1' \
		'with comm=dd' 'walk;leaf 0/5' 'with comm=cat' 'leaf 0/1' \
		'extremes 100 512 768 walk' 'step 96 103 1 walk' 'step 288 319 1 walk' \
		'step 480 511 1 walk' 'step 640 767 1 walk' 'extremes 0 64 64 leaf' 'step 0 0 6 leaf'
}

table() {
	kprof report "$@" | awk '$1 == "calls" { found = 1; next } found { $1 = $1; print }'
}

# slices ARGUMENT...: "TID NAME BEGIN END [MISSING]" of a trace, in ns.
slices() {
	kprof export --format trace "$@" | jq -r '.traceEvents[] | select(.ph == "X") |
		[.tid, .name, (.ts * 1000 | round), ((.ts + .dur) * 1000 | round), .args.missing // empty] |
		join(" ")'
}

@test "timing: the table of a real recording is the module's showtimes" {
	diff <(sed -n '/^ *calls /,$p' "$top/tests/samples/v1-x86-64-calls.showtimes" | sort) \
		<(kprof report "$top/tests/samples/v1-x86-64-calls.kprof" | sed -n '/^ *calls /,$p' | sort)
}

@test "timing: recursion counts once, and calls of no length and open calls show" {
	timed_example profile.kprof
	is "$(table)" '4 1000 1000 300 400 100 700 303 700 512 768 vmlinux.walk' \
		'6 0 0 0 0 0 0 0 0 64 64 vmlinux.leaf' '# 1 open in vmlinux.walk'
	is "$(kprof report --tree --threshold 0 --json | jq -c '.rows[] | [.depth, .calls, .mean_ns, .max_ns]')" \
		'[0,2,500,700]' '[1,2,300,500]' '[1,5,0,0]' '[0,1,0,0]'
	has "$(kprof report --tree)" 'calls       mean        max'
}

@test "timing: no report gives an exact figure an interval" {
	timed_example profile.kprof
	for view in --by=function --by=task --tree --callers=walk; do
		[[ $(kprof report $view) != *range* ]]
		kprof report $view --json | jq -e '.unit == "ns" and (.rows[0].self | has("low") | not)'
		is "$(kprof report $view --csv | sed -n 2p | cut -d, -f2,5,6)" '"ns",,'
	done
}

@test "timing: a merge adds calls and histograms, and keeps the extremes" {
	timed_example a
	timed b 'with comm=dd max=50' 'walk 200/4' 'sums 200 0 0' 'extremes 50 0 0 walk' 'step 48 51 4 walk'
	kprof merge a b -o profile.kprof
	is "$(table -n 1 | head -1)" '8 1200 1200 300 225 50 700 50 700 512 768 vmlinux.walk'
	is "$(table a a -n 1 | head -1)" '8 2000 2000 600 400 100 700 303 700 512 768 vmlinux.walk'
}

@test "timing: a selection keeps the percentiles only of functions that it keeps whole" {
	timed_example profile.kprof
	is "$(table --task dd | head -2)" '4 1000 1000 300 400 100 700 303 700 512 768 vmlinux.walk' \
		'5 0 0 0 0 - 0 - - - - vmlinux.leaf'
	kprof export --task cat -o cat.kprof
	is "$(table cat.kprof)" '1 0 0 0 0 - 0 - - - - vmlinux.leaf'
	run -1 grep -q walk cat.kprof
}

@test "timing: diff takes a few slower calls for real, unless the runs differ as much" {
	for ns in 1000000 1500000 2000000 2500000 3000000; do
		timed $ns "f $ns/2" "sums $ns 0 0"
	done
	verdict() {
		kprof diff --judge time --json "$@" | jq -r '.rows[] | select(.name == "vmlinux.f") | .verdict'
	}
	is "$(verdict 1000000 1500000)" more
	is "$(verdict 1000000 2500000 --vs 1500000 3000000)" noise
	has "$(kprof diff 1000000 1500000)" 'These times are exact'
}

@test "timing: every export holds the self time" {
	timed_example profile.kprof
	is "$(folded)" 'dd;walk 400' 'dd;walk;walk 600'
	kprof export -o a.svg
	has "$(<a.svg)" '600 ns'
	kprof export -o a.csv
	has "$(head -1 a.csv)" ',calls,total_ns,self_ns,'
	kprof export -o a.pb.gz
	has "$(zcat a.pb.gz | tr -cd '[:print:]')" nanoseconds
}

@test "timeline: with a snapshot of its profile, rows count once and events stay" {
	events=('with comm=dd tid=1' 'enter 10 walk' 'leave 30 walk')
	timed_example timeline 'fact profile p' 'fact elapsed_ns 5' 'fact begin_ns 1000' "${events[@]}"
	timed_example snapshot 'fact profile p' 'fact elapsed_ns 9' 'fact begin_ns 2000'
	timed later 'fact profile p' 'fact begin_ns 1000' 'with comm=dd tid=1' 'enter 50 walk' 'leave 55 walk'
	kprof merge timeline snapshot timeline later -o profile.kprof
	is "$(weight)" 1000
	is "$(slices)" '1 vmlinux.walk 0 20' '1 vmlinux.walk 40 45'
}

@test "timeline: calls follow their thread over CPUs and exec, and interrupts have tracks" {
	timed profile.kprof \
		'with comm=dd pid=7 tid=8 cpu=1' 'leave 90 outer' \
		'with comm=sh pid=7 tid=8 cpu=0' 'enter 0 outer' 'enter 10 inner' 'leave 40 inner' \
		'with context=softirq cpu=0' 'enter 20 inner' 'leave 50 inner' \
		'with context=hardirq cpu=0' 'enter 25 inner' 'leave 30 inner'
	is "$(slices | cut -d' ' -f2-)" 'vmlinux.inner 25 30' 'vmlinux.inner 10 40' 'vmlinux.inner 20 50' \
		'vmlinux.outer 0 90'
	is "$(kprof export --format trace | jq -r '.traceEvents[] | select(.name == "thread_name") | .args.name')" \
		'dd 8' '[softirq] CPU 0' '[hardirq] CPU 0'
	is "$(slices --cpu 0 --function outer)" '8 vmlinux.outer 0 90'
	is "$(kprof report --slowest -n 2 --csv | tr -d '\r' | tail -n +2)" \
		'"vmlinux.outer",90,0,0,"sh 8","[unknown]"' '"vmlinux.inner",30,10,0,"sh 8","[unknown]"'
}

@test "timeline: a loss is marked, and no call is made up across it" {
	timed profile.kprof \
		'with comm=a tid=1 cpu=0' 'enter 0 f' 'enter 10 g' 'leave 20 g' 'lost 500 6' 'enter 500 g' \
		'leave 505 g' 'leave 510 f' 'enter 520 f' 'enter 530 g' 'leave 540 f' \
		'with comm=b tid=2 cpu=1' 'enter 5 h' 'leave 600 h' 'enter 700 h'
	is "$(slices | sed 's/^41943[0-9]* //' | sort)" \
		'1 vmlinux.f 0 20 leave' '1 vmlinux.f 500 510 enter' '1 vmlinux.f 520 540' \
		'1 vmlinux.g 10 20' '1 vmlinux.g 500 505' '1 vmlinux.g 530 540 leave' \
		'2 vmlinux.h 5 600' '2 vmlinux.h 700 700 leave' '[6 events lost] 20 500'
	is "$(kprof report --slowest --json | jq -c '[.partial, [.rows[].length_ns]]')" '[4,[595,20,10,5]]'
}

@test "timeline: speedscope reads the trace, odd names and half calls included" {
	timed profile.kprof 'with comm="\x5c\x0a tid=1' 'enter 1000 a"\x1b\xff [m]' 'enter 2000 g' \
		'leave 4000 g' 'leave 8000 a"\x1b\xff [m]' 'leave 16000 f'
	kprof export -o a.trace.json
	is "$(node "$BATS_TEST_DIRNAME/speedscope.js" a.trace.json | sed 's/ {[^}]*}//g')" \
		'1 vmlinux.f|m.a"\x1b\xff' '2 vmlinux.f|m.a"\x1b\xff|vmlinux.g' '4 vmlinux.f|m.a"\x1b\xff' '8 vmlinux.f'
}

@test "timeline: a real one has every call of its rows, also after it is written again" {
	sample=$top/tests/samples/v1-x86-64-timeline.kprof
	is "$(slices "$sample" | wc -l)" "$(kprof report --json "$sample" | jq .count)"
	kprof export "$sample" -o profile.kprof
	is "$(slices)" "$(slices "$sample")"
	kprof export --format trace | jq -e 'any(.traceEvents[]; .args.allocated > 0)'
	has "$(kprof report --slowest -n 1)" kptimed.t_sleep
}

@test "timeline: of one that was cut off before its rows, the calls are left" {
	sample=$top/tests/samples/v1-x86-64-timeline.kprof
	head -c 5600 "$sample" >profile.kprof
	kprof report --slowest --json | jq -e '.weight == 0 and .rows[0].length_ns > 0 and (.notes[0] | test("cut off"))'
}

@test "timeline: what needs one says how to make it, and time refuses what it cannot do" {
	timed_example profile.kprof
	refused 1 'kprof time --timeline' kprof report --slowest
	refused 1 'kprof time --timeline' kprof export -o a.trace.json
	refused 1 'kprof time --timeline' kprof report --by line
	[[ ! -e a.trace.json ]]
	refused 1 'kprof record' kprof annotate walk
	refused 2 'single calls' kprof report --slowest --tree
	refused 2 'kprof time --timeline' kprof time f -o a.trace.json
	refused 2 'put -- before' kprof time f ./benchmark
	refused 2 'no rate' kprof time f -F 10
	refused 2 'event=calls' kprof time f -e cpu
}
