#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# An arm64 board whose root holds busybox and what is cross-built for it: first the module, then kprof.

load installed

setup_file() {
	export board=$BATS_FILE_TMPDIR/board kprof=$top/userspace/kprof
	builder=$(copy_system builder)
	export builder
	make -s -j"$(nproc)" -C "$top" tool
	clone_into "$builder"

	mkdir -p "$board"/{usr/bin,root,src,out,proc,sys,dev,run,tmp}
	ln -s usr/bin "$board/bin"
	cp "$(about 6.12-arm64 root)/usr/bin/busybox" "$board/bin"
	ln -s busybox "$board/bin/sh"
	ln -s busybox "$board/bin/dd"
	# The name under which a guest asks for a shell
	printf '#!/bin/sh\nexec sh "$@"\n' | install /dev/stdin "$board/bin/bash"
}

@test "a cross-built module works with echo and cat, and its recording reads here" {
	source=$BATS_TEST_TMPDIR/source
	copy_source "$source"
	library 'in_tree "$@"' "$(about 6.12-arm64 build_root)" --bind "$source" /src make -s -j"$(nproc)" \
		module KDIR="$(about 6.12-arm64 headers)" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
	cp "$source/kprofiler.ko" "$board"
	boot 6.12-arm64 "$board" 'insmod /kprofiler.ko
		echo start stacks >/proc/kprof/ctl
		dd if=/dev/zero of=/dev/null bs=1M count=2000
		echo stop >/proc/kprof/ctl
		cat /proc/kprof/snapshot >board.kprof'
	"$kprof" report --tree --task dd board.kprof | grep vmlinux.read_zero
}

@test "a static kprof records and reports there" {
	inside "$builder" "make -s -j$(nproc) -C kprofiler tool STATIC=1 CC=aarch64-linux-gnu-gcc \
		PKG_CONFIG=aarch64-linux-gnu-pkg-config"
	cp "$builder/root/kprofiler/userspace/kprof" "$board/bin"
	boot 6.12-arm64 "$board" 'insmod /kprofiler.ko
		kprof record -o board.kprof -o board.html -- dd if=/dev/zero of=/dev/null bs=1M count=2000
		kprof export board.kprof -o board.folded
		kprof doctor'
	grep '^dd;.*;read_zero' board.folded
	"$kprof" export board.kprof --format folded | diff board.folded -
}

@test "the tool compiles for 32 bits without a warning" {
	mapfile -t objects < <(cd "$top/userspace" && printf "$BATS_TEST_TMPDIR/%s\n" *.c */*.c)
	make -s -j"$(nproc)" -C "$top/userspace" O="$PWD" "${objects[@]/%.c/.o}" \
		CFLAGS='-m32 -Werror -fsyntax-only -idirafter /usr/include/x86_64-linux-gnu'
}
