#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A sample's cost is the time that it adds to a fixed piece of work.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

floor() {
	insmod "$MODULES/kpfloor.ko" hz=$HZ
	"$1"
	rmmod kpfloor
}

kernel_job fixed 'fixed 0 15000000'
floor=$(per_sample fixed floor)
perf=$(per_sample fixed perf_record -a -e cpu-clock -F $HZ)
bpftrace=$(per_sample fixed bpf "profile:hz:$HZ { @[reg(\"ip\")] = count(); }")
row 'flat sample' "$(per_sample fixed ours hz=$HZ)" "$unit" $((floor + 150)) \
	"empty timer $floor, perf $perf, bpftrace $bpftrace"
compare_stacks fixed 'sample with a stack of 22 frames' 8
row 'sample of irqoff, in time' "$(per_sample fixed ours "event=irqoff hz=$HZ")" "$unit" "$(least "$perf" "$bpftrace")" \
	"empty timer $floor"

kernel_job long 'fixed 0 300000000'
ours event=tick true
row 'tick sample' "$(HZ=$(fact hz) per_sample long ours event=tick)" "$unit" 200

kernel_job interrupts 'interrupts 0 200000'
alone=$(took interrupts)
row 'device interrupt, while sampling' "$(per_event interrupts 200000 ours hz=1)" "$unit" 100

job faults "workload faults 100000 >$scratch/took"
took faults >/dev/null
alone=$(took faults)
beside 'page fault, as a perf event' "$(per_event faults 100000 ours 'event=page-faults period=1 stacks')" 1 \
	perf "$(per_event faults 100000 perf_record -a -g --kernel-callchains -e page-faults -c 1)" \
	bpftrace "$(per_event faults 100000 bpf 'software:page-faults:1 { @[kstack] = count(); } END { clear(@); }')"

job mixed "workload mixed 3000 >$scratch/took"
compare_stacks mixed 'sample with a stack, mixed work, cold' 3
