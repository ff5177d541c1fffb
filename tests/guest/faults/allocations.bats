#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# For the kasan kernel, where allocations fail on demand and kmemleak looks on.

load ../helpers

setup_file() {
	# The kernel logs a stack for some allocations that fail. A warning still stops the guest.
	echo 3 >/proc/sys/kernel/printk
	for kind in failslab fail_page_alloc fail_usercopy; do
		echo 0 >/sys/kernel/debug/$kind/verbose
	done
	echo 0 | tee /sys/kernel/debug/fail{slab,_page_alloc}/ignore-gfp-wait \
		>/sys/kernel/debug/fail_page_alloc/min-order
}

fail_each() {
	local failures

	failures=$(fail-each "$@")
	echo "# $failures refusals: ${*:2}" >&3
	holds "$failures > 0"
}

@test "a start survives the failure of each allocation" {
	for options in "stacks pid=1 tid=1 comm=x cgroup=/" event={tick,page-faults,offcpu,irqoff,inuse} \
		'event=calls timeline allocs functions=kpwork:split_60'; do
		fail_each write 'start hz=1 memory=256K' "start memory=2M $options"
	done
}

@test "so do continue, rotate and new" {
	fail_each write 'start event=lock memory=1M; stop' continue
	fail_each write 'start stacks hz=1 memory=256K' rotate
	fail_each write 'start event=calls memory=1M' rotate
	fail_each write reset 'new x owned'
}

@test "a report is whole or refused" {
	profile stacks eval 'work paths 100 6; come_and_go; bpf-spin busy 50'
	for file in status showprocs showmodules showdetail showstacks showtree snapshot; do
		fail_each read "$K/$file"
	done
	load_timed functions
	time_calls '' timed scopes 0 2
	for file in showtimes showtree snapshot; do
		fail_each read "$K/$file"
	done
}

@test "a pool that gets no pages does not hang the CPU, even if its refill is timed" {
	pages=/sys/kernel/debug/fail_page_alloc
	load_timed scopes
	ctl 'start event=calls functions=get_zeroed_page*,__alloc_pages*'
	echo 1 >$pages/ignore-gfp-wait
	echo -1 >$pages/times
	echo 100 >$pages/probability
	timed unbalanced 0 5000
	echo 0 >$pages/probability
	echo 0 >$pages/ignore-gfp-wait
	ctl stop
	totals_agree
	holds 'fact[missed] > 0'
}

@test "a load is whole or leaves nothing" {
	rmmod kprofiler
	fail_each load "$BUILD/kprofiler.ko" ctl=start
}

@test "while allocations fail at random, modules come and go under profiles that still add up" {
	ctl 'new calls; start stacks hz=2000'
	echo 'start event=calls functions=kpvisitor_a:*' >"$K"/instances/calls/ctl
	for kind in failslab fail_page_alloc; do
		echo 1 >/sys/kernel/debug/$kind/task-filter
		echo -1 >/sys/kernel/debug/$kind/times
		echo 1 >/sys/kernel/debug/$kind/probability
	done
	# The shared root does not survive a failed allocation.
	cp "$MODULES/kpvisitor_a.ko" /usr/bin/busybox /tmp
	for _ in {1..40}; do
		(cd /tmp && ./busybox sh -c 'echo 1 >/proc/self/make-it-fail
			./busybox insmod kpvisitor_a.ko init_ms=5 core_ms=5 && ./busybox rmmod kpvisitor_a') 2>/dev/null || true
		rmmod kpvisitor_a 2>/dev/null || true
	done
	echo 0 | tee /sys/kernel/debug/fail{slab,_page_alloc}/probability
	ctl stop
	totals_agree
	holds "$(rows kpvisitor_a) > 0"
}
