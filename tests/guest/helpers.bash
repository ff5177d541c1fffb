# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# For suites that run in a guest. Forks are slow there, so these mostly use the shell alone.

bats_require_minimum_version 1.5.0

K=/proc/kprof
MODULES=$BUILD/tests/modules

# Loading the profiler takes a second under emulation, so it stays from test to test.
setup() {
	[[ -d $K ]] || insmod "$BUILD/kprofiler.ko"
	[[ -e /proc/kpwork ]] || insmod "$MODULES/kpwork.ko"
	ctl 'reset; view'
}

teardown() {
	local instance

	# What a failed test has left running would keep bats waiting.
	touch /tmp/finish
	# shellcheck disable=SC2046
	kill $(jobs -p) 2>/dev/null || true
	[[ ! -e /proc/kptimed ]] || rmmod kptimed
	for instance in /proc/kprof/instances/*/; do
		instance=${instance%/}
		[[ ! -d $instance ]] || echo "delete ${instance##*/}" >/proc/kprof/ctl
	done
}

fail() {
	echo "$*" >&2
	return 1
}

ctl() {
	echo "$*" >"$K/ctl"
}

work() {
	echo "$*" >/proc/kpwork
}

# profile OPTIONS COMMAND...
profile() {
	ctl "start $1"
	"${@:2}"
	ctl stop
	read_profile
}

# start_in_least_memory OPTIONS: leaves the size in "kb".
start_in_least_memory() {
	for ((kb = 128; kb < 1024; kb += 32)); do
		! ctl "start $1 memory=${kb}K" 2>/dev/null || return 0
	done
	fail "never started: $(<"$K/ctl")"
}

# Fills the arrays "fact", from status, and "weight", from showprocs.
read_profile() {
	declare -gA fact=() weight=()
	eval "$(awk -F': ' '$2 ~ /^[0-9a-z]+$/ { print "fact[" $1 "]=" $2 }' "$K/status"
		awk 'rows { name = $0; sub(/^ *[0-9]+ /, "", name); sub(/ [^ ]+$/, "", name)
			print "weight[\"" name "\"]=" $1 } !NF { rows = 1 }' "$K/showprocs")"
}

# The sum of the lines of showstacks whose stack matches an extended regular expression.
stacks() {
	PATTERN=$1 awk '{ count = $NF; sub(/ [0-9]+$/, "") } $0 ~ ENVIRON["PATTERN"] { sum += count }
		END { printf "%.0f\n", sum }' "$K/showstacks"
}

# The sum of the rows of showprocs whose name matches.
rows() {
	PATTERN=$1 awk 'rows && $2 ~ ENVIRON["PATTERN"] { sum += $1 } !NF { rows = 1 }
		END { printf "%.0f\n", sum }' "$K/showprocs"
}

# holds EXPRESSION...: shell arithmetic, with the profile shown if it is false.
# The host's timing moves a guest's clock, so a test that misses a bound is run once more, and the
# log says so. An equation has no such excuse.
holds() {
	local expression

	for expression; do
		((expression)) || [[ ${excused:-} ]] || {
			if [[ $expression != *[=!]=* ]] && ((BATS_TEST_TRY_NUMBER == 1)); then
				BATS_TEST_RETRIES=1
				echo "# measuring again: $BATS_TEST_DESCRIPTION: $expression" >&3
			fi
			head -n 25 "$K/status" "$K/showprocs"
			fail "false: $expression"
		}
	done
}

# For a test whose figures take an ordinary kernel's speed, slab sizes or locks. Under a sanitizer it
# is judged only by its totals and by the kernel's own checks.
needs_plain_kernel() {
	excused=$CHECKED
}

# near VALUE EXPECTED PERCENT [SLACK]. A sanitizer takes up to a fifth of the time.
near() {
	local off=$((${1:-0} - $2))

	holds "${off#-} * 100 <= $2 * ($3 + (CHECKED ? 20 : 0)) + ${4:-0} * 100 + 0 * ${1:-0}"
}

# share COUNT PERCENT TOTAL: within 4.5 standard errors, and 1% for the work's own overhead.
share() {
	local off=$((100 * ${1:-0} - $2 * $3))

	off=$((${off#-} - (CHECKED ? 10 : 1) * $3))
	off=$((off > 0 ? off : 0))
	holds "$off * $off <= 20 * $3 * $2 * (100 - $2) + 0 * ${1:-0}"
}

# refused COMMAND ERROR REPLY: the write fails with that strerror text, and ctl gives the reason.
refused() {
	local reply

	! printf '%s\n' "$1" 2>/tmp/error >"$K/ctl" || fail "accepted: $1"
	reply=$(<"$K/ctl")
	[[ $(</tmp/error) == *"$2"* && $reply == *"$3"* && $reply == *'; '* ]] ||
		fail "$1: $(</tmp/error): $reply"
}

# Every report of a stopped profile has the same total.
totals_agree() {
	local total unknown excused=''

	read_profile
	total=${fact[weight]} unknown=$(stacks '(^|;)\[unknown\]$')
	# Those whose stack was dropped show only in the count.
	((!fact[dropped])) || [[ ${fact[unit]} != samples ]] || unknown=${fact[unknown]}
	holds "$(rows .) + $unknown == $total" "$(stacks .) == $total" \
		"$(awk 'rows { sum += $1 } !NF { rows = 1 } END { printf "%.0f", sum }' "$K/showmodules") + $unknown == $total" \
		"$(awk 'rows { sum += $(NF - 1) } !NF { rows = 1 } END { printf "%.0f", sum }' "$K/showdetail") + $unknown == $total" \
		"$(awk '$1 ~ /^[0-9]/ && $2 ~ /%/ { sum += $3 } END { printf "%.0f", sum }' "$K/showtree") == $total"
}

# in_background COMMAND...: repeats it until finish_background.
in_background() {
	rm -f /tmp/finish
	(until [[ -e /tmp/finish ]]; do "$@" >/dev/null; done) 3>&- &
	background+=($!)
}

finish_background() {
	local pid

	touch /tmp/finish
	for pid in "${background[@]}"; do
		wait "$pid"
	done
	background=()
}

# until_fact NAME LEAST
until_fact() {
	until awk -v key="$1:" -v least="$2" '$1 == key { exit $2 < least }' "$K/status"; do
		sleep 0.3
	done
}

come_and_go() {
	insmod "$MODULES/kpvisitor_a.ko" init_ms=5 core_ms=5 exit_ms=5 && rmmod kpvisitor_a &&
		insmod "$MODULES/kpvisitor_b.ko" init_ms=5 core_ms=5 && rmmod kpvisitor_b
}

# compare_walks COUNT: so many walks of mixed work, a third each plain, under kretprobes, and
# under the graph tracer as well.
compare_walks() {
	local tracing=/sys/kernel/tracing

	ctl start unwind=check hz=10000 memory=256M
	in_background workload mixed 100
	in_background eval 'bpf-spin plain 20; bpf-spin caller 20 helper; workload forks 10'
	in_background eval 'come_and_go; work softirq 20 30; work deep 10 30'
	until_fact unwind_checked $(($1 / 3))
	printf 'r:kp_%s %s\n' vfs_write{,} handle_mm_fault{,} tcp_v4_rcv{,} bpf_test_run{,} \
		>$tracing/kprobe_events
	echo 1 >$tracing/events/kprobes/enable
	until_fact unwind_checked $(($1 * 2 / 3))
	echo 'vfs_* tcp_* shmem_* *_fault' >$tracing/set_ftrace_filter
	echo function_graph >$tracing/current_tracer
	until_fact unwind_checked "$1"
	ctl stop
	finish_background
	echo nop >$tracing/current_tracer
	echo 0 >$tracing/events/kprobes/enable
	echo | tee $tracing/kprobe_events >$tracing/set_ftrace_filter

	read_profile
	echo "# ${fact[unwind_checked]} walks, ${fact[unwind_differences]} differences" >&3
	holds 'fact[unwind_differences] == 0' \
		"$(stacks '(;return_to_handler|rethook_trampoline|\[kprofiler\]);') == 0"
	for part in softirq bpf_prog_ kpvisitor_ exc_page_fault rethook 'graph|return_to'; do
		holds "$(stacks "$part") > 0"
	done
}

# load_timed plain|scopes|functions [PARAMETER...]
load_timed() {
	[[ ! -e /proc/kptimed ]] || rmmod kptimed
	insmod "$MODULES/$1/kptimed.ko" "${@:2}"
}

timed() {
	echo "$*" >/proc/kptimed
}

# time_calls OPTIONS COMMAND...
time_calls() {
	profile "event=calls $1" "${@:2}"
	read_times
}

# Fills the array "t" from showtimes: t[COLUMN NAME], with names of kptimed less their module.
read_times() {
	declare -gA t=()
	eval "$(awk '$1 == "calls" { columns = split($0, heading); next } columns {
		name = $0; for (i = 1; i < columns; i++) sub(/^ *[0-9]+ /, "", name); sub(/^kptimed\./, "", name)
		for (i = 1; i < columns; i++) print "t[\047" heading[i] " " name "\047]=" $i }' "$K/showtimes")"
}

# A recording's own total, by a reader that knows only the format.
recorded_weight() {
	perl tests/guest/read-recording.pl weight "$1"
}
