# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # bats sets $stderr
# Directories of recordings, the choice of a time, and counting each interval once.

load common

export TZ=Europe/Berlin

# minute TIME LINE...: adds to ./history the minute from then, which ends a little late as real ones do.
minute() {
	local begin

	begin=$(date -d "$1" +%s)
	mkdir -p history
	record "history/$(date -ud "@$begin" +%Y%m%dT%H%M%SZ)-60s-$((++serial)).kprof" \
		'fact profile x' "fact interval $serial" 'fact watched 1' 'fact elapsed_ns 60000000000' \
		"fact begin_ns ${begin}060000000" "fact end_ns $((begin + 60))060000000" "${@:2}"
}

# Each minute's weight is a bit of the sum.
two_nights() {
	minute '2026-07-01 03:10' 'main;quiet 1000' 'main;storm 24'
	minute '2026-07-02 03:09' 'main;quiet 1'
	minute '2026-07-02 03:10' 'main;quiet 1024' 'main;storm 1024'
	minute '2026-07-02 03:11' 'main;quiet 4'
	minute '2026-07-02 03:12' 'main;quiet 8'
}

# interval FILE NUMBER ELAPSED ROW
interval() {
	record "$1" 'fact profile x' "fact interval $2" "fact elapsed_ns $3" "$4"
}

verdicts() {
	kprof diff --json "$@" | jq -r '.rows[] | select(.verdict != "noise") | "\(.name) \(.verdict)"' | sort
}

@test "history: a period takes the intervals that it more than grazes, and the heading names them" {
	two_nights
	is "$(weight history)" 3085
	is "$(weight history/ --since '2026-07-02 03:10')" 2060
	is "$(weight history --until '2026-07-02 03:10')" 1025
	is "$(weight history --since '2026-07-02 03:10' --until 03:12)" 2052
	is "$(weight history --since '2026-07-02 03:10:30' --until +1m)" 2052
	is "$(weight history --since '2026-07-02 03:11:20' --until +1s)" 4
	is "$(weight history --at '2026-07-02 03:10')" 2048
	is "$(weight history --at 2026-07-02T01:11:59Z)" 4
	is "$(folded history --at '2026-07-02 03:12')" 'main;quiet 8'
	has "$(kprof report history --since 2026-07-02)" \
		'in 4 recordings; 2026-07-02 03:09:00 to 03:13:00 CEST'
	cat history/* | gzip >joined
	is "$(weight joined --at '2026-07-02 03:11')" 4
}

@test "history: times count from the present" {
	minute '3 hours ago' 'a 1'
	minute '30 minutes ago' 'a 2'
	is "$(weight history --since -1h)" 2
	is "$(weight history --until '1 hour ago')" 1
	is "$(weight history --since "$(date -d '4 hours ago' '+%H:%M %z')" --until now)" 3
}

@test "history: a wrong or empty time is refused with the remedy" {
	two_nights
	refused 2 "bad --since 'teatime'; give a time such as" kprof report history --since teatime
	refused 2 'is not after' kprof report history --since -1h --until -2h
	refused 2 'choose --at, or' kprof report history --at 03:10 --until 04:00
	refused 2 'give --since once' kprof report history --since -1h --since -2h
	refused 2 'in quotes' kprof report history --since yesterday 03:10
	refused 1 'reach from 2026-07-01 03:10:00 to 2026-07-02 03:13:00 CEST' \
		kprof report history --at '2026-07-01 12:00'
	record undated 'a 1'
	refused 1 'says when it was made' kprof report undated --since -1h
}

@test "history: other files are passed over, and a damaged one is left out and counted" {
	two_nights
	gzip history/*-2.kprof
	echo notes >history/README
	head -c 100 history/*-3.kprof >history/.kprof-partial
	mkfifo history/pipe.kprof
	mkdir history/directory.kprof
	is "$(weight history)" 3085

	{ cat history/*-5.kprof && echo junk; } >history/$'bad\e.kprof'
	rm history/*-5.kprof
	run -0 --separate-stderr kprof report history
	has "$stderr" 'history/bad\x1b.kprof: damaged'
	has "$output" '3077 samples'
	has "$output" '# 1 file(s) could not be read'
	refused 1 'cannot rule out' kprof diff --fail-on-regression history history
}

@test "history: diff compares two times of one directory, or one time of two" {
	local night=(--at '2026-07-02 03:10') expected=('vmlinux.quiet less' 'vmlinux.storm more')

	two_nights
	for baseline in yesterday -1d '24 hours ago' 2026-07-01 'yesterday 03:10'; do
		is "$(verdicts history "${night[@]}" --baseline "$baseline")" "${expected[@]}"
	done
	is "$(verdicts history --until 2026-07-02 --vs "${night[@]}")" "${expected[@]}"
	run -0 kprof diff history --since '2026-07-02 03:11' --until 03:13 --baseline 03:09 -o change.svg
	has "$output" 'old: 1 run(s), 2049 observations'
	has "$output" '# old: 2026-07-02 03:09:00 to 03:11:00 CEST'
	has "$output" '# new: 2026-07-02 03:11:00 to 03:13:00 CEST'
	grep -q storm change.svg

	mv history other
	minute '2026-07-02 03:10' 'main;storm 1000'
	minute '2026-07-02 03:11' 'main;quiet 9000'
	is "$(verdicts other history "${night[@]}")" "${expected[@]}"
	refused 2 'add --at or --since' kprof diff history --baseline yesterday
	refused 2 'or two times' kprof diff history "${night[@]}"
}

@test "history: a merged file counts once beside its sources, its parts and itself" {
	interval a 0 5 'f 1'
	interval b 1 5 'f 10'
	interval c 2 5 'f 100'
	kprof merge a b -o ab
	kprof merge ab c a -o abc
	for files in 'ab a' 'b ab a' 'ab ab'; do
		# shellcheck disable=SC2086
		is "$(weight $files)" 11
	done
	is "$(weight ab c)" 111
	is "$(weight ab abc c)" 111
	is "$(kprof report --json abc ab | jq .facts.recordings)" 3
	refused 1 'holds the same run' kprof diff ab a --vs c
}

@test "history: what overlaps in part is refused, unless the sources settle it" {
	interval a 0 5 'f 1'
	interval b 1 5 'f 10'
	interval earlier 1 2 'f 4'
	interval later 1 9 'f 30'
	interval c 2 5 'f 100'
	record nameless 'f 1000'
	kprof merge a b -o ab
	kprof merge b c -o bc
	kprof merge a nameless -o mixed
	refused 1 'overlap in part' kprof report ab bc
	refused 1 'ab and later overlap in part' kprof report ab later
	is "$(weight ab earlier)" 11
	is "$(weight ab later a)" 31
	is "$(weight ab bc a b c)" 111
	is "$(weight mixed a)" 1001
}

@test "history: a merged file does not pass for a part of its time" {
	two_nights
	kprof merge history --since 2026-07-02 -o history/night.kprof
	is "$(weight history)" 3085
	is "$(weight history --at '2026-07-02 03:11')" 4
	is "$(weight history/night.kprof --since '2026-07-02 03:09' --until 03:13)" 2061
	refused 1 'only a part of it' kprof report history/night.kprof --at '2026-07-02 03:11'
}

@test "watch: wrong usage is refused before anything is made" {
	refused 2 'name one directory' kprof watch
	refused 2 'name one directory' kprof watch one two
	refused 2 '100ms or more' kprof watch -i 10ms history
	refused 2 'give it a unit' kprof watch --keep 7 history
	refused 2 'such as 500M' kprof watch --max-size 500 history
	refused 2 'such as 500M' kprof watch --max-size 5X history
	refused 2 'no timeline' kprof watch -O timeline history
	[[ ! -e history ]]
}
