#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# Samples keep their true names.

load ../helpers

# visit a|b PARAMETER...
visit() {
	insmod "$MODULES/kpvisitor_$1.ko" "${@:2}"
	rmmod "kpvisitor_$1"
}

# So that a test's profile is not mostly the wait for these files.
setup_file() {
	cat "$MODULES"/kpvisitor_?.ko >/dev/null
}

@test "a module that loads after the start keeps the names of its init, core and exit code" {
	for options in '' stacks; do
		profile "$options" visit a init_ms=300 core_ms=200 exit_ms=100
		near "${weight[kpvisitor_a.a_init]}" 300 1 2
		near "${weight[kpvisitor_a.a_core]}" 200 1 2
		near "${weight[kpvisitor_a.a_exit]}" 100 1 2
	done
	near "$(stacks 'do_one_initcall;(init_module \[kpvisitor_a\];)?a_init \[kpvisitor_a\];a_core \[kpvisitor_a\]$')" 200 1 2
}

@test "init names last while the module stays" {
	profile '' insmod "$MODULES/kpvisitor_a.ko" init_ms=100
	rmmod kpvisitor_a
	near "${weight[kpvisitor_a.a_init]}" 100 1 2
}

@test "a module that fails its init keeps its names" {
	profile '' run insmod "$MODULES/kpvisitor_a.ko" init_ms=200 core_ms=100 fail=1
	[[ ! -d /sys/module/kpvisitor_a ]]
	near "${weight[kpvisitor_a.a_init]}" 200 1 2
	near "${weight[kpvisitor_a.a_core]}" 100 1 2
}

@test "a module that goes after the stop keeps its names" {
	ctl start
	insmod "$MODULES/kpvisitor_a.ko" core_ms=100
	ctl stop
	rmmod kpvisitor_a
	read_profile
	near "${weight[kpvisitor_a.a_core]}" 100 1 2
}

@test "modules that replace each other at one address stay apart" {
	ctl start stacks
	# The allocator takes its time to hand an address out again.
	for ((rounds = 1; rounds <= 40; rounds++)); do
		for name in a b; do
			[[ $name == a ]] && ms=30 || ms=10
			insmod "$MODULES/kpvisitor_$name.ko" core_ms="$ms"
			awk -v name=kpvisitor_$name '$1 == name { print $6 }' /proc/modules >>/tmp/addresses_$name
			rmmod kpvisitor_$name
		done
		((rounds < 3)) || ! grep -qFf /tmp/addresses_{a,b} || break
	done
	ctl stop
	read_profile
	holds "$rounds <= 40"
	near "${weight[kpvisitor_a.a_core]}" $((30 * rounds)) 1 "$rounds"
	near "${weight[kpvisitor_b.b_core]}" $((10 * rounds)) 1 "$rounds"
	holds "$(stacks 'a_init.*b_core|b_init.*a_core') == 0"
}

@test "a build that is loaded again shares its rows and its memory" {
	profile '' visit a core_ms=50
	ctl continue
	visit a core_ms=50
	ctl stop
	# A report fetches the names of the other modules that were hit.
	cat "$K"/showprocs >/dev/null
	read_profile
	shared=${fact[shared_bytes]}
	ctl continue
	for _ in {1..4}; do visit a core_ms=50; done
	ctl stop
	read_profile
	near "${weight[kpvisitor_a.a_core]}" 300 1 6
	near "${fact[shared_bytes]}" "$shared" 0 0
	[[ -z $(awk '/^kpvisitor_a/ { print $1, $2 }' "$K"/showdetail | sort | uniq -d) ]]
}

@test "two builds of one module share a function's row, but not its offsets" {
	cp "$MODULES/kpvisitor_a.ko" /tmp/rebuilt.ko
	note=$(grep -obUaP '\x14\x00{3}\x03\x00{3}GNU\x00' /tmp/rebuilt.ko | cut -d: -f1)
	printf rebuilt | dd of=/tmp/rebuilt.ko bs=1 seek=$((note + 12)) conv=notrunc status=none
	profile '' eval 'visit a core_ms=300; insmod /tmp/rebuilt.ko core_ms=300; rmmod kpvisitor_a'
	near "${weight[kpvisitor_a.a_core]}" 600 1 4
	[[ -n $(awk '/^kpvisitor_a.a_core/ { print $1, $2 }' "$K"/showdetail | sort | uniq -d) ]]
}

@test "compressed modules give the same names" {
	gzip -c "$MODULES/kpvisitor_a.ko" >/tmp/a.ko.gz
	xz -c --check=crc32 "$MODULES/kpvisitor_a.ko" >/tmp/a.ko.xz
	zstd -qc "$MODULES/kpvisitor_a.ko" >/tmp/a.ko.zst
	ctl start
	# Debian's kmod is built without zlib.
	busybox insmod /tmp/a.ko.gz core_ms=50 && rmmod kpvisitor_a
	insmod /tmp/a.ko.xz core_ms=50 && rmmod kpvisitor_a
	insmod /tmp/a.ko.zst core_ms=50 && rmmod kpvisitor_a
	read_profile
	near "${weight[kpvisitor_a.a_core]}" 150 1 3
}

@test "a module without text disturbs nothing" {
	insmod "$MODULES/kpdata.ko"
	profile '' eval "rmmod kpdata; insmod $MODULES/kpdata.ko; work deep 100 1"
	rmmod kpdata
	near "${weight[kpwork.deep_bottom]}" 100 1 2
}

@test "functions in other text sections are named, and their neighbours get nothing" {
	profile '' work sections 1500
	share "${weight[kpwork.section_70]}" 70 1500
	share "${weight[kpwork.section_30]}" 30 1500
	holds "$(rows 'before_seventy|after_thirty') == 0"
}

@test "a function that never ran gets nothing from a bucket that it shares" {
	profile divisor=16 work straddle 100
	near "${weight[kpwork.straddle_hot]}" 100 2 2
	holds "$(rows straddle_cold) == 0"
	grep -q '^kpwork.straddle_hot PC=+0x0 ' "$K"/showdetail
}

@test "two functions of one name have a row each" {
	profile stacks work twins 1500
	share "${weight[kpwork.twin]}" 75 1500
	share "${weight['kpwork.twin#2']}" 25 1500
	holds "$(stacks 'other_twin \[kpwork\];twin#2 \[kpwork\]$') == ${weight['kpwork.twin#2']}"
}

@test "core functions are named and numbered as /proc/kallsyms has them" {
	profile hz=50000 eval 'workload mixed 300; workload forks 100; cat /proc/{stat,interrupts,meminfo,vmstat,cpuinfo,modules} >/dev/null'
	# Each row's name must exist at least as often as its number says.
	awk 'NR == FNR { if (NF == 3) seen["vmlinux." $3]++; next }
		$2 ~ /^vmlinux\./ { rows++; n = split($2, part, "#")
			if (seen[part[1]] < (n > 1 ? part[2] : 1)) { print "unknown:", $2; bad = 1 } }
		END { exit bad || rows < 300 }' /proc/kallsyms "$K"/showprocs
}

@test "BPF programs that replace each other each have their own name" {
	needs_plain_kernel
	profile stacks eval 'bpf-spin first 300; bpf-spin second 100; bpf-spin caller 100 helper'
	first=$(rows '^bpf\.bpf_prog_[0-9a-f]+_first$') second=$(rows '^bpf\.bpf_prog_[0-9a-f]+_second$')
	holds "$first > 150 && $first <= 302" "$second > 50 && $second <= 102" \
		"$(stacks 'bpf_test_run;bpf_prog_[0-9a-f]+_caller;.*ktime') > 30"
}

@test "a BPF program has its own name or none, even where init text has been" {
	needs_plain_kernel
	echo 0 >/proc/sys/net/core/bpf_jit_kallsyms
	profile '' eval "insmod $MODULES/kpvisitor_a.ko; bpf-spin hidden 300"
	echo 1 >/proc/sys/net/core/bpf_jit_kallsyms
	rmmod kpvisitor_a
	holds "fact[unknown] + $(rows '_hidden$') > 150" "$(rows kpvisitor) == 0"
}

# bats test_tags=x86
@test "code without a name is counted as unknown, and ftrace's trampoline is no caller" {
	echo function >/sys/kernel/tracing/current_tracer
	profile 'stacks hz=10000' workload mixed 30
	echo nop >/sys/kernel/tracing/current_tracer
	holds 'fact[unknown] > 20' "$(stacks ';function_trace_call') > 20" \
		"$(stacks '(unknown\]|trampoline|ftrace_call[a-z_]*);') <= fact[samples] / 5000"
	grep -q "^${fact[samples]} samples, ${fact[unknown]} unknown" "$K"/showprocs
	totals_agree
}

@test "names are right at each kptr_restrict, and no file shows an address" {
	for level in 2 1 0; do
		echo $level >/proc/sys/kernel/kptr_restrict
		profile stacks eval 'work deep 50 1; workload mixed 50'
		near "${weight[kpwork.deep_bottom]}" 50 1 2
		holds "$(rows '^vmlinux\.') > 3"
		[[ $(cat "$K"/{status,show*,snapshot} | grep -acE 'ffff[0-9a-f]{8}') == 0 ]]
		perl tests/guest/read-recording.pl addresses "$K"/snapshot
	done
}
