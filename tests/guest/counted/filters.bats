#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016

load ../helpers

# Starts a shell that runs a command once it is told to, and sets "waiter" to its pid.
prepare() {
	rm -f /tmp/go
	mkfifo /tmp/go
	bash -c "read -r </tmp/go; $1" &
	waiter=$!
}

go() {
	echo >/tmp/go
	wait "$waiter"
}

@test "pid follows new children, orphans included, and counts what it leaves out" {
	mkfifo /tmp/finished
	prepare 'echo deep 50 1 >/proc/kpwork
		( (sleep 0.05; echo deep 100 1 >/proc/kpwork; echo >/tmp/finished) & )'
	profile "pid=$waiter" eval 'go; read -r </tmp/finished; work split 200'
	near "${weight[kpwork.deep_bottom]}" 150 1 3
	holds "$(rows kpwork.split_) == 0" 'fact[filtered] >= 198' 'fact[filtered_kernel] >= 195'
}

@test "children that are born during a stop are followed after it" {
	mkfifo /tmp/born /tmp/later
	prepare '(echo >/tmp/born; read -r </tmp/later; echo deep 100 1 >/proc/kpwork); true'
	ctl "start pid=$waiter; stop"
	echo >/tmp/go
	read -r </tmp/born
	ctl continue
	echo >/tmp/later
	wait
	read_profile
	near "${weight[kpwork.deep_bottom]}" 100 1 2
}

@test "a pid that is used again is not followed" {
	for filter in pid tid; do
		prepare true
		ctl "start $filter=$waiter"
		go
		echo $((waiter - 1)) >/proc/sys/kernel/ns_last_pid
		work deep 100 1 &
		holds "$! == $waiter"
		wait
		holds "$(rows deep_bottom) == 0"
	done
}

@test "pid takes all threads, tid only those named, and comm a glob" {
	for filter in pid tid comm; do
		coproc exec workload threads 100
		read -r name one <&"${COPROC[0]}"
		read -r _ other <&"${COPROC[0]}"
		[[ $name == first ]] || one=$other
		case $filter in
		pid) options="pid=$COPROC_PID" expected=100 ;;
		tid) options="tid=1, $one" expected=0 ;;
		comm) options='comm=f?r*' expected=0 ;;
		esac
		profile "stacks $options" eval "echo >&${COPROC[1]}; wait"
		near "$(stacks '^first;.*deep_bottom')" 100 1 2
		near "$(stacks '^second;.*deep_bottom')" "$expected" 1 2
	done
}

@test "comm takes a name with blanks, or one longer than the kernel keeps" {
	for name in 'Web Content' a-rather-long-program-name; do
		profile "comm=\"$name\"" eval "(printf '$name' >/proc/\$BASHPID/comm; work deep 50 1); work deep 50 1"
		near "${weight[kpwork.deep_bottom]}" 50 1 2
	done
}

@test "cgroup includes descendants, with or without the mount point, and outlives its removal" {
	for path in /outer outer /sys/fs/cgroup/outer/; do
		mkdir -p /sys/fs/cgroup/outer/inner
		ctl "start stacks cgroup=$path"
		(echo 0 >/sys/fs/cgroup/outer/inner/cgroup.procs && work deep 100 1)
		work split 100
		rmdir /sys/fs/cgroup/outer{/inner,}
		ctl stop
		read_profile
		near "${weight[kpwork.deep_bottom]}" 100 1 2
		holds "$(rows kpwork.split_) == 0"
		grep -aq /outer/inner "$K"/snapshot
	done
}

@test "numbers and paths are those of the writer's container" {
	mkdir -p /sys/fs/cgroup/box/inner
	(
		echo 0 >/sys/fs/cgroup/box/cgroup.procs
		exec unshare --pid --fork --cgroup bash -ec '
			echo "start stacks pid=1 cgroup=/inner" >/proc/kprof/ctl
			echo split 50 >/proc/kpwork
			echo 0 >/sys/fs/cgroup/box/inner/cgroup.procs
			echo deep 100 1 >/proc/kpwork'
	)
	rmdir /sys/fs/cgroup/box{/inner,}
	read_profile
	near "${weight[kpwork.deep_bottom]}" 100 1 2
	holds "$(rows kpwork.split_) == 0" "$(grep -ac $'\x06/inner' "$K"/snapshot) == 1"
}

@test "interrupt work passes only when it interrupts a matching task" {
	profile 'comm=spinner' eval 'work softirq 900 30 & (printf spinner >/proc/$BASHPID/comm; work deep 300 1); wait'
	# With PREEMPT_RT a soft timer runs in a thread of its own, and interrupts nobody.
	[[ $KERNEL == rt ]] && percent=0 || percent=30
	share "${weight[kpwork.soft_burst]}" "$percent" 300
}

@test "a target that does not exist is refused" {
	refused 'start pid=1,99999' 'No such process' 'no task with pid 99999'
	refused 'start tid=99999' 'No such process' 'no task with tid 99999'
	refused 'start cgroup=/nowhere' 'No such file' "no cgroup '/nowhere'"
	refused 'start cgroup=/tmp' 'No such file' "no cgroup '/tmp'"
	refused 'start cpus=7' 'out of range' 'cpus='
}
