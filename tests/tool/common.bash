# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # bats sets $stderr

bats_require_minimum_version 1.5.0

top=$(realpath "$BATS_TEST_DIRNAME/../..")
PATH=$top/userspace:$top/build/tool/tests/tool:$PATH
unset DEBUGINFOD_URLS
export LC_ALL=C

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
}

# record FILE LINE...: makes a recording from the lines that mkrecording.c describes.
record() {
	printf '%s\n' "${@:2}" | mkrecording >"$1"
}

# 1000 samples, with recursion, interrupt work, two functions of one name and every label.
record_example() {
	record "$1" 'fact host alpha' 'fact release 6.12.0' \
		'with comm=dd pid=10 tid=10 cgroup=/jobs/io cpu=0' \
		'entry;read+4;checksum+8 [my_drv] 400' \
		'entry;read+9;checksum+12 [my_drv] 100' \
		'entry;read+2 50' \
		'with comm=gzip pid=20 tid=21 cgroup=/jobs2 cpu=1' \
		'entry;walk;walk;walk;checksum [my_drv] 100' \
		'entry;walk;walk 150' \
		'entry;show#2 30' \
		'entry;show 20' \
		'[user] 100' \
		'with context=softirq cpu=3' \
		'[softirq];poll.isra.0 [nic] 50'
}

# is ACTUAL EXPECTED...: compares text with the expected lines.
is() {
	diff -u <(printf '%s\n' "${@:2}") <(printf '%s\n' "$1")
}

# has TEXT PART
has() {
	[[ $1 == *"$2"* ]] || {
		echo "'$2' is not in: $1"
		return 1
	}
}

# refused STATUS MESSAGE COMMAND...
refused() {
	run "-$1" --separate-stderr "${@:3}"
	has "$stderr" "$2"
}

# rows ARGUMENT...: a report's "name self total" lines, indented by depth.
rows() {
	kprof report --json "$@" |
		jq -r '.rows[] | "\(" " * (.depth // 0) // "")\(.name) \(.self.weight) \(.total.weight)"'
}

weight() {
	kprof report --json "$@" | jq .weight
}

folded() {
	kprof export --format folded "$@" | sort
}
