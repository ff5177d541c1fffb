# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016 # bats and the helpers set variables; commands expand their own
# record with the events for waits and allocations, against known answers.

load ../tool

MS=1000000

# figures ARGUMENT...: fills the arrays "self", "count" and "max", and "sum", from a report.
figures() {
	local name weight times largest

	declare -gA self=() count=() max=()
	sum=0
	while IFS=, read -r name _ weight _ _ _ _ _ _ _ times largest; do
		self[$name]=$weight count[$name]=$times max[$name]=$largest sum=$((sum + weight))
	done < <(kprof report --csv "$@" | tail -n +2 | tr -d '"\r')
}

# record_work EVENT WORK [OPTION...]
record_work() {
	kprof record -q -e "$1" "${@:3}" -- sh -c 'echo "$1" >/proc/kpwork' - "$2"
}

@test "offcpu and lock give kind, count, longest wait and waker" {
	enter_scratch
	record_work offcpu 'sleep 1000'
	# The command also waits for its files, for as long as the host takes.
	figures --by kind --module kpwork
	near "${self['[uninterruptible]']}" $((700 * MS)) 2
	near "${self['[interruptible]']}" $((300 * MS)) 2
	figures --by waker --module kpwork
	holds "${count['[interrupt]']} == 2"

	record_work lock 'contend 200 1'
	figures --by kind --function take_and_hold
	near "${max['[rwsem]']}" $((200 * MS)) 1
	# Under lockdep, every mutex goes the way of a contended one.
	[[ $KERNEL == kasan ]] || ends 0 'no lock was contended' kprof record -e lock true
}

@test "irqoff, alloc and inuse have their units and their bias" {
	needs_plain_kernel
	enter_scratch
	record_work irqoff 'irqoff 100 25000'
	figures
	near "${max[kpwork.with_irqs_off]}" $((25 * MS)) 8
	has "$(kprof report)" '# estimated from late timers'

	record_work alloc 'allocate 0 100' -c 1
	figures
	holds "${self[kpwork.borrow_256]} == 25600" "${count[kpwork.borrow_256]} == 100"
	record_work inuse 'allocate 0 100' -c 1
	work release 0
	figures --by kind --module kpwork
	holds "${self['[slab]']} == 100 << 10" "${self['[pages]']} == 1600 << 10"
}

@test "wall adds up to each thread's time, whether it runs, waits for the CPU or is interrupted" {
	enter_scratch
	kprof record -q -e wall -- bash -c 'timed() {
			printf "$1" >/proc/self/comm
			begin=${EPOCHREALTIME/.}
			for work in "${@:2}"; do echo "$work" >/proc/kpwork; done
			echo "$BASHPID $((${EPOCHREALTIME/.} - begin))" >"$1"
		}
		timed sleeper "sleep 100" "sleep 400" "split 50" &
		timed hog "sleep 20" "hog 200" "softirq 400 10" &
		wait'
	for name in hog sleeper; do
		read -r tid us <$name
		figures --by kind --tid "$tid"
		echo "# $name: $sum ns of ${us}000" >&3
		near "$sum" $((us * 1000)) 2
	done
	needs_plain_kernel
	near "${self['[runnable]']}" $((150 * MS)) 10
	no_instances
}

@test "wall of a running process covers the duration, interrupt work included" {
	enter_scratch
	spin_in_background spinner 'split 10'
	work softirq 1500 20 3>&- &
	kprof record -q -e wall -p "$spinner" -d 500ms
	wait $!
	figures --by tid
	echo "# $sum ns of $((500 * MS))" >&3
	near "$sum" $((500 * MS)) 2
	holds "${#self[@]} == 1"
	figures --by context
	holds "${self[softirq]} > 30 * MS"
	has "$(kprof report)" 'at 10000 Hz over 500.0 ms;'
}

@test "the states of wall cover the same time when something else ends the recording" {
	enter_scratch
	spin_in_background sleeper 'sleep 10'
	kprof record -q -e wall -p "$spinner" -- sleep 0.5
	figures
	[[ $(kprof report --json) =~ \"elapsed_ns\":([0-9]+) ]]
	echo "# $sum ns of ${BASH_REMATCH[1]}" >&3
	near "$sum" "${BASH_REMATCH[1]}" 2
}

@test "wall passes each option to the states that take it, and refuses the rest" {
	enter_scratch
	record_work WALL 'naps 20 100' -F 2000 -O min=1ms
	has "$(kprof report)" 'waits were shorter than min='
	has "$(kprof report)" 'at 2000 Hz'
	ends 2 'given twice' kprof record -e wall -e lock true
	ends 2 'does not apply' kprof record -e wall -c 5 true
	no_instances
}
