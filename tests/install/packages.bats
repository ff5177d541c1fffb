#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# The life of the packages on one system. Each test goes on from the one before.

load installed

setup_file() {
	builder=$(copy_system builder)
	system=$(copy_system user)
	export builder system debs=$builder/root/kprofiler/build
}

@test "'make deb' builds two packages, and leaves the clone clean" {
	clone_into "$builder"
	inside "$builder" 'make -C kprofiler deb'
	[[ $(inside "$builder" 'ls; git -C kprofiler status -s --ignored') == $'kprofiler\n!! build/' ]]
	diff <(LC_ALL=C ls "$debs") <(printf '%s\n' "kprofiler-dkms_${version}_all.deb" "kprofiler_${version}_amd64.deb")
}

@test "the build depends on all that builds the tool" {
	run ! grep -vxFf <(tr -d ' ,' <"$top/debian/control") \
		<(grep -vxE '#.*|gcc|libc6-dev|make' "$top/scripts/packages-tool.txt")
}

@test "lintian finds nothing" {
	lintian --display-info --pedantic --fail-on error,warning,info,pedantic "$debs"/*.deb
}

@test "they install, with what they recommend, and enable nothing" {
	cp "$debs"/*.deb "$system/root"
	recommended=$(dpkg-deb -f "$debs"/kprofiler_*.deb Recommends | sed 's/([^)]*)//g; s/,//g')
	inside "$system" "apt-get -qq --no-install-recommends install ./*.deb $recommended"
	has_files "$system" /usr vendor-completions
	ls "$system"/usr/lib/x86_64-linux-gnu/lib{capstone.so.4,debuginfod.so.1,microhttpd.so.12}
}

@test "the system boots and profiles" {
	profiles "$system" 6.1 /usr
}

@test "DKMS builds for a second kernel, which profiles too" {
	release=$(about 6.12 release)
	inside "$system" "apt-get -qq --no-install-recommends install linux-image-$release linux-headers-$release"
	ls "$system/usr/lib/modules/$release/updates/dkms/kprofiler.ko.xz"
	profiles "$system" 6.12 /usr
}

@test "purging leaves nothing" {
	install -D /dev/null "$system/etc/kprof/token"
	inside "$system" 'apt-get -qq purge kprofiler kprofiler-dkms'
	nothing_left "$system"
}
