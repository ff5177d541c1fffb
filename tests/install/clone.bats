#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# The life of 'make install' on one system. Each test goes on from the one before.

load installed

setup_file() {
	system=$(copy_system builder)
	export system
	clone_into "$system"
	files >"$BATS_FILE_TMPDIR/before"
}

# DKMS's signing key serves all of its modules.
files() {
	(cd "$system" && find . -path ./root -prune -o ! -type d ! -path './var/lib/dkms/mok.*' -print | sort)
}

@test "'make install' and the one step that it names install everything" {
	inside "$system" "make -s -j$(nproc) -C kprofiler install" >said
	has_files "$system" /usr/local site-functions
	[[ -z $(inside "$system" 'git -C kprofiler status -s') ]]
	inside "$system" "$(sed -n 's/^ *sudo //p' said) -k $(about 6.1 release)"
}

@test "with DESTDIR and PREFIX, both targets touch nothing else" {
	files >installed
	variables="'DESTDIR=/root/a stage' PREFIX=/opt/kprof"
	inside "$system" "make -s -C kprofiler install $variables"
	diff <(cd "$system/root/a stage" && find . ! -type d | sed 's|^./opt/kprof/||' | sort) \
		<(comm -13 "$BATS_FILE_TMPDIR/before" installed | sed -n 's|^./usr/local/||p' | sort)
	grep -r '^ExecStart=/opt/kprof/bin/kprof ' "$system/root/a stage"
	inside "$system" "make -s -C kprofiler uninstall $variables"
	[[ -z $(find "$system/root/a stage" ! -type d) ]]
	files | diff installed -
}

@test "a source that was unpacked where it is installed outlives both targets" {
	mkdir src
	copy_source "src/kprofiler-$version"
	make -s -C "src/kprofiler-$version" install-module PREFIX="$PWD"
	make -s -C "src/kprofiler-$version" uninstall PREFIX="$PWD"
	diff -r "$top/kmod/include" "src/kprofiler-$version/kmod/include"
}

@test "the system boots and profiles, without the clone" {
	mv "$system/root/kprofiler" "$system/root/moved"
	profiles "$system" 6.1 /usr/local
}

@test "'make uninstall' leaves nothing" {
	inside "$system" 'make -C moved uninstall'
	nothing_left "$system"
	files | diff "$BATS_FILE_TMPDIR/before" -
}
