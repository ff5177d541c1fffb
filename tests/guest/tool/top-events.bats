# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # the helpers set variables

load tool

@test "top shows wall time by state and waker, with counts" {
	spin_in_background sleeper 'sleep 50'
	terminal "kprof top -e wall -F 100 -i 300ms -p $spinner"
	shows 'of wall.* ms .*kpwork.sleep_70'
	keys g g g g g g g g
	shows 'by kind.*count +longest.*\[blocked\]'
	keys g
	shows 'by waker.*\[interrupt\]'
	keys q
	shows 'status 0'
	no_instances
}
