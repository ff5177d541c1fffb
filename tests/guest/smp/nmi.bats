#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# bats file_tags=x86

load ../helpers

teardown_file() {
	rmmod kpnmi
}

send_nmis() {
	taskset -c 0 sh -c "echo $1 >/sys/module/kpnmi/parameters/send"
}

@test "NMIs that land inside the timer's handler and the timing hooks are all counted" {
	load_timed functions
	insmod "$MODULES/nmi/kpnmi.ko"
	ctl 'new timer; new calls; new flat; start event=r1 period=1 idle unwind=check cpus=1'
	echo start stacks hz=20000 cpus=1 >"$K"/instances/timer/ctl
	echo start event=r1 period=1 idle >"$K"/instances/flat/ctl
	echo start event=calls timeline functions=vfs_write >"$K"/instances/calls/ctl
	in_background taskset -c 1 sh -c 'echo empty 0 20000 >/proc/kptimed; echo deep 50 20 >/proc/kpwork'
	sent=0
	until (($(stacks 'hrtimer_interrupt;.*\[kprofiler\]$') > 20 &&
		$(stacks 'kptimed.*;(__cyg_profile|enter_|leave_|kprof_)[^;]* \[kprofiler\]$') > 20)); do
		send_nmis 1000
		holds "$((sent += 1000)) <= 100000"
	done
	finish_background
	for instance in . instances/{timer,calls,flat}; do
		echo stop >"$K/$instance/ctl"
		K=$K/$instance totals_agree
	done
	holds "fact[samples] == $sent"
	read_profile
	holds "fact[samples] == $sent" 'fact[unwind_differences] == 0'
	K=$K/instances/calls read_times
	holds "${t[calls kpnmi.in nmi]} == $sent" "${t[calls t_empty]} % 20000 == 0"
}
