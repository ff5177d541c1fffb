#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016 # bats and the helpers set variables; commands expand their own
# Runs the manual's examples as they are printed, with test modules for the reader's own, and
# with shorter waits.

load tool

# example PAGE HEADING NUMBER [SED COMMAND...]: runs that block of that section.
example() {
	local script

	script=$(awk -v heading="$2" -v number="$3" '/^```/ { inside = !inside; count += inside; next }
		!inside && /^#/ { here = index($0, heading); count = 0 }
		here && inside && count == number' "/src/$1" |
		sed -e 's/10s/1s/; s/sleep 10/sleep 1/; s/mydrv_submit/take_and_hold/; s/mydrv_open/keep_1k/' \
			-e "s/mydrv/kpvisitor_a/; s|/var/[a-z]*|$PWD|; ${4:-}")
	[[ $script ]]
	PATH=$PWD:$PATH run -0 bash -ec "$script"
}

recipe() {
	example Documentation/recipes.md "$1" 1 "${2:-}"
}

shell_recipe() {
	example Documentation/recipes.md "$1" 2 "1s|^|cd $K; |; ${2:-}"
}

# program NAME SCRIPT
program() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

@test "manual: the README's two ways to a profile" {
	enter_scratch
	make_tree
	cd tree
	program my-benchmark 'echo split 300 >/proc/kpwork'
	unload
	example README.md kprofiler 1 's/^make && sudo//'
	grep -q split_60 fast.html
	unload
	example README.md kprofiler 2 's/^….*/my-benchmark/'
	has "$output" kpwork.split_60
}

@test "manual: a slow module load" {
	enter_scratch
	install -Dt "lib/modules/$(uname -r)" "$MODULES/kpvisitor_a.ko"
	depmod -b . 2>/dev/null
	echo options kpvisitor_a init_ms=300 >options.conf
	export MODPROBE_OPTIONS="-d $PWD -C $PWD/options.conf"
	recipe 'load so slowly'
	rmmod kpvisitor_a
	has "$output" kpvisitor_a.a_init
	shell_recipe 'load so slowly'
	rmmod kpvisitor_a
	has "$output" kpvisitor_a.a_init
}

@test "manual: a latency spike" {
	enter_scratch
	spin_in_background myapp 'sleep 50'
	program pidof "echo $spinner"
	recipe 'latency spike'
	has "$output" kpwork.sleep_70
	has "$output" '[interrupt]'
	shell_recipe 'latency spike'
	has "$output" 'ns of runq'
}

@test "manual: what happened at night" {
	local day

	enter_scratch
	spin_in_background night 'split 100'
	for day in 1 2; do
		date -s "2030-01-0$day 03:10:05"
		kprof watch -i 1s -F 200 kprof 2>log 3>&- &
		eventually compgen -G "kprof/2030*0${day}T*s-*.kprof"
		kill $!
		wait $!
	done
	date -s '2030-01-02 09:00'
	recipe 'doing at 03:10'
	has "$output" night
	grep -q split_60 night.html
	shell_recipe 'doing at 03:10' 's/sleep 60/sleep 2/; s/; done/; break; done/'
	has "$(kprof report ./[0-9]*.kprof)" kpwork.split_60
}

@test "manual: a contended lock" {
	enter_scratch
	spin_in_background waiter 'contend 50 0'
	recipe 'lock is contended'
	has "$output" kpwork.work_contend
	shell_recipe 'lock is contended'
	has "$output" kpwork.take_and_hold
}

@test "manual: a leak" {
	enter_scratch
	program my-test 'echo allocate 0 "$1" >/proc/kpwork'
	recipe 'What leaks'
	work release 0
	[[ $output =~ more\ +kpwork.keep_16k_of_pages ]]
	shell_recipe 'What leaks'
	work release 0
	has "$output" kpwork.keep_1k
}

@test "manual: a regression" {
	enter_scratch
	program my-benchmark 'echo split 200 >/proc/kpwork; [ ! -e /tmp/patched ] || echo deep 1000 2 >/proc/kpwork'
	recipe 'patch make slower' 's|^# load.*|touch /tmp/patched|'
	rm /tmp/patched
	[[ $output =~ more\ +kpwork.deep_bottom ]]
	shell_recipe 'patch make slower'
	has "$(kprof report /tmp/base-1.kprof)" kpwork.split_60
}

@test "manual: the first examples of commands and of exact timing" {
	enter_scratch
	example Documentation/commands.md 'Commands and options' 1
	has "$(<"$K/status")" 'comm=postgres'
	example Documentation/timing.md 'Exact timing' 1 's/ext4_/vfs_/'
	ctl reset
	has "$output" vmlinux.vfs_
}
