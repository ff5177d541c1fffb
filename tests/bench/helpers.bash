# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# On the counted clock a nanosecond is an instruction. Elsewhere figures are times, with no verdict.

set -euo pipefail
shopt -s inherit_errexit
K=/proc/kprof
MODULES=$BUILD/tests/modules
scratch=$(mktemp -d)
missed=0
HZ=10000
[[ ${COUNTED:-} ]] && unit=instructions || unit=ns

finish() {
	local status=$?

	[[ ! -e /proc/kptimed ]] || rmmod kptimed
	rmmod kprofiler kpwork
	rm -rf "$scratch"
	exit $((status || missed))
}

insmod "$BUILD/kprofiler.ko"
insmod "$MODULES/kpwork.ko"
trap finish EXIT
# Until something has seeded it, the kernel takes a slow way to each random number.
head -c 1 /dev/urandom >/dev/null
# Where a mapping lands changes the work by more than a profiler does.
[[ ! ${COUNTED:-} ]] || echo 0 >/proc/sys/kernel/randomize_va_space

ctl() {
	echo "$*" >"$K/ctl"
}

fact() {
	awk -v key="$1:" '$1 == key { print $2 }' "$K/status"
}

# row WHAT FIGURE UNIT [MOST [BESIDE]]: a line for tests/bench/table.awk. A cost that is far below
# zero was not measured properly.
row() {
	local verdict=''

	if [[ ! $2 =~ ^-?[0-9]+$ ]]; then
		verdict='MISSED for lack of a figure' missed=1
	elif [[ ${4:-} && (${COUNTED:-} || $3 != ns) ]]; then
		((-$4 <= $2 && $2 <= $4)) && verdict="<= $4" || verdict="MISSED $4" missed=1
	fi
	printf '%s\t%s\t%s\t%s\t%s\n' "$1" "$2" "$3" "$verdict" "${5:-}"
}

# The counted clock leaps ahead whenever a guest waits for its root's files, even to close them.
# run_from_scratch PROGRAM_OR_LIBRARY...
run_from_scratch() {
	local programs name

	programs=$(for name; do command -v "$name" || ls "$name"; done)
	{
		echo "$programs"
		# ldd fails on a static program.
		xargs ldd <<<"$programs" 2>&1 | awk '$2 == "=>" { print $3 }' || true
	} | sort -u | xargs cp -t "$scratch"
	export PATH=$scratch:$PATH LD_LIBRARY_PATH=$scratch
}

least() {
	printf '%s\n' "$@" | sort -n | head -n 1
}

# A job is a script that leaves the nanoseconds that its work took in $scratch/took.
job() {
	printf '#!/bin/sh\n%s\n' "$2" >"$scratch/$1"
	chmod +x "$scratch/$1"
}

# kernel_job NAME WORK [MODULE]
kernel_job() {
	local module=${3:-kpwork}

	job "$1" "echo $2 >/proc/$module; cat /sys/module/$module/parameters/elapsed_ns >$scratch/took"
}

# took JOB [COMMAND...]: runs the job under a command, which takes it as its last argument.
took() {
	rm -f "$scratch/took"
	# In the background, since any test of its status would make it go on after an error.
	"${@:2}" "$scratch/$1" >"$scratch/log" 2>&1 &
	wait $! || { cat "$scratch/log" >&2 && false; }
	grep . "$scratch/took"
}

# per_event JOB COUNT COMMAND...: what the command adds to $alone, for each of so many events.
per_event() {
	local with

	with=$(took "$1" "${@:3}")
	echo $(((with - ${alone:?}) / $2))
}

# Lets the kernel's deferred work end, which costs nothing on the counted clock.
rest() {
	sleep "$([[ ${COUNTED:-} ]] && echo 10 || echo 1)"
}

# per_sample JOB COMMAND...: what the command adds for each sample at $HZ. The work's own cost can
# drift, so it is measured again each time.
per_sample() {
	local with alone

	rest
	with=$(took "$@")
	rest
	alone=$(took "$1")
	echo $(((with - alone) * 1000000000 / (with * HZ)))
}

# beside WHAT OURS FRACTION PEER COST...: the target is that fraction of the cheapest peer's cost.
beside() {
	local peers=("${@:4}") costs=() text='' i

	for ((i = 0; i < ${#peers[@]}; i += 2)); do
		costs+=("${peers[i + 1]}")
		text+="${text:+, }${peers[i]} ${peers[i + 1]}"
	done
	row "$1" "$2" "$unit" $(($(least "${costs[@]}") / $3)) "$text"
}

median_of_three() {
	local first second third

	first=$("$@")
	second=$("$@")
	third=$("$@")
	printf '%s\n' "$first" "$second" "$third" | sort -n | sed -n 2p
}

# compare_stacks JOB WHAT FRACTION. Runs differ by a good part of our cost, but not of the peers'.
compare_stacks() {
	took "$1" >/dev/null
	beside "$2" "$(median_of_three per_sample "$1" afresh "hz=$HZ stacks")" "$3" \
		perf "$(per_sample "$1" perf_record -a -g --kernel-callchains -e cpu-clock -F $HZ)" \
		bpftrace "$(per_sample "$1" bpf "profile:hz:$HZ { @[kstack] = count(); } END { clear(@); }")"
}

# Copies of kpwork, each under a name of its own.
load_200_modules() {
	local i

	objcopy --strip-debug "$MODULES/kpwork.ko" "$scratch/lean.ko"
	for i in {100..299}; do
		sed "s/kpwork/kpw$i/g" "$scratch/lean.ko" >"$scratch/copy.ko"
		insmod "$scratch/copy.ko"
	done
}

# Commands for took.

ours() {
	ctl "start $1"
	# The kernel's workers clear up after the last profile.
	sleep "${SETTLE:-0.3}"
	"$2"
	ctl stop
}

# The cache of unwind rules goes with the last profile.
afresh() {
	ctl reset
	ours "$@"
}

perf_record() {
	perf record -q -B -N -m 64M -o "$scratch/perf.data" "$@"
}

bpf() {
	bpftrace -e "$1" -c "/bin/sh $2"
}

# cpu_time COMMAND...: as cpu-time, but also for shell functions, and only to the millisecond.
cpu_time() {
	local TIMEFORMAT='%3U %3S' times

	times=$({ time "$@" >/dev/null 2>"$scratch/log"; } 2>&1)
	awk '{ printf "%.0f\n", ($1 + $2) * 1e9 }' <<<"$times"
}

# timed COMMAND...: the nanoseconds that pass. The counted clock leaps while a file is fetched.
timed() {
	local begin=${EPOCHREALTIME/./}

	"$@" >/dev/null
	echo $(((${EPOCHREALTIME/./} - begin) * 1000))
}
