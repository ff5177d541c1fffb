#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A sample's cost is the time that it adds to a fixed piece of work.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

HZ=10000

# per_sample JOB RATE COMMAND...
per_sample() {
	local with

	with=$(took "$1" "${@:3}")
	echo $(((with - alone) * 1000000000 / (with * $2)))
}

floor() {
	insmod "$MODULES/kpfloor.ko" hz=$HZ
	"$1"
	rmmod kpfloor
}

# stacks JOB WHAT FRACTION
stacks() {
	local cost perf bpftrace

	cost=$(per_sample "$1" $HZ ours "hz=$HZ stacks")
	perf=$(per_sample "$1" $HZ perf_record -a -g -e cpu-clock -F $HZ)
	bpftrace=$(per_sample "$1" $HZ bpf "profile:hz:$HZ { @[kstack] = count(); } END { clear(@); }")
	row "$2" "$cost" "$unit" $(($(least "$perf" "$bpftrace") / $3)) "perf $perf, bpftrace $bpftrace"
}

kernel_job fixed 'fixed 0 15000000'
alone=$(took fixed)
floor=$(per_sample fixed $HZ floor)
perf=$(per_sample fixed $HZ perf_record -a -e cpu-clock -F $HZ)
bpftrace=$(per_sample fixed $HZ bpf "profile:hz:$HZ { @[reg(\"ip\")] = count(); }")
row 'flat sample' "$(per_sample fixed $HZ ours hz=$HZ)" "$unit" $((floor + 150)) \
	"empty timer $floor, perf $perf, bpftrace $bpftrace"
stacks fixed 'sample with a stack of 22 frames' 6

kernel_job long 'fixed 0 300000000'
alone=$(took long)
with=$(took long ours event=tick)
row 'tick sample' $(((with - alone) * 1000000000 / (with * $(fact hz)))) "$unit" 200

kernel_job interrupts 'interrupts 0 200000'
alone=$(took interrupts)
row 'device interrupt, while sampling' "$(per_event interrupts 200000 ours hz=1)" "$unit" 100

job mixed "workload mixed 4000 >$scratch/took"
took mixed >/dev/null
alone=$(took mixed)
ctl reset
stacks mixed 'sample with a stack, mixed work, cold' 3
