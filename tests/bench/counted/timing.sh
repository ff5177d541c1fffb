#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Per timed call of an empty function.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

CALLS=50000
tracing=/sys/kernel/tracing

use() {
	[[ ! -e /proc/kptimed ]] || rmmod kptimed
	insmod "$MODULES/$1/kptimed.ko"
}

function_graph() {
	echo "$1" >$tracing/set_ftrace_filter
	echo function_graph >$tracing/current_tracer
	"$2"
	echo nop >$tracing/current_tracer
	echo >$tracing/set_ftrace_filter
}

kernel_job calls "empty 0 $CALLS" kptimed
kernel_job varied "varied 0 $CALLS" kptimed
kernel_job scopes "empty_scopes 0 $CALLS" kptimed
kernel_job no_scopes "no_scopes 0 $CALLS" kptimed

use plain
alone=$(took calls)
graph=$(per_event calls $CALLS function_graph t_empty)
row 'call timed by name' "$(per_event calls $CALLS ours 'event=calls functions=kptimed:t_empty')" "$unit" \
	$((graph / 2)) "function_graph $graph"
row '  among hundreds of functions' \
	"$(per_event calls $CALLS ours 'event=calls functions=kptimed:t_empty,tcp_*')" "$unit"
plain=$alone
alone=$(took varied)
varied_graph=$(per_event varied $CALLS function_graph 't_empty t_also_empty t_two_empty')

use functions
row 'instrumented call, unlike the last' "$(per_event varied $CALLS ours event=calls)" "$unit" \
	$((varied_graph / 8)) "function_graph $varied_graph"
alone=$plain
cost=$(per_event calls $CALLS ours event=calls)
row 'instrumented call' "$cost" "$unit" $((graph / 8)) "function_graph $graph"
with=$(per_event calls $CALLS ours 'event=calls timeline memory=64M')
row 'timeline event' $(((with - cost) / 2)) "$unit" 60
row '  in the file, per hundred' $(($(wc -c <$K/timeline) * 100 / (2 * CALLS))) bytes 800

use scopes
job writes "bash -c 'exec 3>/proc/kptimed; for _ in {1..5000}; do echo empty_scopes 0 1 >&3; done'"
job system_calls "cpu-time $scratch/writes >$scratch/took"
took system_calls >/dev/null
alone=$(took system_calls)
row 'scope, one in each system call' "$(per_event system_calls 5000 ours event=calls)" "$unit" $((graph / 8))
alone=$(took no_scopes)
row scope "$(per_event scopes $CALLS ours event=calls)" "$unit" $((graph / 10)) "function_graph $graph"
row '  while the profiler is off' "$(per_event scopes $CALLS env)" "$unit" 4
