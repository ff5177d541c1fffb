#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Arming and disarming about a thousand functions, waits included.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

globs=('tcp_*' 'inet_*' 'sock_*' 'udp_*' 'ip_*' 'skb_*')
list() {
	local IFS=,

	echo "${globs[*]/#/$1}"
}

export BPFTRACE_MAX_PROBES=4096 BPFTRACE_MAX_BPF_PROGS=4096
ulimit -n 16384
job nothing ''
# So that its files are in memory.
bpf 'kprobe:tcp_close { @ = 1; }' "$scratch/nothing" >/dev/null
bpftrace=$(timed bpf "$(list kprobe:) { @began[tid] = nsecs; }
	$(list kretprobe:) { @ = hist(nsecs - @began[tid]); }" "$scratch/nothing" 2>/dev/null)
cost=$(SETTLE=0 timed ours "event=calls functions=$(list '')" true)
row 'arming and disarming about 1,000 functions' $((cost / 1000000)) ms $((bpftrace / 2000000)) \
	"bpftrace $((bpftrace / 1000000)); $(fact timed_functions) functions"
