#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# Lockdown cannot be lowered, so this file runs last and its tests in this order.

load ../helpers

@test "under integrity lockdown, /proc does everything" {
	tests/guest/leaks
	echo integrity >/sys/kernel/security/lockdown
	run ! eval 'echo start >/sys/kernel/debug/kprof/ctl'
	for event in cpu tick page-faults; do
		profile "event=$event stacks" eval 'work deep 200 1; workload faults 1000'
		holds 'fact[samples] > 0'
		totals_agree
	done
	ctl 'rotate; new other; delete other'
	cat "$K"/previous >/dev/null
}

@test "confidentiality lockdown refuses a start, and the reports of an earlier one" {
	ctl start
	echo confidentiality >/sys/kernel/security/lockdown
	refused start 'not permitted' lockdown
	run ! cat "$K"/showprocs
	ctl stop
	refused continue 'not permitted' lockdown
	ctl reset
}
