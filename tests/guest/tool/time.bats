#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2034,SC2154 # the helpers share variables
# kprof time, and the tool's reading of exact timing against the module's own.

load tool

# The lines of a timing table, in an order that does not depend on ties.
times_of() {
	awk '$1 == "calls" { found = 1 } found && !/^#/' | sort
}

# calls NAME: from the table in $output.
calls() {
	awk -v name="kptimed.$1" '$NF == name { print $1 }' <<<"$output"
}

# The command that writes its arguments to the test module.
# shellcheck disable=SC2016
TIMED=(sh -c 'echo "$*" >/proc/kptimed' -)

@test "report equals showtimes and showtree, also from the timeline and after a merge" {
	enter_scratch
	load_timed functions
	profile 'event=calls allocs timeline' eval \
		'timed basics 0 2; timed recurse 0 20; timed allocate 0 3; timed scopes 0 1; timed interrupted 0'
	cat "$K/snapshot" >snapshot.kprof
	cat "$K/timeline" >timeline.kprof
	times_of <"$K/showtimes" >expected
	has "$(<expected)" kptimed.t_recurse
	kprof merge timeline.kprof snapshot.kprof timeline.kprof -o merged.kprof
	kprof report snapshot.kprof | times_of | diff expected -
	kprof report merged.kprof | times_of | diff expected -
	diff <(kprof export timeline.kprof --format trace) <(kprof export merged.kprof --format trace)

	# As total, self, calls, mean and max.
	awk '$2 ~ /[0-9]%$/ { print $1, $3, $5, $6, $7 }' "$K/showtree" | sort >expected
	kprof report --tree --threshold 0 --csv snapshot.kprof | tr -d '\r' |
		awk -F, 'NR > 1 { print $7, $3, $12, $13, $14 }' | sort | diff expected -
}

@test "time counts by name, prints the table, and passes on the command's status" {
	enter_scratch
	load_timed plain
	run -3 --separate-stderr kprof time 'kptimed:t_*' '!t_inner' -- \
		sh -c 'echo basics 0 3 >/proc/kptimed; exit 3'
	holds "$(calls t_outer) == 3" "$(calls t_empty) == 303"
	lacks "$output" t_inner
	has "$stderr" 'saved profile.kprof'
	diff <(times_of <<<"$output") <(kprof report | times_of)
	ends 1 t_outer kprof time t_outre -- touch ran
	[[ ! -e ran ]]
}

@test "time needs no glob for scopes, and a trace no recording" {
	enter_scratch
	load_timed scopes
	run -0 --separate-stderr kprof time --timeline -o a.trace.json -- "${TIMED[@]}" empty_scopes 0 7
	holds "$(calls empty) == 7" "$(grep -c '"name":"kptimed.empty"' a.trace.json) == 7"
	[[ ! $(find . -name '*.kprof*') ]]
}

@test "a timeline reaches its file while the profile runs, and names the line of a call" {
	enter_scratch
	load_timed plain
	kprof time t_spread --timeline -a 2>/dev/null >table 3>&- &
	spinner=$!
	eventually sh -c 'grep -q KPROF .kprof-*'
	timed spread 0 50
	eventually sh -c 'grep -q run_spread .kprof-*'
	end_spinner
	output=$(<table)
	holds "$(calls t_spread) == 50"

	line=$(grep -n 't_spread(count--)' /src/tests/modules/timed/calls.c)
	run -0 kprof report --slowest -n 1 --debug-info "$MODULES/plain/kptimed.ko"
	has "$output" "calls.c:${line%%:*}"$'\n# 49 more calls'
	has "$output" " bash $BASHPID "
}

@test "what a paused reader loses is counted, and the report names the remedy" {
	enter_scratch
	load_timed functions
	# shellcheck disable=SC2016
	kprof time -q -a --timeline -O memory=1M -- sh -c 'kill -STOP $PPID
		echo empty 0 20000 >/proc/kptimed; kill -CONT $PPID'
	rmmod kptimed
	read -r kept lost < <(perl /src/tests/guest/read-recording.pl events profile.kprof |
		awk '$2 == "lost" { lost += $9; next } { kept++ } END { print kept, lost }')
	holds "$kept > 0 && $lost > 0" "$kept + $lost == 40000"
	run -0 kprof report
	holds "$(calls t_empty) == 20000"
	has "$output" "# $lost timeline events were lost; raise memory= or min="
}

@test "a full disk ends a timeline early, and its rows are rescued" {
	enter_scratch
	load_timed functions
	mkdir small
	mount -t tmpfs -o size=8k none small
	run --separate-stderr env TMPDIR="$PWD" kprof time --timeline -o small/a.kprof -- \
		"${TIMED[@]}" empty 0 5000
	umount small
	holds "$status == 1"
	has "$stderr" 'No space left'
	has "$(kprof report rescued-*.kprof)" kptimed.t_empty
}

@test "record and top take the event calls" {
	enter_scratch
	load_timed plain
	ends 0 kptimed.t_empty kprof record -e calls -O functions=t_empty -- "${TIMED[@]}" empty 0 5
	terminal 'kprof top -i 300ms -e calls -O functions=t_spread'
	shows 'calls'
	keys a
	# shellcheck disable=SC2016
	eventually eval 'timed spread 0 5; screen_matches "s +100.0%.*kptimed.t_spread"'
	keys q
	shows 'status 0'
}
