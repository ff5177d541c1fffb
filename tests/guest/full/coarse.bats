#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# For a boot with highres=off.

load ../helpers

@test "without high-resolution timers, samples come at the tick's rate and the bias is stated" {
	profile stacks work deep 1000 1
	holds 'fact[hz] == 250' "$(stacks deep_bottom) > 100"
	grep -q '^# without high-resolution timers' "$K"/showprocs
	totals_agree
	refused 'start event=irqoff' 'not supported' highres=on
}
