#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# One minute of mixed work at 1000 Hz, recorded by both profilers at once.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/helpers.bash"

ctl start stacks duration=60s
perf_record -a -g -e cpu-clock -F 1000 -- sh -c '
	busy() { while grep -q running /proc/kprof/status; do workload "$@"; done >/dev/null; }
	busy mixed 1000 & busy forks 100; wait'
row 'dropped in a minute of mixed work' "$(fact dropped)" samples 0 "of $(fact samples)"
perf=$(stat -c %s "$scratch/perf.data")
row 'its recording' "$(wc -c <$K/snapshot)" bytes $((perf / 10)) "perf $perf"
