#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # bats sets $stderr
# What root writes: never where another user's link leads, and never a kernel address.

load tool

PLANTED='another user could have planted'

# Makes "precious", which must stay as it is, and "theirs", which belongs to user 2000.
make_places() {
	enter_scratch
	mkdir precious theirs theirs/out
	echo first >precious/profile.kprof
	chown 2000 theirs
}

precious_is_untouched() {
	[[ $(ls -A precious) == profile.kprof && $(<precious/profile.kprof) == first ]]
}

# link OWNER TARGET NAME
link() {
	ln -s "$2" "$3"
	chown -h "$1" "$3"
}

@test "root follows no link that another user owns, or could have moved" {
	make_places
	mkdir -m 1777 sticky
	mkdir -m 777 open
	link 2000 ../precious sticky/theirs
	link 0 ../precious theirs/moved
	link 0 ../precious open/moved
	link 0 sticky/theirs second-hand
	sample=/src/tests/samples/v1-x86-64-offcpu.kprof
	for way in sticky/theirs theirs/moved open/moved "$PWD/second-hand/."; do
		SUDO_UID=1234 ends 1 "$PLANTED" kprof export $sample -o "$way/profile.kprof"
	done
	ends 1 "$PLANTED" kprof record -o sticky/theirs/profile.kprof touch ran
	ends 1 "$PLANTED" kprof watch sticky/theirs/history
	ends 1 "$PLANTED" kprof serve --token-file sticky/theirs/new/token
	link 2000 "$PWD/precious/profile.kprof" profile.kprof
	ends 1 'is a symbolic link' kprof record touch ran
	link 0 loop loop
	ends 1 'Too many levels' kprof export $sample -o loop/a.csv
	precious_is_untouched
	[[ ! -e ran ]]
}

@test "it follows its own links, and those of the user behind sudo" {
	make_places
	link 2000 "$PWD/own" theirs/link
	link 0 theirs/out own
	umask 0
	SUDO_UID=2000 kprof record -q -o theirs/link/a.kprof -o /proc/self/cwd/own/b.csv true
	[[ $(stat -c '%u %a' theirs/out/*) == $'2000 600\n2000 600' ]]
}

@test "a link that is planted while it records takes neither the file, the earlier one nor the rescue" {
	make_places
	TMPDIR=theirs/out ends 1 "$PLANTED" kprof record -q -o theirs/out/profile.kprof \
		sh -c 'rmdir theirs/out; ln -s ../precious theirs/out; exit 3'
	precious_is_untouched
	[[ $stderr =~ saved\ ([^ ]*/rescued-[^ ]*) && $(stat -c %a "${BASH_REMATCH[1]}") == 600 ]]
	rm "${BASH_REMATCH[1]}"
}

@test "a timeline stays in the directory where it began, and is not read back through a link" {
	make_places
	kprof time -q vfs_write --timeline -o theirs/out/profile.kprof -o a.trace.json -- \
		sh -c 'mv theirs/out theirs/away; ln -s ../precious theirs/out; echo >/dev/null'
	precious_is_untouched
	[[ $(ls -A theirs/away) == profile.kprof ]]
	grep -q vfs_write a.trace.json
}

# In hex, in decimal, or as the varint of a recording or of pprof: the top 16 bits are set.
has_address() {
	gzip -cdf "$1" | perl -0777 -ne \
		'exit !/ffff[0-9a-f]{12}|\b18446[0-9]{15}\b|[\x80-\xff]{7}\xff\xff\x01/i'
}

@test "no export holds a kernel address" {
	enter_scratch
	outputs=(-o{a.kprof,a.html,a.svg,a.folded,a.pb.gz,a.csv,a.json,a.txt})
	for event in 'record -e cpu' 'record -e inuse -c 4096 -a' 'time vfs_* --timeline -O allocs -oa.trace.json'; do
		read -ra words <<<"$event"
		kprof "${words[@]}" -q "${outputs[@]}" -- sh -c 'echo split 100 >/proc/kpwork; cat /proc/modules' >modules
		for file in a.*; do
			! has_address "$file" || fail "$event: $file"
		done
	done
	address=$(awk '$1 == "kpwork" { print $6 }' modules)
	has_address <(echo "$address")
	has_address <(printf %u "$address")
	has_address <(perl -e 'for ($n = hex $ARGV[0]; $n; $n >>= 7) { print chr($n & 127 | ($n > 127) << 7) }' \
		"$address")
}
