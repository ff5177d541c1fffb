#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# bats file_tags=x86
# Lockdown cannot be lowered, so that test comes last.

load ../../helpers

# Pages on the per-CPU lists are free too.
in_use_kb() {
	sleep 1
	echo 3 >/proc/sys/vm/drop_caches
	awk '/^MemTotal/ { kb += $2 } /^(MemFree|Cached|AnonPages):/ { kb -= $2 }
		$1 == "count:" { kb -= 4 * $2 } END { print kb }' /proc/{meminfo,zoneinfo}
}

@test "a thousand loads, profiles and unloads leak nothing" {
	cycles() {
		for ((i = 0; i < $1; i++)); do
			busybox rmmod kprofiler
			busybox insmod /tmp/kprofiler.ko 'ctl="new other; start stacks memory=1M"'
			work deep 2 3
			ctl rotate
			read -r _ <"$K"/showtree
		done
	}
	cp "$BUILD/kprofiler.ko" /tmp
	cycles 20
	before=$(in_use_kb)
	cycles 1000
	after=$(in_use_kb)
	echo "# $((after - before)) KB more in use" >&3
	holds "$after - $before < 500"
}

@test "under integrity lockdown, a build signed with a trusted key loads and works, and no other" {
	rmmod kprofiler
	echo integrity >/sys/kernel/security/lockdown
	run ! insmod "$BUILD/kprofiler.ko"
	insmod "$BUILD/signed/kprofiler.ko"
	profile stacks work deep 100 1
	near "${weight[kpwork.deep_bottom]}" 100 1 2
	profile event=offcpu work sleep 100
	near "${weight[kpwork.sleep_70]}" 70000000 2
}
