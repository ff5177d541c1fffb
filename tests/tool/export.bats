#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only

load common

setup_file() {
	pprof=$("$BATS_TEST_DIRNAME/setup")
	export pprof
}

record_nasty() {
	record nasty 'with comm=a\x3bb' 'f;g 1' 'with comm=job\x2012' 'f 2' 'with comm=two\x0alines' 'f 4' \
		'with comm=<b>&"\x1b' 'f\xff\xc3 8' 'with comm=\x5buser]' 'caf\xc3\xa9\x5c [m\x3b] 16'
}

# Prints the sample types, and the sum of each.
pprof_totals() {
	"$pprof" -raw "$1" | awk '
		/^Samples:/ { getline; print; inside = 1; next }
		/^Locations/ { inside = 0 }
		inside && /^ *[0-9]+ +[0-9]+:/ { first += $1; second += $2 }
		END { printf "%.0f %.0f\n", first, second }'
}

@test "folded: as showstacks has it" {
	record_example a
	kprof export a -o a.folded
	is "$(sort a.folded)" '[softirq];poll.isra.0 [nic] 50' 'dd;entry;read 50' \
		'dd;entry;read;checksum [my_drv] 500' 'gzip;[user] 100' 'gzip;entry;show 20' \
		'gzip;entry;show#2 30' 'gzip;entry;walk;walk 150' \
		'gzip;entry;walk;walk;walk;checksum [my_drv] 100'
	record b 'with context=task' 'f 1' 'with pid=3' 'f 2' 'with comm=x pid=1' 'prog [bpf] 3' \
		'with comm=x pid=2' 'prog [bpf] 4'
	is "$(folded b)" '[other tasks];f 1' '[unnamed];f 2' 'x;prog 7'
}

@test "folded: odd names stay one frame in speedscope and flamegraph.pl" {
	record_nasty
	kprof export nasty -o nasty.folded
	is "$(node "$BATS_TEST_DIRNAME/speedscope.js" nasty.folded | sort -n)" '1 a\x3bb|f|g' \
		'2 job 12|f' '4 two\x0alines|f' '8 <b>&"\x1b|f\xff\xc3' '16 \x5buser]|café\x5c [m\x3b]'
	run -0 perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl nasty.folded
	has "$output" 'all (31 samples'
	has "$output" 'job 12 (2 samples'
}

@test "pprof: totals, stacks and labels are ours" {
	record_example a
	kprof export a -o a.pb.gz
	is "$(pprof_totals a.pb.gz)" 'samples/count cpu/nanoseconds' '1000 1000000000'
	top_rows() {
		"$pprof" -top -sample_index=samples "$@" a.pb.gz | awk '$2 ~ /%/ && $1 ~ /^[0-9]/ { print $1, $4, $6 }'
	}
	is "$(top_rows | head -n 2)" '600 600 checksum' '150 250 walk'
	is "$(top_rows -tagfocus=comm=dd)" '500 500 checksum' '50 550 read' '0 550 entry'
	is "$(top_rows -tagfocus=context=softirq)" '50 50 poll.isra.0' '0 50 [softirq]'
	has "$("$pprof" -raw a.pb.gz)" 'cgroup:[/jobs/io] comm:[dd] context:[task] cpu:[0] pid:[10] tid:[10]'
}

@test "pprof: each kind of weight has its unit, and an empty profile loads" {
	exported() {
		record in "$@"
		kprof export in -o out.pb.gz
		pprof_totals out.pb.gz
	}
	is "$(exported 'fact event offcpu' 'fact unit ns' 'a 5000/2')" \
		'waits/count offcpu/nanoseconds' '2 5000'
	is "$(exported 'fact event cycles' 'fact unit events' 'a 9000/3')" \
		'samples/count cycles/count' '3 9000'
	is "$(exported 'fact event page-faults' 'fact unit events' 'a 9000/3')" \
		'samples/count page_faults/count' '3 9000'
	is "$(exported 'fact event alloc' 'fact unit bytes' 'a 4096/1')" \
		'allocations/count alloc/bytes' '1 4096'
	is "$(exported 'fact dropped 1')" 'samples/count cpu/nanoseconds' '0 0'
}

@test "pprof: real waits keep their totals and their wakers" {
	sample=$BATS_TEST_DIRNAME/../samples/v1-x86-64-offcpu.kprof
	kprof export "$sample" -o out.pb.gz
	is "$(pprof_totals out.pb.gz)" 'waits/count offcpu/nanoseconds' \
		"$(kprof report --json "$sample" | jq -r '"\(.count) \(.weight)"')"
	has "$("$pprof" -raw out.pb.gz)" 'waker:[[interrupt]]'
}

@test "pprof: real samples, waits and timed calls have the total of their text report" {
	for kind in stacks offcpu calls; do
		sample=$BATS_TEST_DIRNAME/../samples/v1-x86-64-$kind.kprof
		kprof export "$sample" -o out.pb.gz
		kprof report "$sample" >text
		read -r total unit _ <text
		read -r -d '' first_type second_type count weight < <(pprof_totals out.pb.gz) || true
		if [[ $unit == samples ]]; then
			is "$first_type $count" "samples/count $total"
		else
			is "${second_type#*/} $weight" "nanoseconds $total"
			has "$(<text)" "from $count ${first_type%/count}"
		fi
		((total > 0))
	done
}

@test "pprof: a large profile and odd names load" {
	mkrecording --synthetic 10000 >large
	record_nasty
	kprof export large nasty -o out.pb.gz
	total=$(weight large nasty)
	is "$(pprof_totals out.pb.gz | tail -n 1)" "$total ${total}000000"
	"$pprof" -raw out.pb.gz >raw
	grep -F 'café\x5c [m\x3b]' raw
}

@test "csv: a spreadsheet sees text, never a formula" {
	record a 'f [=cmd()] 6' 'a,"b"\x0a [@x] 3' '[user] 1'
	kprof export a -o a.CSV
	is "$(python3 -c 'import csv, sys
for row in csv.DictReader(open("a.CSV", newline="")):
    print(row["function"], row["unit"], row["self"], row["self_percent"])')" \
		"'=cmd().f samples 6 60.0000" "'@x.a,\"b\"\\x0a samples 3 30.0000" '[user] samples 1 10.0000'
}

@test "json: odd names are valid UTF-8" {
	record_nasty
	kprof report nasty --by task --json >out.json
	is "$(python3 -c 'import json
print(*(row["name"] for row in json.load(open("out.json", encoding="utf-8"))["rows"]))')" \
		'\x5buser] <b>&"\x1b two\x0alines job 12 a\x3bb'
}

@test "merge: by name over hosts and builds, with the facts combined" {
	record a 'fact host alpha' 'fact dropped 1' 'fact begin_ns 5' 'build m 0a0a' 'f@0+1;g [m] 3'
	record b 'fact host beta' 'fact dropped 2' 'fact begin_ns 4' 'build m 0b0b' 'f@64+2;g [m] 4' 'h 1'
	kprof merge a b -o ab.kprof
	kprof merge ab.kprof a -o ab.kprof
	is "$(folded ab.kprof)" 'f;g [m] 10' 'h 1'
	is "$(kprof report ab.kprof --json | jq -c '.facts | [.host, .dropped, .begin_ns, .hz, .recordings]')" \
		'["alpha, beta",4,4,1000,3]'
}

@test "merge: equally costly phases at different rates are 50/50 in every format" {
	record slow 'fact hz 100' 'a 200'
	record fast 'fact hz 4000' 'b 8000'
	kprof merge slow fast -o both.kprof
	is "$(folded both.kprof)" 'a 2000000000' 'b 2000000000'
	is "$(kprof report both.kprof --csv | cut -d, -f1-4,11 | tr -d '\r' | tail -n 2)" \
		'"vmlinux.a","ns",2000000000,50.0000,200' '"vmlinux.b","ns",2000000000,50.0000,8000'
	kprof export both.kprof -o both.pb.gz
	is "$(pprof_totals both.pb.gz)" 'samples/count cpu/nanoseconds' '8200 4000000000'
	is "$(kprof export both.kprof --format json | jq -c '.unit, .count, (.rows[].self | [.weight, .count])')" \
		'"ns"' 8200 '[2000000000,200]' '[2000000000,8000]'
	kprof export both.kprof -o both.txt
	has "$(<both.txt)" '4000000000 ns (4.000 s) of cpu from 8200 observations'
	is "$(awk '/vmlinux/ { print $1, $2, $3, $NF }' both.txt)" '2.000 s 50.0% vmlinux.a' '2.000 s 50.0% vmlinux.b'
	is "$("$pprof" -top -sample_index=cpu both.pb.gz | awk '$6 ~ /^[ab]$/ { print $1, $2, $6 }')" \
		'2s 50.00% a' '2s 50.00% b'
	is "$(kprof export both.kprof --format svg | grep -o 'vmlinux\.[ab] ([^)]*)' | sort)" \
		'vmlinux.a (2.000 s, 50.0%)' 'vmlinux.b (2.000 s, 50.0%)'
	record tick 'fact event tick' 'fact hz 250' 'a 250'
	is "$(folded both.kprof tick)" 'a 3000000000' 'b 2000000000'
}

@test "merge: different events and units are never added up" {
	record cpu 'a 1'
	record cycles 'fact event cycles' 'fact unit events' 'a 1'
	record misses 'fact event cache-misses' 'fact unit events' 'a 1'
	record waits 'fact event offcpu' 'fact unit ns' 'a 1'
	refused 1 'cannot add cycles (cycles in events) to cpu' kprof merge cpu cycles -o out.kprof
	refused 1 'cannot add' kprof merge cycles misses -o out.kprof
	refused 1 'cannot add' kprof report cpu waits
	[[ ! -e out.kprof ]]
}

@test "a selection leaves no trace of other tasks in a file" {
	record_example a
	for format in kprof pprof folded json; do
		kprof export a --task dd --format $format | gzip -dcf >out
		grep -q checksum out
		run -1 grep -e gzip -e walk out
	done
}

@test "files are for their owner alone, and never written through a link" {
	record a 'f 1'
	umask 0
	touch out.csv
	kprof export a -o out.csv
	is "$(stat -c %a out.csv)" 600
	echo precious >target
	ln -s target link.csv
	refused 1 'symbolic link' kprof export a -o link.csv
	ln target hard.csv
	kprof export a -o hard.csv
	is "$(<target)" precious
	mkfifo pipe.csv
	refused 1 'not a plain file' kprof export a -o pipe.csv
	refused 1 'cannot create none/out.csv' kprof export a -o none/out.csv
}

@test "a failed write keeps the earlier file and leaves nothing behind" {
	mkrecording --synthetic 2000 >large
	mkdir out
	for suffix in folded pb.gz kprof csv; do
		echo earlier >out/x.$suffix
		refused 1 'File too large' prlimit --fsize=4096 kprof export large -o out/x.$suffix
		refused 1 'No such file' kprof export missing -o out/x.$suffix
		is "$(<out/x.$suffix)" earlier
	done
	is "$(find out -type f | wc -l)" 4
}

@test "a full standard output fails, and a closed pipe is quiet" {
	mkrecording --synthetic 2000 >large
	refused 1 'No space left' sh -c 'kprof report large >/dev/full'
	run -0 sh -c 'kprof export large --format folded | head -c 6'
	is "$output" worker
}
