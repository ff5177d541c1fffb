#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# For the kernels that lack optional parts: bare and board.

load ../../helpers

lacks() {
	refused "$1" 'not supported' "needs $2;"
}

@test "only what needs a missing part is refused, by the name of its config option" {
	[[ ! -e /sys/kernel/debug/kprof ]]
	ctl start
	lacks 'start cgroup=/' CONFIG_CGROUPS
	lacks 'start event=calls functions=vfs_read' CONFIG_KPROBES
	if [[ $KERNEL == board ]]; then
		for option in event={tick,offcpu,runq,lock,alloc,inuse,calls} pid=1; do
			lacks "start $option" CONFIG_TRACEPOINTS
		done
		for event in cycles page-faults r1; do
			lacks "start event=$event" CONFIG_PERF_EVENTS
		done
		lacks 'start comm=ba*' CONFIG_GLOB
		lacks 'view root=vfs_*' CONFIG_GLOB
	fi
	read_profile
	[[ ${fact[state]} == running ]]
}

@test "shares, names and totals are right" {
	profile '' work split 1000
	share "${weight[kpwork.split_60]}" 60 1000
	share "${weight[kpwork.split_10]}" 10 1000
	profile "tid=$BASHPID comm=bash" workload mixed 1
	holds 'fact[samples] + fact[filtered] > 0'
	profile 'hz=5000' workload mixed 200
	holds "$(rows '^vmlinux\.') > 100" 'fact[unknown] == 0' "$(recorded_weight "$K"/snapshot) == fact[weight]"
	totals_agree
}

@test "a stack comes out whole, and a module keeps its names when it goes" {
	profile stacks eval 'work deep 100 3; come_and_go'
	near "$(stacks '^bash;.*vfs_write;.*;work_deep \[kpwork\](;deep_step \[kpwork\])+;deep_bottom \[kpwork\]$')" 100 2 2
	near "${weight[kpvisitor_a.a_init]}" 5 0 1
	totals_agree
}

@test "irqoff finds the time with interrupts off" {
	profile event=irqoff work irqoff 1000 100
	near "${fact[weight]}" 500000000 15
}

# bats test_tags=x86
@test "waits, allocations, perf events and scopes work without kprobes and on one CPU" {
	profile event=offcpu work sleep 100
	near "${weight[kpwork.sleep_70]}" 70000000 2
	profile event=lock work contend 50 0
	near "${weight[kpwork.take_and_hold]}" 50000000 5
	profile 'event=alloc period=1' work churn 0 1000
	holds "${weight[kpwork.borrow_256]} == 256000"
	profile 'event=page-faults period=1 comm=workload' workload faults 1000
	near "${fact[weight]}" 1000 5
	load_timed functions
	time_calls '' timed recurse 0 5
	holds "${t[calls t_recurse]} == 5"
}
