#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Waits and allocations. tests/unit/waits.c measures how often their statistics are wrong.

load common

# weighed FILE EVENT UNIT LINE...
weighed() {
	record "$1" "fact event $2" "fact unit $3" 'fact hz 0' "${@:4}"
}

line_of() {
	kprof report "${@:2}" | grep -F -- "$1" | xargs
}

verdicts() {
	kprof diff --json "$@" | jq -r '.rows[] | select(.verdict != "noise") | "\(.name) \(.verdict)"' | sort
}

@test "events: a report gives the count and the longest or largest, in the right unit" {
	weighed waits lock ns 'with max=900000' '[mutex];a 3000000/4' 'with max=800' '[mutex];b 800/1'
	has "$(kprof report waits)" '3000800 ns (3.001 ms) of lock from 5 waits'
	[[ $(line_of 'self' waits) == *'count longest total'* ]]
	[[ $(line_of vmlinux.a waits) == '3.000 ms 100.0% '*' 4 900.0 us 3.000 ms'* ]]
	[[ $(line_of vmlinux.b waits) == '800 ns '* ]]
	is "$(kprof report --csv waits | head -n 2 | cut -d, -f11- | tr -d '\r')" count,max 4,900000

	weighed second lock ns 'a 999999000/1'
	has "$(kprof report second)" '(1.000 s)'

	weighed bytes alloc bytes 'with max=256' '[slab];a 2097152/8192'
	has "$(kprof report bytes)" '2097152 bytes (2.000 MiB) of alloc from 8192 allocations'
	[[ $(line_of vmlinux.a bytes) == *' 8192 256 B 2.000 MiB'* ]]
}

@test "events: --by kind takes the outermost such marker, and no function of that name" {
	weighed locks lock ns '[mutex];a 50' '[mutex];[truncated];b 20' '[softirq];[spinlock];a 10' \
		'[dropped];a 5' '\x5bmutex];a 2'
	is "$(rows --by kind locks)" '[mutex] 70 70' '[spinlock] 10 10' '[none] 7 7'
	weighed wall wall ns '[blocked];[interruptible];a 5' '[blocked];[uninterruptible];a 4' \
		'[running];[hardirq];irq 3' '[runnable];[woken];a 2'
	is "$(rows --by kind wall)" '[blocked] 9 9' '[running] 3 3' '[runnable] 2 2'
	record cpu 'entry;a 1'
	refused 0 'cpu has no kind; record with -e' kprof report --by kind cpu
	is "$(weight --function '[blocked]' wall)" 9
}

@test "events: --by waker survives a merge, and a waker's name stays text" {
	weighed waits offcpu ns 'with comm=a waker=[interrupt]' 'f 8' 'with comm=a waker=[x]\x1b' 'f 4' \
		'with comm=a' 'f 2'
	kprof merge waits waits -o both.kprof
	is "$(rows --by waker both.kprof)" '[interrupt] 16 16' '\x5bx]\x1b 8 8' '[none] 4 4'
}

@test "events: interrupt work that has a task is that task's" {
	record irqtask 'with comm=dd context=softirq' '[softirq];f 3' 'with context=softirq' '[softirq];f 1'
	is "$(rows --by task irqtask)" 'dd 3 3' '[softirq] 1 1'
}

@test "events: estimated allocations and one long wait among many are little evidence" {
	range() {
		kprof report --json "$@" | jq -r '.rows[] | select(.name == "vmlinux.a") | .self |
			"\(.low | round)-\(.high | round)"'
	}
	record ten 'a 6' 'b 4'
	weighed sampled alloc bytes 'fact period 65536' 'with max=64' 'a 393216/6144' 'b 262144/4096'
	is "$(range sampled)" "$(range ten)"
	is "$(kprof report --json sampled sampled | jq .facts.period)" 65536

	weighed even offcpu ns 'with max=1000' 'a 1000000/1000' 'b 1000000/1000'
	weighed tail offcpu ns 'with max=900000' 'a 1000000/1000' 'with max=1000' 'b 1000000/1000'
	is "$(range even)" 48-52
	is "$(range tail)" 16-84
	is "$(range tail --tree)" 16-84
}

@test "events: diff is neither fooled nor blinded by a long wait" {
	weighed old lock ns 'with max=1000' 'a 1000000/1000' 'b 1000000/1000'
	weighed spike lock ns 'with max=2000000' 'a 3000000/1001' 'with max=1000' 'b 1000000/1000'
	weighed both lock ns 'with max=2000000' 'a 3000000/1001' 'with max=1500' 'b 1500000/1000'
	is "$(verdicts old spike)" ''
	is "$(verdicts old spike --judge time)" ''
	is "$(verdicts old both --judge time)" 'vmlinux.b more'
}

@test "events: diff finds a single wait that is longer in every run" {
	for ms in 100 101 102 120 121 122; do
		weighed $ms offcpu ns "with max=${ms}000000" "a ${ms}000000/1"
	done
	is "$(verdicts 100 101 102 --vs 120 121 122 --judge time)" '[all] more' 'vmlinux.a more'
	is "$(verdicts 100 102 121 --vs 101 120 122 --judge time)" ''
}

@test "events: notes give the bias and what was left out" {
	weighed waits irqoff ns 'fact bias misses\x1b' 'fact short 3' 'fact missed 2' 'a 1'
	run -0 kprof report waits
	has "$output" '# misses\x1b'
	has "$output" '# 3 waits were shorter than min='
	has "$output" '# 2 were missed and are in no row; raise memory='
	is "$(kprof diff waits waits | grep misses)" '# misses\x1b'
	weighed counted cycles events 'fact throttled 4' 'a 1'
	has "$(kprof report counted)" 'perf did not count meanwhile'
}

@test "events: other tasks are mentioned only where theirs could be the missing part" {
	for event in lock alloc offcpu runq inuse wall; do
		weighed $event $event ns 'fact filtered 300' 'fact filtered_kernel 300' 'a 5000/100'
	done
	has "$(kprof report lock)" '# 75% of waits fell in other tasks'
	has "$(kprof report alloc)" '# 75% of allocations fell in other tasks'
	for event in offcpu runq inuse wall; do
		[[ $(kprof report $event) != *'other tasks'* ]]
	done
}
