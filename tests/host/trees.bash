# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016,SC2034,SC2154
# Throwaway copies of Debian trees, to install in and to boot.

bats_require_minimum_version 1.5.0

PATH=$PATH:/usr/sbin
top=$(realpath "$BATS_TEST_DIRNAME/../..")
version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$top/dkms.conf")

# library CODE: runs it with scripts/lib.sh, whose shell options would upset bats.
library() {
	bash -c ". \"\$0/scripts/lib.sh\" && $1" "$top" "${@:2}"
}

# about KERNEL VARIABLE: prints what select_kernel sets it to.
about() {
	library 'select_kernel "$1" && echo "${!2}"' "$@"
}

# copy_tree TREE: prints the path of a copy. Files in /usr are replaced whole, so they can be shared.
copy_tree() {
	local copy

	copy=$(mktemp -d "$1.XXXXXX")
	echo "$copy" >>"$BATS_FILE_TMPDIR/copies"
	cp -al "$1/usr" "$copy" && rsync -a --exclude=/usr "$1/" "$copy" && echo "$copy"
}

teardown_file() {
	xargs -d '\n' -a "$BATS_FILE_TMPDIR/copies" rm -rf
}

# copy_source DIRECTORY: the project as it is now, committed or not.
copy_source() {
	git -C "$top" ls-files -co --exclude-standard |
		rsync -a --ignore-missing-args --files-from=- "$top" "$1"
}

# inside TREE SCRIPT: runs it there, with neither the checkout nor a network.
inside() {
	library 'in_tree "$@"' "$1" --tmpfs /src --unshare-net \
		--setenv PATH /usr/local/bin:/usr/sbin:/usr/bin --setenv DEBIAN_FRONTEND noninteractive \
		sh -ec "cd /root; $2"
}

# boot KERNEL TREE SCRIPT: runs it in a guest, in the test's own directory and without the checkout.
boot() {
	"$top/scripts/guest" -k "$1" -r "$2" -o "$BATS_TEST_TMPDIR" -t 600 sh -ec \
		"PATH=/usr/local/bin:/usr/sbin:/usr/bin; cd /out; busybox umount -l /src; $3"
}

# build_example TREE KERNEL DIRECTORY: a copy of it, instrumented, as /root/example.
build_example() {
	inside "$1" "rm -rf example; cp -r $3 example
		make -s -C /lib/modules/$(about "$2" release)/build M=/root/example KPROF=functions"
}

# nothing_left TREE: fails if anything outside /root bears our name, or depmod still knows the module.
nothing_left() {
	! {
		find "$1" -path "$1/root" -prune -o -path "$1/*kprof*" -print
		grep -l kprofiler "$1"/usr/lib/modules/*/modules.*
	} | grep .
}
