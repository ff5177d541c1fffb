#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What commands take and for how long they hold the CPU, on an empty machine and on a crowded one.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

run_from_scratch busybox insmod rmmod sh sleep longest-hold workload
cp "$BUILD/kprofiler.ko" "$MODULES"/kp{floor,visitor_a}.ko "$scratch"
cd "$scratch" || exit
job nothing ''
latest=/sys/module/kpfloor/parameters/latest_ns
profiles=('' stacks event=offcpu event=inuse event=calls)

# A sampling profile counts from the moment that its start returns. Peers are spared their waits.
starts() {
	local options perf bpftrace

	for _ in warm measured; do
		perf=$(cpu_time perf_record -a -g -e cpu-clock ./nothing)
		bpftrace=$(cpu_time bpf 'profile:hz:1000 { @[kstack] = count(); }' nothing)
	done
	for options in "${profiles[@]}"; do
		ctl reset
		sleep 0.3
		beside "start${options:+ $options}, $1" "$(timed ctl "start $options")" 1 perf "$perf" bpftrace "$bpftrace"
	done
	ctl reset
}

# hold_in_life OPTIONS
hold_in_life() {
	job life "echo start $1 >$K/ctl; sleep 0.2; echo rotate >$K/ctl
		read -r line <$K/showtree; echo stop >$K/ctl; echo reset >$K/ctl"
	longest-hold ./life
}

holds() {
	local options kprobe

	insmod kpfloor.ko watch=1
	for options in "${profiles[@]}"; do
		row "longest without preemption${options:+, $options}, $1" "$(hold_in_life "$options")" "$unit" 1000000
	done
	# The kernel's patching of code holds the CPU for anyone.
	job kprobe "cd /sys/kernel/tracing; echo r:trial vfs_read >kprobe_events
		echo 1 >events/kprobes/enable; echo 0 >events/kprobes/enable; echo >kprobe_events"
	kprobe=$(longest-hold ./kprobe)
	row "longest without preemption, functions=, $1" "$(hold_in_life 'event=calls functions=vfs_read')" \
		"$unit" $((kprobe + 1000000)) "a kprobe of tracefs $kprobe"
	row "longest with interrupts off, $1" "$(<$latest)" "$unit" 1000000
	rmmod kpfloor
}

visits() {
	for _ in {1..20}; do
		busybox insmod kpvisitor_a.ko
		busybox rmmod kpvisitor_a
	done
}

# added MEASURE WHAT
added() {
	local alone

	alone=$(($($1 visits) / 20))
	ctl start stacks hz=1
	row "$2" $(($($1 visits) / 20 - alone)) "$unit" '' "to $alone"
	ctl reset
}

loads() {
	added cpu_time "added to a module's load and unload, $1"
	added timed '  with waits for grace periods'
}

rmmod kprofiler
row 'loading the profiler' "$(timed insmod kprofiler.ko)" "$unit"

for part in starts holds loads; do
	$part empty
done
load_200_modules
exec {crowd}< <(exec workload parked 10000)
read -ru $crowd _
parked=$!
for part in starts holds loads; do
	$part crowded
done
kill $parked
rmmod kpw{100..299}
