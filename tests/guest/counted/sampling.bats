#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2030,SC2031
# How much time goes where, against work that is split by construction.

load ../helpers

split_is_right() {
	share "${weight[kpwork.split_60]}" 60 "$1"
	share "${weight[kpwork.split_30]}" 30 "$1"
	share "${weight[kpwork.split_10]}" 10 "$1"
}

@test "60/30/10 comes out at each rate when the work's period is the sampling interval" {
	for hz in 100 250 997 1000 4000 10000; do
		profile "hz=$hz" work split $((1500000 / hz)) $((1000000 / hz))
		split_is_right 1500
		near "${fact[achieved_hz]}" "$hz" 1
	done
}

@test "the highest rate is achieved" {
	needs_plain_kernel
	profile hz=50000 work split 200
	split_is_right 10000
	near "${fact[achieved_hz]}" 50000 1
	holds 'fact[throttled] == 0'
}

@test "ten short runs each see 10% of a period, and the right number of samples" {
	for _ in {1..10}; do
		profile '' work split 200 1000
		split_is_right 200
		near $((fact[samples] + fact[idle_hidden])) $((fact[elapsed_ns] / 1000000)) 0 1
	done
}

@test "all reports have one total, and the header and rows their layout" {
	profile idle eval 'work split 300; workload mixed 200; workload user 20; sleep 0.1'
	totals_agree
	holds 'fact[samples] == fact[kernel] + fact[user] + fact[idle] + fact[blind] + fact[unknown]' \
		'fact[user] > 20' 'fact[idle] >= 95' "${weight['[user]']} == fact[user]"
	for file in showprocs showmodules showdetail showtree; do
		head -n 1 "$K"/$file |
			grep -qE "^${fact[samples]} samples, [0-9]+ unknown, [0-9]+ ranges, [0-9]+KB, not running$"
	done
	grep -qE '^ +[0-9]+ kpwork\.split_60 [0-9]+\.[0-9]%$' "$K"/showprocs
	grep -qE '^ +[0-9]+ kpwork [0-9]+\.[0-9]%$' "$K"/showmodules
	grep -qE '^kpwork\.split_60 PC=\+0x[0-9a-f]+ [0-9]+ [0-9]+\.[0-9]%$' "$K"/showdetail
	awk 'rows { print $1 } !NF { rows = 1 }' "$K"/showprocs | sort -c -nr
}

@test "divisor sets the buckets, which showdetail gives in address order" {
	for divisor in 1 4 16; do
		profile "hz=20000 divisor=$divisor" work split 100
		awk -F'[x ]' '/^kpwork.split_60 / { print $3 }' "$K"/showdetail | {
			last=-1 count=0
			while read -r offset; do
				holds "0x$offset > $last" "0x$offset % $divisor == 0 || $divisor > 8"
				last=$((0x$offset)) count=$((count + 1))
			done
			# The loop has 64 instructions, of 1 byte on x86 and 4 on arm64.
			[[ $KERNEL == *arm64 ]] && bytes=256 step=4 || bytes=64 step=1
			# The emulated timer can keep to every second one.
			buckets=$((bytes / (divisor > step ? divisor : step)))
			holds "$count >= $buckets / 2 && $count <= $buckets + 6"
		}
	done
}

@test "softirq work on an idle CPU counts, and only true idle is hidden" {
	profile '' work softirq 2000 30
	share "${weight[kpwork.soft_burst]}" 30 2000
	share "${fact[idle_hidden]}" 70 2000
	holds 'fact[idle] == 0'
}

@test "a sample that falls due in a device's handler goes to the handler" {
	profile hz=10000 work device 2000 300
	share "${weight[kpwork.device_handler]}" 3 20000
	holds "${weight[kpwork.device_handler]} > 500"
	profile 'hz=50000 stacks' work device 500 5000
	near "$(stacks '^\[hardirq\];device_handler \[kpwork\]$')" 12500 3
	holds 'fact[blind] < 100'
}

@test "a hard timer's callback on an idle CPU counts" {
	profile hz=4000 work hardtimer 1000 30
	share "${weight[kpwork.timer_burst]}" 30 4000
}

@test "long stretches with interrupts off are [blind], and the total matches the time" {
	profile '' work irqoff 2000 20000
	near "${weight['[blind]']}" 950 2
	near "${weight[kpwork.with_irqs_on]}" 1000 2
	near $((fact[samples] + fact[idle_hidden])) $((fact[elapsed_ns] / 1000000)) 0 1
	grep -q '^# .*\[blind\]' "$K"/showprocs
	profile hz=50000 work irqoff 400 200000
	near $((fact[samples] + fact[idle_hidden])) $((fact[elapsed_ns] / 20000)) 0 2
}

@test "short stretches with interrupts off bring a warning, and plain work none" {
	profile '' work irqoff 500 200
	grep -q '^# .* late: .*interrupts are off' "$K"/showprocs
	profile '' work split 500
	[[ $(grep -c '^#' "$K"/showprocs) == 0 ]]
}

@test "nothing is lost while the kernel hogs the only CPU in code it has never run" {
	needs_plain_kernel
	insmod "$MODULES/kpwide.ko"
	profile hz=50000 eval 'echo 1000 >/sys/module/kpwide/parameters/milliseconds'
	rmmod kpwide
	holds 'fact[dropped] == 0' 'fact[memory_bytes] < 2 << 20' "$(grep -c ^kpwide "$K"/showdetail) > 10000"
	near "$(rows '^kpwide\.')" 50000 1
}

@test "counters that find no room are [dropped], within memory=, and the total holds" {
	insmod "$MODULES/kpwide.ko"
	profile 'hz=20000 memory=256K' eval 'echo 300 >/sys/module/kpwide/parameters/milliseconds'
	rmmod kpwide
	holds 'fact[dropped] > 0' "${weight['[dropped]']} == fact[dropped]" 'fact[memory_bytes] <= 256 << 10'
	grep -q '^# .*raise memory=' "$K"/showprocs
	totals_agree
}

@test "duration stops the profile on time, even while the kernel hogs the CPU" {
	ctl start duration=250ms
	work hog 600
	read_profile
	[[ ${fact[state]} == stopped ]]
	near "${fact[samples]}" 250 0 1
	near "${fact[elapsed_ns]}" 250000000 0 100000
	ctl continue
	work hog 600
	read_profile
	near "${fact[samples]}" 500 0 2
}

@test "the tick samples at the kernel's rate and states its bias" {
	profile event=tick work split 4000 1370
	split_is_right $((4 * fact[hz]))
	near "${fact[achieved_hz]}" "${fact[hz]}" 1
	grep -q '^# the tick misses' "$K"/showprocs
}

@test "page faults are counted exactly, and are weighed in events" {
	profile 'event=page-faults period=1' workload faults 1
	profile 'event=page-faults period=1' workload faults 1
	before=${fact[weight]}
	profile 'event=page-faults period=1' workload faults 5000
	near $((fact[weight] - before)) 5000 0 20
	profile 'event=page-faults period=100' workload faults 5000
	near $((fact[weight] - before)) 5000 0 120
	holds 'fact[samples] * 100 == fact[weight]'
	grep -q "^# weight is events of page-faults, ${fact[weight]} in all" "$K"/showprocs
	totals_agree
}

# bats test_tags=x86
@test "without a PMU, hardware events are refused with the reason" {
	refused 'start event=cycles' 'not supported' 'no PMU'
	refused 'start event=r003c' 'not supported' 'use event=cpu'
}

# bats test_tags=arm64
@test "hardware events come through the PMU's interrupt" {
	for options in 'cycles period=500000' 'instructions period=500000' 'r11 hz=2000'; do
		profile "event=$options" work split 1000 1370
		near "${fact[weight]}" "${fact[elapsed_ns]}" 3
		for percent in 60 30 10; do
			near $(($(rows "split_$percent") / 1000000)) $((percent * 10)) 0 45
		done
	done
	profile 'event=cycles stacks' work deep 200 2
	near "$(stacks 'work_deep .*;deep_bottom')" 200000000 5
}

# profile_under_limit before|during OPTIONS: of one second, with perf's limit lowered to 1000 Hz.
profile_under_limit() {
	local limit=/proc/sys/kernel/perf_event_max_sample_rate usual

	usual=$(<$limit)
	[[ $1 == during ]] || echo 1000 >$limit
	profile "$2" eval "work split 100; echo 1000 >$limit; work split 900"
	echo "$usual" >$limit
}

# bats test_tags=arm64
@test "a perf rate limit that is lowered before or during a run shows, with the rate achieved" {
	for when in before during; do
		for rate in period=100000 hz=10000; do
			profile_under_limit $when "event=cycles $rate"
			holds 'fact[throttled] > 100' 'fact[achieved_hz] < 3000'
			near "${fact[achieved_hz]}" $((fact[samples] * 1000000000 / fact[elapsed_ns])) 2
			grep -q "^# throttled to ${fact[achieved_hz]} Hz: .*perf_event_max_sample_rate" "$K"/showprocs
		done
	done
}

@test "perf's rate limit does not bind the timer" {
	for when in before during; do
		profile_under_limit $when hz=4000
		holds 'fact[throttled] == 0'
		near "$(rows kpwork.split_)" 4000 1
		near "${fact[achieved_hz]}" 4000 1
	done
}

@test "eight profiles of deep stacks at the highest rate slow down, say so, and keep their totals" {
	for i in {1..8}; do
		ctl "new p$i"
		echo 'start hz=50000 unwind=kernel' >"$K"/instances/p"$i"/ctl
	done
	work deep 600 100
	for i in {1..8}; do
		echo stop >"$K"/instances/p"$i"/ctl
	done
	K=$K/instances/p8
	read_profile
	holds 'fact[throttled] > 20000' 'fact[achieved_hz] < 50000' 'fact[blind] < 5000'
	near $((fact[samples] + fact[idle_hidden])) $((fact[elapsed_ns] / 20000)) 2
	grep -q '^# throttled' "$K/showprocs"
}
