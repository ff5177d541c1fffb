# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # the helpers set variables

load tool

# What stands between the column titles and the name in the first row, and between two rows.
FIRST=$'(function|task)\n[ 0-9.%]+'
NEXT=$'\n[ 0-9.%]+'

@test "top sorts, searches, shows callers and pauses" {
	spin_in_background spinner 'split 50'
	terminal "kprof top -i 300ms -p $spinner"
	shows 'kpwork.split_60'
	keys a
	shows 'sorted by self, adding up'

	keys / s p l i t _ x BSpace Enter
	shows "matching 'split_'.*${FIRST}kpwork.split_60${NEXT}kpwork.split_30${NEXT}kpwork.split_10"
	lacks "$screen" vmlinux
	keys s s
	shows "sorted by name.*${FIRST}kpwork.split_10${NEXT}kpwork.split_30"
	keys Down Enter
	shows "callers of kpwork.split_30.*${FIRST}kpwork.split_30${NEXT}kpwork.work_split${NEXT}kpwork.run_work"
	keys Left Left s s
	shows "sorted by total, adding up.*${FIRST}vmlinux"

	keys p
	shows PAUSED
	paused=$screen
	samples=$(awk '$1 == "samples:" { print $2 }' "$K"/instances/*/status)
	eventually instance_counts $((samples + 1000))
	shows PAUSED
	[[ $screen == "$paused" ]]
	keys p
	shows 'kprof top: '
	[[ ${screen#*$'\n'} != "${paused#*$'\n'}" ]]

	tmux resize-window -x 12 -y 3
	keys End
	tmux resize-window -x 100 -y 30
	shows $'^([^\n]*\n){29}Enter callers'
	keys q
	shows 'status 0'
	no_instances
}

@test "top shows a task's name as text, and ends with the task" {
	spin_in_background $'\e[2J\n\xc3\xa9' 'split 50'
	terminal "kprof top -i 200ms -p $spinner"
	shows 'kprof top'
	keys g g
	shows 'by task.*\\x1b\\x5b2J\\x0a'$'\xc3\xa9'
	end_spinner
	shows 'have ended.status 0'
}

@test "top's errors outlast its screen, and Ctrl-C gives the terminal back" {
	terminal 'kprof top -i 200ms; echo "first $?"; kprof top -F 99; stty -a | grep -o " icanon"'
	shows 'samples'
	ctl delete "$(ls "$K/instances")"
	shows 'at 99 Hz'
	keys C-c
	shows 'the profile is gone.*first 1. icanon.status 0'
}
