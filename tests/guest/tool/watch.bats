# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # bats and the helpers set variables

load tool

# watch ARGUMENT...: into ./history, in the background; its pid is "spinner", which teardown ends.
watch() {
	kprof watch -i 200ms "$@" history 2>log 3>&- &
	spinner=$!
}

# finish SIGNAL STATUS
finish() {
	local status=0

	kill "-$1" "$spinner"
	wait "$spinner" || status=$?
	spinner=
	((status == $2)) || fail "status $status: $(<log)"
}

pause() {
	kill -STOP "$spinner"
	eventually grep -q 'State:.T' "/proc/$spinner/status"
}

has_saved() {
	compgen -G "history/*s-$1.kprof" >/dev/null
}

serials() {
	printf '%s\n' history/*s-*.kprof | sed 's/.*-//; s/\..*//' | sort -n | xargs
}

# fact KEY ARGUMENT...
fact() {
	kprof report --json "${@:2}" | sed -n "s/.*\"$1\": *\([0-9]*\).*/\1/p" | head -n 1
}

@test "watch: no call is lost or counted twice between intervals, and SIGTERM saves the last" {
	local calls=0

	enter_scratch
	watch -e calls -O functions=__x64_sys_syncfs
	eventually has_saved 1
	until has_saved 5; do
		sync -f . . . . .
		calls=$((calls + 5))
	done
	sync -f .
	finish TERM 0
	has "$(kprof report history)" " from $((calls + 1)) calls"
	no_instances
}

@test "watch: samples at a low rate, in intervals that adjoin, for the user behind sudo alone" {
	enter_scratch
	SUDO_UID=1234 SUDO_GID=99 watch
	until has_saved 4; do
		work split 100
	done
	SUDO_UID=1234 ends 1 'another kprof is watching there' kprof watch history
	finish INT 0
	[[ $(stat -c '%u %g %a' history history/* | uniq) == $'1234 99 700\n1234 99 600' ]]
	has "$(kprof report history)" 'at 19 Hz'
	has "$(kprof export history --since -1h --format folded)" ';work_split [kpwork];split_'
	# The two are readings of the clock, a few instructions apart.
	for serial in 1 2 3; do
		gap=$(($(fact begin_ns history/*-$((serial + 1)).kprof) - $(fact end_ns history/*-$serial.kprof)))
		((gap >= 0 && gap < 100000000)) || fail "a gap of $gap ns"
	done
}

@test "watch: kill -9 harms no file, and the next run clears up and numbers on" {
	enter_scratch
	watch
	eventually has_saved 2
	finish KILL 137
	eventually no_instances
	cksum history/* >sums
	echo precious >target
	ln -sf "$PWD/target" history/.kprof-partial
	kprof watch -d 100ms history
	[[ $(<target) == precious && ! -L history/.kprof-partial ]]
	[[ $(cksum history/* | grep -cFf sums) == "$(wc -l <sums)" ]]
	[[ $(serials) == "$(seq $(($(wc -l <sums) + 1)) | xargs)" ]]
	run -0 --separate-stderr kprof report history
	[[ ! $stderr ]]
}

@test "watch: a full disk costs its intervals, which are counted, and watching goes on" {
	local lost

	enter_scratch
	mkdir history
	mount -t tmpfs -o size=2M,mode=700 small history
	watch
	eventually has_saved 1
	pause
	cksum history/* >sums
	run ! dd if=/dev/zero of=history/filler bs=4k
	kill -CONT "$spinner"
	eventually grep -q '2 interval(s) not saved' log
	has "$(<log)" 'No space left on device'
	rm history/filler
	eventually grep -q 'saving again' log
	finish TERM 1
	lost=$(awk '/saving again/ { sum += $5 } END { print sum }' log)
	run -0 --separate-stderr kprof report history
	[[ ! $stderr && $(cksum history/* | grep -cFf sums) == "$(wc -l <sums)" ]]
	umount history
	has "$output" "# $lost interval(s) before or among these are missing"
}

@test "watch: deletes by age and by size, and only its own files" {
	local others=(notes.kprof 20010101T000000Z-60s-1.kprof.gz 20010101T000000Z-60s-01.kprof) now

	enter_scratch
	mkdir -m 700 history
	cd history
	now=$(date -u +%Y%m%dT%H%M%SZ)
	touch "${others[@]}" 20010101T000000Z-60s-5.kprof
	ln -s notes.kprof 20010101T000000Z-60s-2.kprof
	truncate -s 1M "$now"-0s-{6,7,8}.kprof
	kprof watch -d 100ms .
	[[ ! -e 20010101T000000Z-60s-5.kprof && -e $now-0s-6.kprof ]]
	kprof watch -d 100ms --max-size 1.5MiB .
	ls "${others[@]}" 20010101T000000Z-60s-2.kprof
	enter_scratch
	[[ $(serials) == '01 2 8 9 10' ]]
}

@test "watch: a clock that steps stops nothing, and deletes nothing" {
	local step

	enter_scratch
	watch
	eventually has_saved 2
	for step in 10 -10; do
		: >log
		pause
		date -s "$step years"
		kill -CONT "$spinner"
		eventually grep -aq 'the clock stepped' log
	done
	eventually has_saved $(($(serials | wc -w) + 2))
	finish TERM 0
	[[ $(serials) == "$(seq "$(serials | wc -w)" | xargs)" ]]
	[[ $(printf '%s\n' history/*) != *Z-[0-9][0-9][0-9][0-9]* ]]
}

@test "watch: refuses a link or a shared directory, outlives its directory, and ends with its instance" {
	enter_scratch
	mkdir -m 700 private theirs
	mkdir -m 1777 shared
	chown 1234 theirs
	ln -s private link
	ends 1 'is a symbolic link' kprof watch link/
	ends 1 'another user owns it or can write there' kprof watch shared
	ends 1 'another user owns it or can write there' kprof watch theirs
	ends 1 'cannot create' kprof watch missing/history
	rmdir private shared theirs

	watch
	eventually has_saved 1
	eventually rm -r history
	eventually compgen -G 'history/*.kprof'
	ctl "delete $(ls "$K/instances")"
	wait "$spinner" && fail 'it succeeded'
	spinner=
	has "$(<log)" 'the profile is gone'
}

@test "watch: needs no capability but the two that its unit grants" {
	enter_scratch
	setpriv --no-new-privs --bounding-set -all,+sys_admin,+perfmon kprof watch -d 300ms -i 100ms history
	has_saved 1
}
