# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016 # bats and the helpers set variables; commands expand their own

load tool

SPLIT=(sh -c 'echo split 300 >/proc/kpwork')

@test "one command gives the top functions, a page and a recording, for the user behind sudo" {
	enter_scratch
	ctl start
	SUDO_UID=1234 SUDO_GID=99 ends 0 'saved fast.html' \
		kprof record -o fast.html -o profile.kprof -- sh -c 'echo hello; "$@"; :' - "${SPLIT[@]}"
	[[ $output == hello ]]
	has "$stderr" 'by timer at 1000 Hz'
	has "$stderr" kpwork.split_60
	lacks "$stderr" $'\e'
	grep -q '<canvas' fast.html
	[[ $(stat -c '%u %g %a' fast.html profile.kprof) == $'1234 99 600\n1234 99 600' ]]
	has "$(kprof export --format folded)" ';work_split [kpwork];split_60 [kpwork] '
	no_instances
	has "$(<"$K/status")" 'state: running'
}

@test "it follows only the command, says what went elsewhere, and -a takes that too" {
	enter_scratch
	spin_in_background other 'deep 20 3'
	ends 0 'fell in other tasks; record -a' kprof record "${SPLIT[@]}"
	table --by task
	holds 'self[sh] > 0 && self[other] == 0'
	kprof record -q -a -- "${SPLIT[@]}"
	table --by task
	holds 'self[sh] > 0 && self[other] > 0'
}

@test "it passes on the command's status, and a failed run keeps the earlier file" {
	enter_scratch
	echo first >profile.kprof
	ends 127 'not on the PATH' kprof record no-such-command
	ends 126 'Permission denied' kprof record ./profile.kprof
	ends 2 "unknown option 'hx'; see the help file, /proc/kprof/help" kprof record -O hx=1 touch ran
	ends 1 'no PMU' kprof record -e cycles touch ran
	ends 1 'no task with pid' kprof record -p 4000000 touch ran
	ends 1 'cannot create' kprof record -o missing/x.kprof touch ran
	[[ $(ls -A) != *@(ran|.kprof-)* && $(<profile.kprof) == first ]]

	ends 3 'is now profile.kprof.old' kprof record sh -c 'exit 3'
	ends 137 'is now profile.kprof.old2' kprof record sh -c 'kill -9 $$'
	[[ $(<profile.kprof.old) == first ]]
	kprof report
	no_instances
}

@test "options reach the module as one word each" {
	enter_scratch
	kprof record -q -F 500 -C 0-1 -O stacks=off -O 'comm=a; new b' -o - -- \
		sh -c 'ls /proc/kprof/instances >instances; cat /proc/kprof/instances/*/status' \
		>profile.kprof 2>status
	has "$(<status)" 'hz=500 stacks=off cpus=0-1 comm="a; new b"'
	[[ $(<instances) =~ ^kprof-[0-9.]+$ ]]
	has "$(kprof report)" 'at 500 Hz'
}

@test "a module without text is no reason to doubt the rights" {
	enter_scratch
	insmod "$MODULES/kpdata.ko"
	ends 0 kpwork.split_60 kprof record "${SPLIT[@]}"
	rmmod kpdata
	[[ ! ${stderr,,} =~ permi|sudo|kptr ]] || fail "$stderr"
}

@test "a perf event is counted" {
	enter_scratch
	kprof record -q -e page-faults -c 1 workload faults 1000
	table --by task
	holds 'self[workload] >= 1000 && self[workload] < 1200'
}

@test "-d ends the recording, and the command runs to its own end" {
	enter_scratch
	ends 0 'saved profile.kprof' kprof record -d 200ms
	ends 5 'waiting for sh' kprof record -d 0.1 -o early.kprof \
		sh -c 'until [ -e early.kprof ]; do sleep 0.1; done; exit 5'
}

@test "-p and -t end with their tasks, whose names cannot steer a placeholder" {
	enter_scratch
	for option in -p -t; do
		rm -f spinning
		spin_in_background $'../a b\e' 'deep 20 3'
		spun=$spinner name=_._a_b_.$spinner.
		kprof record -q $option "$spinner" -o "%c.%p.%t.%%.kprof" 3>&- &
		eventually instance_counts 20
		end_spinner
		wait $!
		table --by pid --context task "$name"2???????-??????.%.kprof
		holds "self[$spun] > 0 && self[$spun] == sum"
	done
}

@test "Ctrl-C in a terminal saves what there is, after showing progress" {
	enter_scratch
	spin_in_background other 'split 20'
	terminal 'kprof record'
	shows '[0-9]+ s, [1-9][0-9]* samples'
	keys C-c
	shows 'saved profile.kprof.status 0'
	has "$(kprof report)" kpwork.split_60
}

@test "SIGTERM saves and reaches the command, and SIGKILL leaves nothing behind" {
	enter_scratch
	kprof record -q sh -c 'trap "exit 7" TERM; while :; do echo split 20 >/proc/kpwork; done' 3>&- &
	eventually sh -c 'grep -q kpwork.split_60 "$1"/instances/*/showprocs' - "$K"
	kill $!
	wait $! || status=$?
	((status == 7))
	has "$(kprof report)" kpwork.split_60

	kprof record -q -o killed.kprof 3>&- &
	eventually instance_counts 1
	kill -9 $!
	wait $! || true
	no_instances
	[[ $(ls -A) == profile.kprof ]]
}

@test "a recording that does not fit is saved elsewhere, and the earlier file stays" {
	enter_scratch
	mkdir small
	mount -t tmpfs -o size=4k tmpfs small
	echo first >small/x.html
	TMPDIR=$PWD ends 1 'No space left' kprof record -q -o small/x.html "${SPLIT[@]}"
	[[ $(ls -A small) == x.html && $(<small/x.html) == first ]]
	umount small
	has "$stderr" "$(echo "$PWD"/rescued-*.kprof)"
	has "$(kprof report rescued-*.kprof)" kpwork.split_60
	TMPDIR=$PWD ends 1 'standard output: No space left' sh -c 'kprof record -q -o - true >/dev/full'
	has "$stderr" rescued-
}

@test "a profile that is taken away is reported" {
	enter_scratch
	ends 1 'the profile is gone' kprof record -q \
		sh -c 'echo delete "$(ls /proc/kprof/instances)" >/proc/kprof/ctl'
	[[ ! -e profile.kprof ]]
}

@test "with standard error or output closed, nothing that is printed reaches the module" {
	enter_scratch
	refusals=$(dmesg | grep -c kprofiler:) || true
	kprof record -d 10ms 2>&-
	ends 1 'Bad file descriptor' bash -c 'TMPDIR=. kprof record -q -d 10ms -o - >&-'
	[[ $(dmesg | grep -c kprofiler:) == "$refusals" ]]
}
