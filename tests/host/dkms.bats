#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# The newest kernel and DKMS. tests/install has the others.

load trees

@test "'dkms install .' gives a module to modprobe and to link with, and removal leaves nothing" {
	cd "$BATS_TEST_TMPDIR"
	system=$(copy_tree "$(about newest root)")
	# The guest brings its own drivers, and depmod would unpack them all.
	rm -r "$system"/usr/lib/modules/*/kernel/{drivers,fs,net,sound}
	copy_source "$system/root/clone"
	inside "$system" "cd clone; dkms install . -k $(about newest release)"
	make -s -C "$top" install-module DESTDIR="$system"
	build_example "$system" newest clone/Documentation/example
	boot newest "$system" 'modprobe kprofiler ctl=\"start\ event=calls\"
		insmod /root/example/kprof_example.ko
		cp /proc/kprof/showtimes .'
	grep -E '^ *4 .*train_lane$' showtimes

	make -s -C "$top" uninstall DESTDIR="$system"
	inside "$system" "dkms remove kprofiler/$version --all; rm -r /usr/src/kprofiler-$version"
	nothing_left "$system"
}
