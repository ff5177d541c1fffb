#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154

load ../helpers

# bats test_tags=x86
@test "a million cached walks equal the kernel's" {
	compare_walks 1000000
}

@test "three hundred modules are told apart" {
	for i in {100..399}; do
		sed "s/kpvisitor_a/kpvisit_$i/g" "$MODULES/kpvisitor_a.ko" >/tmp/visitor.ko
		((i != 250)) || ctl start hz=2000
		insmod /tmp/visitor.ko exit_ms=20
	done
	rmmod kpvisit_{100..399}
	ctl stop
	# A stalled host can turn all of one module's samples into [blind].
	holds "$(grep -cE ' kpvisit_[0-9]+\.a_exit ' "$K"/showprocs) > 290"
	# On arm64, calls to the kernel pass through veneers that no symbol covers.
	[[ $(uname -m) == aarch64 ]] && most=$(($(rows a_exit) / 20)) || most=0
	holds "$(rows 'kpvisit.*unknown') <= $most"
}

@test "a fork storm loses no stack at the defaults" {
	in_background workload forks 100
	in_background workload forks 100
	profile stacks sleep 30
	finish_background
	holds 'fact[dropped] == 0' 'fact[kernel] > 5000'
}
