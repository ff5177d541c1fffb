#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# tests/unit/statistics.c measures how often verdicts are wrong.

load common

verdicts() {
	kprof diff --json "$@" | jq -r '.rows[] | select(.verdict != "noise") | "\(.name) \(.verdict)"' | sort
}

@test "diff: finds 30% to 36% in 5,000 samples, and calls 1% noise" {
	record old 'a 1500' 'b 500' 'c 3000'
	record new 'a 1800' 'b 550' 'c 2650'
	is "$(verdicts old new)" 'vmlinux.a more' 'vmlinux.c less'
	run -0 kprof diff old new
	is "$(grep vmlinux.a <<<"$output" | xargs)" '30.0% 36.0% +6.0 1.500 s 1.800 s +20.0% more vmlinux.a'
	has "$output" '2 of 3 changed in self share'
}

@test "diff: a regression fails a job only when asked, and from the size asked" {
	record old 'a 1500' 'b 3500'
	record new 'a 1800' 'b 3200'
	refused 1 'regression: vmlinux.a grew by 6.0 points' kprof diff old new --fail-on-regression
	kprof diff old new --fail-on-regression=7%
	kprof diff old old --fail-on-regression
}

@test "diff: a job does not pass for want of data" {
	record old 'a 1500' 'b 3500'
	head -c -20 old >part
	refused 1 'record it again' kprof diff old part --judge time --fail-on-regression
	refused 1 'check the recordings and the selection' \
		kprof diff old old --judge time --fail-on-regression --function typo
}

@test "diff: different rates are no change, and heavy weights are no evidence" {
	record slow 'fact hz 500' 'a 1500' 'b 3500'
	record fast 'fact hz 5000' 'a 15000' 'b 35000'
	is "$(verdicts slow fast --judge time)" ''
	is "$(kprof diff slow fast --json | jq -c '[.old.amount, .new.amount]')" '[10000000000,10000000000]'
	record old 'a 30000/30' 'b 70000/70'
	record new 'a 36000/36' 'b 64000/64'
	is "$(verdicts old new)" ''
}

@test "diff: --judge time sees what shares hide, and blames no bystander" {
	record old 'a 2000' 'b 2000'
	record slower 'a 3000' 'b 3000'
	record faster 'a 1000' 'b 2000'
	is "$(verdicts old slower)" ''
	is "$(verdicts old slower --judge time)" '[all] more' 'vmlinux.a more' 'vmlinux.b more'
	is "$(verdicts old faster --judge time)" '[all] less' 'vmlinux.a less'
	kprof diff old faster --judge time --fail-on-regression
}

@test "diff: the spread between runs counts as noise" {
	for a in 1000 1500 2000 1300 1800 2300 1490 1510 1790 1810; do
		record $a "a $a" "b $((5000 - a))"
	done
	is "$(verdicts 1000 1500 2000 --vs 1300 1800 2300)" ''
	is "$(verdicts 1490 1500 1510 --vs 1790 1800 1810)" 'vmlinux.a more' 'vmlinux.b less'
}

@test "diff: functions that come and go, callers, modules and selections" {
	record old 'with comm=x' 'p;leaf 500' 'q;leaf 500' 'with comm=y' 'gone [m] 100'
	record new 'with comm=x' 'p;leaf 900' 'q;leaf 100' 'with comm=y' 'come [m] 100'
	is "$(verdicts old new)" 'm.come more' 'm.gone less'
	is "$(verdicts old new --by module)" ''
	is "$(verdicts old new --total --task x)" 'vmlinux.p more' 'vmlinux.q less'
}

@test "diff: refuses other events, empty runs and a run given twice" {
	record cpu 'fact profile x' 'a 1'
	record cycles 'fact event cycles' 'fact unit events' 'a 1'
	record empty ''
	refused 1 'record the same event' kprof diff cpu cycles
	refused 1 'no samples' kprof diff cpu empty
	refused 1 'the same run' kprof diff cpu cpu --vs cpu
}

@test "diff: draws the functions of both sides" {
	record old 'main;before 10'
	record new 'main;after 10'
	kprof diff old --vs new new -o change.svg
	has "$(<change.svg)" after
	kprof diff old new -o change.html
	has "$(<change.html)" '<html'
	refused 2 '.html or .svg' kprof diff old new -o change.csv
}
