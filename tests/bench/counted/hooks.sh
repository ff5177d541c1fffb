#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Per context switch, contention and allocation, beside peers that also give stacks.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

COUNT=40000
offcputime=$(command -v offcputime || command -v offcputime-libbpf)

offcputime_tool() {
	"$offcputime" &
	until [[ $(readlink "/proc/$!/fd"/*) == *bpf?link* ]]; do
		[[ -e /proc/$!/fd/0 ]] || return
		sleep 0.1
	done
	sleep 1
	"$1"
	kill $!
	wait $! || true
}

# compare WHAT JOB OPTIONS EVENTS_PER_COUNT PEER COST...
compare() {
	beside "$1" "$(per_event "$2" $COUNT ours "$3")" 3 "${@:5}"
	row '  outside the filter, per event' "$(per_event "$2" $((COUNT * $4)) ours "$3 pid=$bystander")" "$unit" 60
}

exec {idle}> >(read -r _)
bystander=$!

# At one real-time priority, each switch is a sleep, whatever the hooks cost.
job switches "chrt -f 1 workload switches $COUNT >$scratch/took"
took switches >/dev/null
alone=$(took switches)
# shellcheck disable=SC2016
bpftrace=$(per_event switches $COUNT bpf 'tracepoint:sched:sched_switch {
	if (args->prev_state) { @left[tid] = nsecs; @stack[tid] = kstack; }
	$left = @left[args->next_pid];
	if ($left) { @[@stack[args->next_pid]] = sum(nsecs - $left); delete(@left[args->next_pid]); } }
	END { clear(@left); clear(@stack); clear(@); }')
peers=(offcputime "$(per_event switches $COUNT offcputime_tool)" bpftrace "$bpftrace")
# A switch and a wake-up are two events.
compare 'context switch, offcpu' switches event=offcpu 2 "${peers[@]}"
# shellcheck disable=SC2016
compare 'context switch, runq' switches event=runq 2 bpftrace "$(per_event switches $COUNT bpf '
	tracepoint:sched:sched_waking { @ready[args->pid] = nsecs; }
	tracepoint:sched:sched_switch { @stack[tid] = kstack; if (!args->prev_state) { @ready[tid] = nsecs; }
	$ready = @ready[args->next_pid];
	if ($ready) { @[@stack[args->next_pid]] = sum(nsecs - $ready); delete(@ready[args->next_pid]); } }
	END { clear(@ready); clear(@stack); clear(@); }')"

kernel_job handoffs "handoffs 0 $COUNT"
alone=$(took handoffs)
# A mutex that sleeps begins at least twice, and ends once.
compare contention handoffs event=lock 3 \
	perf "$(per_event handoffs $COUNT perf_record -a -g -e lock:contention_begin -e lock:contention_end/call-graph=no/)" \
	bpftrace "$(per_event handoffs $COUNT bpf 'tracepoint:lock:contention_begin /!@began[tid]/ { @began[tid] = nsecs; }
		tracepoint:lock:contention_end /@began[tid]/ { @[kstack] = sum(nsecs - @began[tid]); delete(@began[tid]); }
		END { clear(@began); clear(@); }')"

kernel_job churn "churn 0 $COUNT"
alone=$(took churn)
peers=(perf "$(per_event churn $COUNT perf_record -a -g -e kmem:kmalloc)"
	bpftrace "$(per_event churn $COUNT bpf 'tracepoint:kmem:kmalloc { @[kstack] = sum(args->bytes_alloc); } END { clear(@); }')")
compare 'allocation, alloc period=1' churn 'event=alloc period=1' 1 "${peers[@]}"
compare 'allocation and free, inuse period=1' churn 'event=inuse period=1' 2 "${peers[@]}"
row 'allocation of 256 bytes, alloc by default' "$(per_event churn $COUNT ours event=alloc)" "$unit"
exec {idle}>&-
