#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2030,SC2031
# Commands, replies, instances and access.

load ../helpers

replies() {
	ctl "$1"
	[[ $(<"$K/ctl") == "$2" ]] || fail "$1: $(<"$K/ctl")"
}

@test "start, stop, continue and reset reply and act, in both directories" {
	for K in /sys/kernel/debug/kprof /proc/kprof; do
		replies stop 'Profiler is not running.'
		refused continue 'No data' 'use start'
		replies start 'Profiler started.'
		replies continue 'Profiler is already running.'
		work deep 50 1
		replies stop 'Profiler stopped.'
		work deep 50 1
		replies continue 'Profiler continues.'
		work deep 50 1
		read_profile
		near "${weight[kpwork.deep_bottom]}" 100 1 3
		head -n 1 $K/showprocs | grep -q 'KB, running$'
		replies start 'Profiler started.'
		holds "$(rows deep_bottom) == 0"
		replies reset 'Profiler reset.'
		read_profile
		[[ ${fact[state]} == empty && ${fact[memory_bytes]} == 0 ]]
		[[ $(<$K/showprocs) == '0 samples, 0 unknown, 0 ranges, 0KB, not running' ]]
	done
}

@test "both directories have the same files, with their modes" {
	list() { (cd "$1" && stat -c '%n %a' -- * | grep -v ^instances); }
	[[ $(list /proc/kprof) == "$(list /sys/kernel/debug/kprof)" ]]
	[[ $(list /proc/kprof | grep -v ' 400$') == 'ctl 600' ]]
}

@test "case, blanks, CRLF, comments and a byte order mark make no difference" {
	for text in 'START HZ=250 Stacks cpus=0,0' $'  start\thz = 250   stacks  cpus=0, 0 \r\n\r\n' \
		$'\xef\xbb\xbf# set-up; of a sort\r\nreset;;stop\r\nstart stacks=on cpus="0,0" hz=250;'; do
		printf '%s' "$text" >/tmp/commands
		cat /tmp/commands >"$K"/ctl
		grep -qx 'options: event=cpu hz=250 stacks cpus=0,0' "$K"/status
		ctl reset
	done
	ctl "start event=CPU memory=1.5MB duration=0.5H hz= 2.5k pid=1 $$"
	read_profile
	holds 'fact[memory_limit] == 3 << 19' 'fact[hz] == 2500'
	grep -q " pid=1,$$ " "$K"/status
}

@test "a refused write changes nothing, and gives its cause in ctl and the log" {
	ctl start hz=500
	work deep 100 1
	refused 'reset; start hx=5' 'Invalid argument' "unknown option 'hx'; see the help file"
	dmesg | tail -n 1 | grep -q "kprofiler: unknown option 'hx'; see the help file"
	refused 'reset; continue' 'No data' 'no profile'
	refused 'stop; start pid=99999' 'No such process' 99999
	refused 'stop; delete nothing' 'No such file' "no instance 'nothing'"
	refused 'stop now' 'Invalid argument' "unexpected 'now'"
	refused begin 'Invalid argument' "unknown command 'begin'"
	refused hz=5 'Invalid argument' "unknown command 'hz='"
	refused 'start comm= stacks' 'Invalid argument' 'needs a value'
	refused 'view root= min=1' 'Invalid argument' 'view takes'
	refused 'start event=read' 'Invalid argument' 'unknown event'
	refused 'start hz' 'Invalid argument' 'needs a value'
	refused 'start hz=1 hz=2' 'Invalid argument' twice
	refused 'start comm="a' 'Invalid argument' quotation
	refused $'start \e[2J' 'Invalid argument' 'control character'
	refused 'start event=nothing' 'Invalid argument' "unknown event 'nothing'"
	refused 'start period=5' 'Invalid argument' 'does not apply to event=cpu'
	refused 'start event=tick hz=77' 'Invalid argument' fixed
	refused 'start memory=128K pid=1' 'Invalid argument' 'too small'
	refused 'view threshold=101' 'Invalid argument' percentage
	for option in hz=0 hz=50001 hz=99999999999999999999999 divisor=32 depth=0 memory=1K memory=17179869185G duration=0; do
		refused "start $option" 'out of range' "${option%=*}="
	done
	for option in hz= hz=-1 hz=1.000 hz=1,000 hz=10x divisor=3 duration=5parsecs idle=perhaps cpus=x pid=a unwind=up; do
		refused "start $option" 'Invalid argument' "${option%=*}="
	done
	refused "$(printf 'stop;%.0s' {1..33})" 'too long' 'more than 32 commands'
	head -c 20000 /dev/zero | tr '\0' ' ' >/tmp/commands
	run -1 dd if=/tmp/commands of="$K"/ctl bs=20000
	grep -q 'bytes in one write' "$K"/ctl
	printf 's\0t\0o\0p\0' >/tmp/commands
	run -1 dd if=/tmp/commands of="$K"/ctl
	grep -q NUL "$K"/ctl
	read_profile
	[[ ${fact[state]} == running && ${fact[hz]} == 500 ]]
	near "${weight[kpwork.deep_bottom]}" 50 1 2
}

@test "an open ctl reads its own reply, not another's" {
	exec {mine}<>"$K"/ctl
	echo start >&$mine
	ctl stop
	read -r reply <&$mine
	[[ $reply == 'Profiler started.' ]]
	echo nonsense >&$mine || true
	read -r reply <&$mine
	[[ $reply == 'unknown command'* ]]
	exec {mine}>&-
}

@test "help has every command and option, and status's options start the same profile" {
	for word in start stop continue reset rotate view new delete event= hz= period= divisor= stacks \
		depth= unwind= idle cpus= pid= tid= comm= cgroup= duration= memory= gated functions= \
		maxactive= min= timeline allocs; do
		grep -q "^  $word " "$K"/help
	done
	ctl 'start comm="a b;c" depth=5 idle pid=1, 2'
	options=$(sed -n 's/^options: //p' "$K"/status)
	ctl "start $options"
	grep -qxF "options: $options" "$K"/status
}

@test "a report is one picture, taken at open" {
	ctl start
	work deep 50 1
	exec {report}<"$K"/showprocs
	work split 50
	ctl reset
	text=$(cat <&$report)
	exec {report}<&-
	[[ $text == *deep_bottom* && $text != *split_60* ]]
}

@test "instances do not disturb each other" {
	for i in {1..8}; do
		ctl "new p$i"
		echo "start hz=${i}00" >"$K/instances/p$i/ctl"
	done
	work deep 500 1
	ctl 'start; reset; delete p1'
	echo stop >/sys/kernel/debug/kprof/instances/p2/ctl
	work deep 500 1
	for i in {2..8}; do
		K=/proc/kprof/instances/p$i read_profile
		near "${weight[kpwork.deep_bottom]}" $((i == 2 ? 100 : i * 100)) 3 2
	done
	[[ ! -e $K/instances/p1 && ! -e /sys/kernel/debug/kprof/instances/p1 ]]
	refused 'new p2' 'File exists' exists
	refused 'new a; new a' 'File exists' exists
	refused 'new ../up' 'Invalid argument' 'needs a name'
	K=$K/instances/p2 refused 'new inner' 'Invalid argument' 'top ctl'
	[[ ! -e $K/instances/a ]]
}

@test "an owned instance ends with its owner, even on SIGKILL" {
	mkfifo /tmp/ready
	for K in /proc/kprof /sys/kernel/debug/kprof; do
		bash -c "exec 3>$K/ctl; echo new mine owned >&3; echo start >$K/instances/mine/ctl
			echo >/tmp/ready; exec sleep 1d" &
		read -r </tmp/ready
		grep -q running $K/instances/mine/status
		kill -KILL $!
		wait $! || true
		[[ ! -e $K/instances/mine ]]
	done
}

@test "the files of a deleted instance fail cleanly" {
	for K in /proc/kprof /sys/kernel/debug/kprof; do
		ctl new gone
		exec {control}<>$K/instances/gone/ctl {report}<$K/instances/gone/showprocs
		ctl delete gone
		run ! eval "echo start >&$control"
		run ! eval "cat <&$report"
		exec {control}>&- {report}<&-
	done
}

@test "uid 0 is not enough: reading takes CAP_PERFMON, and control CAP_SYS_ADMIN" {
	without() { setpriv --bounding-set="$1" --inh-caps=-all sh -c "$2"; }
	for K in /proc/kprof /sys/kernel/debug/kprof; do
		for file in ctl help status showprocs snapshot; do
			run -1 without -perfmon "cat $K/$file"
			[[ $output == *'not permitted'* ]]
		done
		run ! without -sys_admin "echo start >$K/ctl"
		run ! unshare --user --map-root-user sh -c "cat $K/status || echo start >$K/ctl"
		run ! setpriv --reuid=1000 cat $K/status
		without -sys_admin "grep -q empty $K/status"
		without -perfmon "echo reset >$K/ctl"
	done
}

@test "an ordinary user, uid 0 without capabilities and a container's root can open no file" {
	ctl 'new other; start event=calls timeline; rotate'
	# Prints what it could open, with any of the four access modes.
	# shellcheck disable=SC2016
	try=(perl -e 'for $path (@ARGV) { sysopen(FILE, $path, $_) and print "$path $_\n" for 0 .. 3 }'
		{/proc,/sys/kernel/debug}/kprof/{,instances/other/}{ctl,help,status,previous,snapshot,timeline,show{procs,modules,detail,stacks,tree,times}})
	holds "$("${try[@]}" | wc -l) > 40"
	[[ -z $(setpriv --reuid=1000 --regid=1000 --clear-groups "${try[@]}") ]]
	[[ -z $(setpriv --bounding-set=-all,+dac_override --inh-caps=-all "${try[@]}") ]]
	[[ -z $(unshare --user --map-root-user "${try[@]}") ]]
}

@test "each event works in the least memory that it accepts, and none gets most of the machine's" {
	for event in 'cpu stacks' offcpu irqoff 'inuse period=1K' 'calls timeline functions=vfs_read'; do
		start_in_least_memory "event=$event"
		workload mixed 30
		work irqoff 20 500
		work sleep 5
		ctl stop
		totals_agree
		holds 'fact[samples] > 0' "fact[memory_bytes] <= $kb * 1024"
	done
	refused 'start memory=2G' 'out of range' 'over half'
}

@test "a stopped profiler has no timer and no hook" {
	ctl "start stacks pid=$$"
	grep -q kprof_timer_fire /proc/timer_list
	ctl stop
	run -1 grep kprof_timer_fire /proc/timer_list
	work interrupts 0 20000
	stopped=$(</sys/module/kpwork/parameters/elapsed_ns)
	rmmod kprofiler
	work interrupts 0 20000
	near "$stopped" "$(</sys/module/kpwork/parameters/elapsed_ns)" 5
}

@test "the ctl parameter runs at load, and a bad one fails the load" {
	rmmod kprofiler
	run -1 insmod "$BUILD/kprofiler.ko" 'ctl="new early; start hx=1"'
	[[ ! -e $K ]]
	insmod "$BUILD/kprofiler.ko" 'ctl="new early; start stacks hz=500"'
	work deep 100 1
	read_profile
	near "${weight[kpwork.deep_bottom]}" 50 1 2
	[[ -d $K/instances/early && ${fact[unwinder]} != none ]]
}

@test "options reach ctl= even when the shell has taken its quotes off" {
	options=$(sed -n '/^Options/,/^$/s/^  \([a-z][a-z]*\).*/\1/p' "$K"/help)
	rmmod kprofiler
	for option in $options; do
		grep -qa "__param_str_$option" "$BUILD/kprofiler.ko"
	done
	run -1 insmod "$BUILD/kprofiler.ko" ctl="start pid=99999"
	[[ $output == *'Invalid parameters'* ]]
	insmod "$BUILD/kprofiler.ko" ctl="start stacks hz=250"
	grep -qx 'options: event=cpu hz=250 stacks' "$K"/status
}

@test "the memory= that a refusal advises is enough" {
	for options in 'pid=1' 'event=offcpu pid=1' 'event=inuse pid=1' 'event=calls timeline functions=vfs_read'; do
		refused "start $options memory=128K" 'Invalid argument' 'too small'
		[[ $(<"$K"/ctl) =~ give\ ([0-9]+K) ]]
		ctl "start $options memory=${BASH_REMATCH[1]}"
	done
}

@test "/proc alone is enough" {
	umount /sys/kernel/debug /sys/kernel/tracing
	for event in cpu tick; do
		profile "event=$event stacks" work deep 100 1
		holds "${weight[kpwork.deep_bottom]} > 8"
	done
	mount -t debugfs debugfs /sys/kernel/debug
	mount -t tracefs tracefs /sys/kernel/tracing
}
