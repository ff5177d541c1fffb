#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154

@test "a recording from the arm64 guest reads here, with the rows of its showprocs and showstacks" {
	cd "$BATS_TEST_DIRNAME/../.."
	out=$BATS_TEST_TMPDIR
	scripts/build 6.12-arm64
	# shellcheck disable=SC2016
	scripts/guest -k 6.12-arm64 -i -o "$out" sh -ec '
		insmod $BUILD/tests/modules/kpwork.ko
		insmod $BUILD/kprofiler.ko
		cd /proc/kprof
		echo start stacks >ctl
		echo twins 300 >/proc/kpwork
		echo softirq 100 30 >/proc/kpwork
		workload mixed 500
		echo stop >ctl
		cp snapshot showprocs showstacks /out'
	userspace/kprof export "$out/snapshot" -o "$out/ours.folded"
	diff <(sort "$out/ours.folded") <(sort "$out/showstacks")
	userspace/kprof report "$out/snapshot" >"$out/report"
	read -r weight name _ < <(grep 'twin#2' "$out/showprocs")
	grep -qE " $weight .* $name\$" "$out/report"
}
