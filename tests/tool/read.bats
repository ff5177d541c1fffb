#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # common.bash sets $top

load common

craft() {
	python3 "$BATS_TEST_DIRNAME/chunks.py" "$1" >crafted
}

# damaged EXPRESSION MESSAGE
damaged() {
	craft "$1"
	refused 1 "$2" kprof report crafted
}

# capped COMMAND...: with 200 MB, and 5 s of CPU time, which a busy machine does not use up.
capped() {
	(ulimit -v 200000 -t 5 && exec "$@")
}

# bomb EXPRESSION MESSAGE
bomb() {
	craft "$1"
	refused 1 "$2" capped kprof report crafted
}

@test "read: a recording written from the format's description alone" {
	craft 'recording(strings("dd", "/a"), table(STACKS, [0, 1], [1, 2]), table(TASKS, [4, 7, 8, 5]),
		table(ROWS, [2, 1, 300, 3, 200, 1, 1, 5], [0, 2, 2**40, 1, 0, 0, 0, 0]))'
	is "$(folded crafted)" 'dd;outer [mod];inner#2 [mod];outer [mod] 300' \
		'inner#2 [mod] 1099511627776'
	is "$(weight crafted -p 7 -t 8 -C 4 --cgroup a --context task)" 300
}

@test "read: the rows of the module's own recordings add up to its counters" {
	for sample in "$top"/tests/samples/*.kprof; do
		kprof report "$sample" --json >out.json
		jq -e '.weight > 0 and .weight == .facts.weight and .count == .facts.taken and
			([.rows[].self.weight] | add) == .weight' out.json
		kprof merge "$sample" "$sample" -o copy.kprof
		is "$(folded copy.kprof)" "$(folded "$sample")"
	done
}

@test "read: unknown chunks and fields are skipped" {
	craft 'recording(chunk(99, b"\xff" * 50), table(ROWS, [0, 1, 5] + [0] * 11 + [9] * 50))'
	is "$(folded crafted)" 'outer [mod] 5'
}

@test "read: pipes, gzip and joined files" {
	record_example a
	is "$(cat a a | weight -)" 2000
	is "$(weight <(gzip <a; gzip <a) a)" 3000
	is "$(dd if=a bs=1 status=none | gzip | dd bs=1 status=none | weight -)" 1000
}

@test "read: of two pictures of one interval, the later counts" {
	record early 'fact profile x' 'fact elapsed_ns 5' 'a 10'
	record late 'fact profile x' 'fact elapsed_ns 9' 'a 15' 'b 1'
	record next 'fact profile x' 'fact interval 1' 'fact elapsed_ns 2' 'a 100'
	is "$(folded early late next late)" 'a 115' 'b 1'
	is "$(cat late early | folded -)" 'a 15' 'b 1'
}

@test "read: a cut-off file gives what is whole, and says so" {
	craft 'recording(table(ROWS, [0, 1, 5]), table(ROWS, [0, 2, 6]))[:-14]'
	refused 0 'cut off' kprof report crafted
	has "$output" '# 1 recording(s) cut off'
	is "$(folded crafted)" 'outer [mod] 5'

	craft 'recording(table(ROWS, [0, 1, 5]))[:-12] + recording(table(ROWS, [0, 2, 6]))'
	is "$(folded crafted)" 'inner#2 [mod] 6' 'outer [mod] 5'

	mkrecording --synthetic 20000 | gzip >whole.gz
	head -c -50000 whole.gz >cut.gz
	part=$(weight cut.gz)
	((part > 0 && part < $(weight whole.gz)))

	head -c 20 crafted >stub
	record other 'fact event cycles' 'fact unit events' 'a 3'
	is "$(weight stub other)" 3
}

@test "read: foreign files are named for what they are" {
	record good 'a 1'
	refused 1 'is empty' kprof report /dev/null
	refused 1 'No such file' kprof report missing
	refused 1 'has no .kprof file' kprof report .
	refused 1 'not a kprof recording' kprof report /dev/zero
	refused 1 'perf report' kprof report <(echo PERFILE2 and so on)
	refused 1 'ELF file' kprof report "$top/userspace/kprof"
	refused 1 'with xz' kprof report <(xz <good)
	refused 1 'with zstd' kprof report <(zstd <good)
	refused 1 'line ends' kprof report <(tr -d '\r' <good)
	refused 1 'other data follows' kprof report <(cat good; echo 'root@board:~#')
	refused 1 'damaged gzip' kprof report <(gzip <good | head -c -8; echo 12345678)
	damaged 'header(2)' 'version 2'
}

@test "read: damage is named" {
	damaged 'recording().replace(b"outer", b"otter")' 'at byte 12: wrong checksum'
	damaged 'recording(table(ROWS, [0, 3, 1]))' 'does not come before it'
	damaged 'recording(table(ROWS, [0, 0, 1]))' 'lacks its name, function or frame'
	damaged 'recording(table(STACKS, [1, 1]))' 'out of range'
	damaged 'recording(table(ROWS, [0, 1, 2**64]))' 'too long'
	damaged 'recording(table(ROWS, [0] * 65))' '1 to 64 fields'
	damaged 'recording(chunk(ROWS, b"\3\0\1"))' 'unfinished'
	damaged 'recording(strings("a\0b"))' 'NUL'
	damaged 'recording(table(ROWS, [0, 1, 2**63], [0, 1, 2**63]))' 'add up to more'
	damaged 'recording(strings("unit", "\33[2J"), table(FACTS, [4, 5]))' 'not a plain word'
}

@test "read: input past a limit is refused" {
	damaged 'recording(chunk(99, bytes(2**20 + 1)))' 'larger than 1 MiB'
	damaged 'recording(strings("a" * 65536))' 'too long'
	damaged 'recording(chain(4097))' '4096 frames deep'
	damaged 'recording(table(FACTS, *[[1]] * 1001))' '1000 facts'
	craft 'recording(chunk(99, bytes(2**20)) * 20)'
	gzip -k crafted
	refused 1 'expands more than 100 times' kprof report crafted.gz
	refused 1 'expands more than 100 times' kprof report <(cat crafted.gz)
}

@test "read: a length or number is not believed before its bytes are there" {
	bomb 'header() + struct.pack("<III", ROWS, 2**32 - 1, 0)' 'larger than 1 MiB'
	bomb 'recording(chunk(STRINGS, varint(2**64 - 1)))' 'too long'
	bomb 'recording(chunk(ROWS, varint(2**32 + 3) + bytes(99)))' '1 to 64 fields'
	bomb 'recording(table(ROWS, [2**32, 1, 1]))' 'does not come before it'
	bomb 'recording(table(ROWS, [0, 1, 1, 1, 1, 1, 0, 2**31]))' 'out of range'
	bomb 'recording(chain(500000))' '4096 frames deep'
}

@test "read: a long string is not multiplied by those that refer to it" {
	long='strings("a" * 65535)'
	bomb "recording($long, table(FUNCTIONS, *[[1, 4, n] for n in range(30000)]))" 'name is longer'
	bomb "recording($long, table(MODULES, [4]))" 'name is longer'
	bomb "recording($long, table(MODULES, [1, 4]))" 'name is longer'
	bomb "recording($long, table(TASKS, [4]))" 'name is longer'
	bomb "recording($long, table(TASKS, [1, 1, 1, 4]))" 'name is longer'
	bomb "recording($long, table(FACTS, *[[4, 4]] * 1000)) * 100" '256 KiB'
	craft 'recording(strings("a" * 1024, "/" * 4096), table(FUNCTIONS, [1, 4]), table(FRAMES, [3]),
		table(TASKS, [4, 1, 1, 5]), table(ROWS, [0, 3, 7, 1, 0, 1, 1]))'
	is "$(weight crafted)" 7
}

@test "read: floods of recordings, facts and records end at their limits" {
	bomb 'b"".join(recording(strings(f"k{n}"), table(FACTS, [4]), table(ROWS, [0, 1]))
		for n in range(1001))' '1000 different facts'
	craft '(header() + chunk(END)) * 250001'
	refused 1 'more than 250000 recordings' prlimit --as=500000000 --cpu=10 kprof report crafted
	craft 'recording(chunk(EVENTS, b"\1" + b"\3" * 1000000) * 51)'
	refused 1 '50 million records' capped kprof report crafted
}

@test "read: compressed floods are refused early" {
	for flood in '(header() + chunk(END)) * 240000' \
		'recording(chunk(ROWS, b"\3" + b"\0\1\1" * 340000) * 8)'; do
		craft "$flood"
		refused 1 'expands more than 100 times' capped kprof report <(gzip <crafted)
	done
	refused 1 'not a kprof recording' capped kprof report <(gzip </dev/zero)
	refused 1 'with zstd' capped kprof report <(zstd </dev/zero)
}

@test "read: the deepest stack passes through every output" {
	craft 'recording(chain(4096))'
	is "$(rows crafted)" 'mod.inner#2 7 7' 'mod.outer 0 7'
	is "$(rows crafted --tree | wc -l)" 4097
	is "$(rows crafted --callers inner | wc -l)" 4097
	kprof export crafted -o copy.kprof
	is "$(folded copy.kprof | tr ';' '\n' | wc -l)" 4097
	kprof export crafted -o out.pb.gz
	gzip -t out.pb.gz
}

@test "read: events start anew in each chunk, step both ways, and may be of an unknown kind" {
	craft 'recording(table(EVENTS, [5, 1800, 1, 0], [3, 2, 0, 0], [4, 1601, 1, 2]),
		table(EVENTS, [20, 2000, 2], [21, 100, 2]))'
	is "$(kprof report --slowest --json crafted | jq -c '.rows[] | [.name, .length_ns, .began_ns, .cpu, .site]')" \
		'["mod.outer",800,0,0,"mod.inner#2+0x8"]' '["mod.inner#2",50,900,1,"[unknown]"]'
}

@test "read: a call that ends before it begins has no length, and is counted" {
	# Enter at 100 and leave at 60, or at -50, which is before the recording; then a call of 10 ns.
	for steps in '79, 1], [4, 280' '299, 1], [4, 500'; do
		craft "recording(table(EVENTS, [4, 200, 1], [5, $steps, 1], [5, 20, 1]))"
		is "$(kprof report --slowest --json crafted | jq -c '[.partial, [.rows[].length_ns]]')" '[2,[10]]'
		has "$(kprof report --slowest crafted)" '# 2 calls lack their enter or leave'
		kprof export --format trace crafted | jq -e '[.traceEvents[].dur | values] | min >= 0 and max < 1'
	done
}

@test "read: a recording that ends before it begins lasts no longer than it ran" {
	record stepped 'fact watched 1' 'fact begin_ns 9000000000' 'fact end_ns 4000000000' \
		'fact elapsed_ns 2000000000' 'f 7'
	has "$(kprof report stepped)" '7 samples (7.000 ms) of cpu at 1000 Hz over 2.000 s'
	is "$(weight stepped --since @8 --until @10)" 7
}

@test "read: damaged timing is refused" {
	damaged 'recording(table(TIMES, [3, 1]))' 'does not come before it'
	damaged 'recording(table(HISTOGRAM, [1, 9, 8, 1]))' 'ends before it begins'
	damaged 'recording(table(EVENTS, [4, 2, 0]))' 'lacks its name'
	damaged 'recording(table(EVENTS, [4, 2, 1, 0, 1]))' 'does not come before it'
	damaged 'recording(table(EVENTS, [16 << 16, 2, 1]))' 'out of range'
}
