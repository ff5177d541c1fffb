#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A sample with its stack, in ordinary work. Each profile starts with a cold cache.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"

# compare WHAT: for the job "timed".
compare() {
	compare_stacks timed "stack in $1" 2
	row '  dropped' "$(fact dropped)" samples 0 "of $(fact samples)"
}

# measure WHAT SCRIPT. Some of these wait, so the figure is time on the CPU.
measure() {
	job work "set -e; cd $scratch; $2"
	job timed "cpu-time $scratch/work >$scratch/took"
	compare "$1"
}

# Without the headers, since the cost of asking the host for them varies by more than ours.
gcc -E -D_GNU_SOURCE -o "$scratch/source.i" tests/programs/workload.c
run_from_scratch "$(gcc -print-prog-name=cc1)" as
measure 'a compile' 'cc1 -quiet -O1 -fpreprocessed source.i -o source.s; as source.s'
measure 'loopback TCP' 'workload tcp 20000'
measure 'a fork storm' 'workload forks 2000'
measure '10,000 threads' 'workload crowd 10000'

cp -r kmod "$scratch"
mkdir "$scratch/disk"
cp build/bench/ext4.img "$scratch"
modprobe -a loop ext4
mount -o loop "$scratch/ext4.img" "$scratch/disk"
# shellcheck disable=SC2016
measure 'ext4' 'for i in 1 2 3 4 5 6 7 8; do cp -r kmod disk/$i; sync -f disk; done; rm -r disk/[1-8]; sync -f disk'
umount "$scratch/disk"

load_200_modules
# These time themselves: the scheduler charges the rest of a stretch in the kernel to whoever woke in it.
job timed "for module in /proc/kpw[0-9]*; do echo fixed 0 30000 >\$module; done
	awk '{ sum += \$1 } END { print sum }' /sys/module/kpw[0-9]*/parameters/elapsed_ns >$scratch/took"
compare '200 modules'
rmmod kpw{100..299}
