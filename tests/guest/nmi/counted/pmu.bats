#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# For the arm64 kernel whose PMU interrupt is an NMI.

load ../../helpers

@test "the PMU's NMI names a function that runs with interrupts off, where the timer is blind" {
	profile 'event=cycles period=1000000 stacks' work irqoff 1000 5000
	near "$(stacks 'work_irqoff \[kpwork\];with_irqs_off \[kpwork\]$')" $((fact[weight] / 2)) 10
	holds 'fact[samples] > 900' 'fact[missed] == 0'
	totals_agree
	profile '' work irqoff 1000 5000
	holds "$(rows with_irqs_off) < 10" 'fact[blind] > 350'
}

@test "it lands inside the timer's handler, and both profiles add up" {
	ctl new timer
	echo start stacks hz=20000 >"$K"/instances/timer/ctl
	profile 'event=cycles period=100000 stacks' work deep 300 30
	echo stop >"$K"/instances/timer/ctl
	holds "$(stacks '^\[hardirq\];.*hrtimer_interrupt;') > 50"
	totals_agree
	K=$K/instances/timer totals_agree
}
