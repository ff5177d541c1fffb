#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# Lockdown cannot be lowered, so this file runs last and its tests in this order.

load ../helpers

@test "under integrity lockdown, /proc does everything" {
	tests/guest/leaks
	echo integrity >/sys/kernel/security/lockdown
	run ! eval 'echo start >/sys/kernel/debug/kprof/ctl'
	while IFS=: read -r event function job; do
		profile "event=$event" eval "$job"
		holds "$(rows "$function") > 0"
	done <<-END
		cpu stacks:deep_bottom:work deep 200 1
		tick stacks:deep_bottom:work deep 200 1
		page-faults stacks:user:workload faults 1000
		offcpu:sleep_70:work sleep 50
		runq:sleep_70:work sleep 50
		lock:take_and_hold:work contend 300 0
		irqoff:with_irqs_off:work irqoff 400 50000
		alloc period=1:borrow_256:work allocate 0 10
		inuse period=1:kpwork:work allocate 0 10
		calls functions=deep_bottom timeline allocs:deep_bottom:work deep 1 1
	END
	totals_agree
	work release 0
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
