#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# The events that run inside the scheduler, the locks and the allocator, on several CPUs.

load ../helpers

@test "a spinlock's wait goes to its caller" {
	profile event=lock taskset -c 0 sh -c 'echo contend 1500 3 >/proc/kpwork'
	waited=$(stacks '^sh;\[(spinlock|rtmutex)\];.*work_contend \[kpwork\];take_and_hold \[kpwork\]$')
	holds "$waited > 500000000" "$waited <= fact[elapsed_ns]"
}

@test "a task that migrates has exact counts, and no wait longer than the run" {
	load_timed functions
	ctl 'new blocked; new runnable'
	echo start event=offcpu comm=mover >"$K"/instances/blocked/ctl
	echo start event=runq comm=mover >"$K"/instances/runnable/ctl
	ctl start event=calls
	(
		printf mover >/proc/$BASHPID/comm
		work naps 500 20
		for _ in {1..50}; do timed sleep 10; done
		timed basics 0 20
	) &
	moves=$(workload move $!)
	wait
	ctl stop
	read_profile
	read_times
	holds "${t[calls t_sleep]} == 50" "${t[calls t_empty]} == 2020" 'fact[weight] < fact[elapsed_ns]' "$moves > 3"
	waits=$(($(K=$K/instances/blocked stacks .) + $(K=$K/instances/runnable stacks .)))
	K=$K/instances/blocked read_profile
	holds "$waits > 500000000" "$waits < fact[elapsed_ns]"
}

@test "an event whose PC is a tracer's return hook is unknown, with stacks or without" {
	ctl 'new flat; new hook; start event=cpu-migrations period=1 stacks'
	echo start event=cpu-migrations period=1 >"$K"/instances/flat/ctl
	echo start event=calls functions=finish_task_switch >"$K"/instances/hook/ctl
	for cpu in 0 1 0 1; do
		taskset -c $cpu taskset -c 2 true
	done
	ctl stop
	totals_agree
	holds 'fact[samples] > 3' "$(K=$K/instances/flat rows 'trampoline|return_to') == 0"
}

@test "lock, clock and idle functions, and a very wide wildcard, are timed or refused" {
	in_background workload mixed 20
	in_background work contend 5 0
	time_calls 'functions=*spin_*lock*,mutex_*,ktime_get*,*clock*,*idle*,irq_e*,*schedule,rcu_* memory=64M' sleep 1
	holds 'fact[timed_functions] > 100' 'fact[untimed_functions] > 0' "$(rows vmlinux.mutex_lock) > 0"
	finish_background
}

@test "all events at once survive stress-ng, rotations and reads, and add up" {
	events=(cpu tick offcpu runq lock irqoff alloc 'inuse period=4K' 'calls functions=vfs_*,kptimed:* timeline allocs')
	load_timed functions
	for i in "${!events[@]}"; do
		ctl "new p$i"
		echo "start event=${events[i]}" >"$K/instances/p$i/ctl"
	done
	cat "$K"/instances/p8/timeline >/dev/null &
	reader=$!
	in_background eval 'timed scopes 0 1; timed interrupted 0; timed exits 0 3; work contend 3 0; come_and_go'
	# shellcheck disable=SC2016
	in_background eval 'for p in $K/instances/*; do cat $p/showtree; echo rotate >$p/ctl; cat $p/previous; done'
	(cd /tmp && stress-ng -q --fork 1 --switch 1 --mmap 1 --mmap-bytes 8M --sock 1 --dentry 1 --timeout "${STRESS_SECONDS:-10}")
	finish_background
	(cd /tmp && stress-ng -q --switch 2 --dentry 2 --timeout 2)
	for i in "${!events[@]}"; do
		echo stop >"$K/instances/p$i/ctl"
		K=$K/instances/p$i totals_agree
		holds 'fact[samples] > 0' "$(recorded_weight "$K/instances/p$i/snapshot") == fact[weight]"
	done
	wait $reader
}
