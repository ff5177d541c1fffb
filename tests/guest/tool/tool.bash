# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154 # bats sets $stderr
# For the suites that run kprof against the module.

load "${BASH_SOURCE[0]%/*}/../helpers"

AS_NOBODY=(setpriv --reuid 65534 --regid 65534 --clear-groups)

enter_scratch() {
	cd "$BATS_TEST_TMPDIR" || return
}

has() {
	[[ $1 == *"$2"* ]] || fail "'$2' is not in: $1"
}

lacks() {
	[[ $1 != *"$2"* ]] || fail "'$2' is in: $1"
}

# ends STATUS MESSAGE COMMAND...
ends() {
	run "-$1" --separate-stderr "${@:3}"
	has "$stderr" "$2"
}

# eventually COMMAND...: the limit only keeps a failure from hanging the suite.
eventually() {
	local limit=$((SECONDS + 90))

	until "$@" 2>/dev/null; do
		((SECONDS < limit)) || fail "never true: $*" || return
		sleep 0.1
	done
}

# table ARGUMENT...: fills the array "self" from a report, and "sum" with its total.
table() {
	local name weight

	declare -gA self=()
	sum=0
	while read -r weight name; do
		self[$name]=$weight sum=$((sum + weight))
	done < <(report_rows "$@")
}

# "WEIGHT NAME" for each row of a report that has weight of its own.
report_rows() {
	kprof report "$@" | awk 'first && $1 + 0 { name = $first
			for (i = first + 1; i <= NF; i++) name = name " " $i
			print $1, name }
		$1 == "self" { first = $5 == "total" ? 7 : 4 }'
}

# instance_counts LEAST: some instance has that many samples.
instance_counts() {
	awk -v least="$1" '$1 == "samples:" && $2 >= least { found = 1 } END { exit !found }' \
		"$K"/instances/*/status
}

no_instances() {
	! compgen -G "$K/instances/*" >/dev/null
}

# Makes ./tree, as make leaves it.
make_tree() {
	mkdir -p tree/userspace
	cp "$(command -v kprof)" tree/userspace
	cp "$BUILD/kprofiler.ko" tree
	chmod -R go-w tree
}

unload() {
	[[ ! -d $K ]] || rmmod kprofiler
}

# terminal COMMAND: runs it in an 80x24 terminal, which then shows its status.
terminal() {
	tmux -u -f /dev/null new-session -d -x 80 -y 24 \
		"export LC_ALL=C.UTF-8; trap : INT; $1; echo \"status \$?\"; read -r _" 3>&-
}

keys() {
	tmux send-keys "$@"
}

screen_matches() {
	screen=$(tmux -u capture-pane -p)
	[[ $screen =~ $1 ]]
}

# shows REGEX: waits for it, and leaves the text in "screen".
shows() {
	eventually screen_matches "$1" || fail "$screen"
}

# spin_in_background NAME WORK: a task of that name repeats it; its pid is "spinner".
spin_in_background() {
	# shellcheck disable=SC2016
	sh -c 'printf %s "$1" >/proc/self/comm; echo >"$3"; while :; do echo "$2" >/proc/kpwork; done' \
		- "$1" "$2" "$BATS_TEST_TMPDIR/spinning" 3>&- &
	spinner=$!
	eventually test -e "$BATS_TEST_TMPDIR/spinning"
}

end_spinner() {
	kill "$spinner"
	wait "$spinner" || true
	spinner=
}

teardown() {
	[[ ! ${spinner:-} ]] || end_spinner
	[[ ! ${screen:-} ]] || tmux kill-server
}
