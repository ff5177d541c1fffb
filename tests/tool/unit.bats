#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # common.bash sets $top

load common

@test "unit: the model agrees with a plain recount, and survives damaged files" {
	"$top/build/tool/tests/unit/model"
}

@test "unit: each field reads back, and a merge is the sum in any order" {
	"$top/build/tool/tests/unit/merge"
}

@test "unit: the module's stores agree with plain counts, under interrupts and threads" {
	make -s -j"$(nproc)" -C "$top/tests/fuzz" stores
	"$top/build/sanitized/stores"
}

@test "unit: the command parser passes the fuzzer's inputs, under sanitizers" {
	make -s -j"$(nproc)" -C "$top/tests/fuzz" commands
	"$top/build/sanitized/commands" "$top"/tests/fuzz/inputs/commands/*
}

@test "unit: so do the reader, the reports and the exports" {
	make -s -j"$(nproc)" -C "$top/tests/fuzz" recording
	"$top/tests/fuzz/make-recordings" .
	"$top/build/sanitized/recording" ./*
}

@test "unit: intervals and verdicts are wrong no more often than they claim" {
	"$top/build/tool/tests/unit/statistics"
}

@test "unit: so are those of waits with a long tail" {
	"$top/build/tool/tests/unit/waits"
}

@test "unit: escaping" {
	"$top/build/tool/tests/unit/escape"
}

@test "kprof builds and reports without the optional libraries" {
	make -s -j"$(nproc)" -C "$top/userspace" O="$PWD/out" CFLAGS=-O0 CAPSTONE= DEBUGINFOD= ZSTD=
	is "$(readelf -d out/kprof | grep -c -e capstone -e debuginfod)" 0
	record_example profile.kprof
	is "$(out/kprof report)" "$(kprof report)"
}

@test "unit: times are read as people type them" {
	"$top/build/tool/tests/unit/moment"
}
