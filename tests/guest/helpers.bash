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
holds() {
	local expression

	for expression; do
		((expression)) || { head -n 25 "$K/status" "$K/showprocs"; fail "false: $expression"; }
	done
}

# near VALUE EXPECTED PERCENT [SLACK]
near() {
	local off=$((${1:-0} - $2))

	holds "${off#-} * 100 <= $2 * $3 + ${4:-0} * 100 + 0 * ${1:-0}"
}

# share COUNT PERCENT TOTAL: within 4.5 standard errors, and 1% for the work's own overhead.
share() {
	local off=$((100 * ${1:-0} - $2 * $3))

	off=$((${off#-} > $3 ? ${off#-} - $3 : 0))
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
	local total unknown

	read_profile
	total=${fact[weight]} unknown=$(stacks '(^|;)\[unknown\]$')
	holds "$(rows .) + $unknown == $total" "$(stacks .) == $total" \
		"$(awk 'rows { sum += $1 } !NF { rows = 1 } END { printf "%.0f", sum }' "$K/showmodules") + $unknown == $total" \
		"$(awk 'rows { sum += $3 } !NF { rows = 1 } END { printf "%.0f", sum }' "$K/showdetail") + $unknown == $total" \
		"$(awk '$1 ~ /^[0-9]/ && $2 ~ /%/ { sum += $3 } END { printf "%.0f", sum }' "$K/showtree") == $total"
}
