#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Memory, and the cost of reading.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

kilobytes() {
	echo $((($(</sys/module/kprofiler/coresize) + $(fact memory_bytes) + $(fact shared_bytes)) / 1024))
}

row 'loaded, without a profile' "$(kilobytes)" KB 256

ctl start hz=50000
workload mixed 6000 >/dev/null
workload forks 2000 >/dev/null
ctl stop
row 'flat profile of a busy kernel, with the module' "$(kilobytes)" KB 2048 "$(fact samples) samples"

insmod "$MODULES/kpwide.ko"
ctl continue
until (($(wc -l <$K/showdetail) > 50000)); do
	echo 100 >/sys/module/kpwide/parameters/milliseconds
done
ctl stop
row 'samples lost while the kernel hogs the CPU' "$(fact dropped)" samples 0
rmmod kpwide
row 'cat showprocs' "$(cpu_time cat $K/showprocs)" "$unit" 50000000 \
	"$(wc -l <$K/showdetail) buckets in $(wc -l <$K/showprocs) functions"

# Reading each file may cost a quarter more for each stack, at ten times as many.
declare -A each
for count in 10000 100000; do
	ctl start stacks hz=50000 memory=256M
	echo "paths $((count * 28 / 1000)) 20" >/proc/kpwork
	ctl stop
	lines=$(wc -l <$K/showstacks)
	for file in show{procs,modules,detail,stacks,tree} snapshot; do
		cost=$(($(cpu_time cat "$K/$file") / lines))
		row "cat $file, for each of $count stacks" $cost "$unit" "${each[$file]:+$((${each[$file]:-} * 5 / 4))}"
		each[$file]=$cost
	done
done
row 'cat status' "$(timed eval ": \"\$(<$K/status)\"")" "$unit"
for file in showstacks showtree snapshot; do
	row "longest that cat $file holds the CPU" "$(longest-hold cat $K/$file)" "$unit" 1000000
done
