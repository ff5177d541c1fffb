#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016

# DKMS runs in a throwaway copy of a guest's tree, which is then booted.
setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
	PATH=$PATH:/usr/sbin
	eval "$(bash -c '. scripts/lib.sh && select_kernel "$0" && declare -p top root release kernel &&
		declare -f in_tree' "${KERNEL:-6.12}" | sed 's/^declare --/declare -g/')"
	copy=$(mktemp -d "$root.XXXXXX")
	cp -al "$root/." "$copy"
}

teardown() {
	rm -rf "$copy"
}

@test "DKMS adds, builds and installs the module, modprobe loads it, and removal leaves nothing" {
	mkdir "$copy/root/clone"
	git ls-files -co --exclude-standard | rsync -a --ignore-missing-args --files-from=- . "$copy/root/clone"
	in_tree "$copy" sh -c "cd /root/clone && dkms install . -k $release"
	run scripts/guest -k "$kernel" -r "$copy" sh -c 'modprobe kprofiler ctl=start && workload mixed 200 &&
		cat /proc/kprof/showprocs && modprobe -r kprofiler'
	[[ $status == 0 && $output == *' vmlinux.'* ]]

	# A module outside the tree, against the installed header and the symbols that DKMS has kept.
	make -s install DESTDIR="$copy"
	cp -r Documentation/example "$copy/root"
	in_tree "$copy" make -s -C "/usr/src/linux-headers-$release" M=/root/example KPROF=functions \
		CONFIG_DEBUG_INFO_BTF_MODULES=
	[[ $(modinfo -F depends "$copy/root/example/kprof_example.ko") == kprofiler ]]
	make -s uninstall DESTDIR="$copy"
	[[ -z $(find "$copy/usr/local" -name 'kprof*') ]]

	in_tree "$copy" dkms remove "kprofiler/$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)" --all
	[[ -z $(find "$copy/usr/lib/modules" "$copy/var/lib/dkms" -name 'kprofiler*') ]]
}
