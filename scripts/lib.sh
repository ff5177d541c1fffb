# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Paths and the table of guest kernels, for the other scripts to source.

set -euo pipefail
shopt -s inherit_errexit

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
cache=${KPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kprofiler}
PATH=$PATH:/usr/sbin:/sbin

debian_kernels=(6.1 6.12 newest 6.12-arm64)
special_kernels=(rt kasan kcsan bare board nmi)

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# table FILE...: lays out the rows of benchmarks.
table() {
	awk -f "$top/tests/bench/table.awk" "$@"
}

# mirror Debian | Debian-Security
mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p | grep . ||
		die "apt knows no '$1' mirror; add one to its sources and run 'apt-get update'"
}

# Describes a guest kernel: the Debian tree that is its root, and the one that builds for it.
# One with fragments is built from source; any other is the newest that matches the pattern.
describe_kernel() {
	kernel=$1 tree=bookworm-amd64 fragments='' checked='' make_variables=()
	build_root=$cache/bookworm-kernels

	case $kernel in
	6.1 | 6.12) pattern="$kernel.*" ;;
	newest) tree=trixie-amd64 pattern='*' ;;
	6.12-arm64) tree=bookworm-arm64 pattern='6.12.*' ;;
	rt) pattern='*-rt-*' ;;
	kasan) fragments='x86 features lockdep kasan' checked=1 ;;
	kcsan) fragments='x86 features kcsan' checked=1 make_variables=(CC=clang) ;;
	bare) fragments='x86 bare' make_variables=(CC=clang) ;;
	board) tree=bookworm-armhf fragments='arm board' ;;
	nmi) tree=bookworm-arm64 fragments='arm lockdep nmi' ;;
	*) die "unknown kernel '$kernel'; choose from: ${debian_kernels[*]} ${special_kernels[*]}" ;;
	esac
	arch=${tree##*-} root=$cache/$tree out=$top/build/$kernel
	kernel_root=$build_root headers=/usr/src/kernel-$kernel
	case $arch in
	amd64) cross='' image=$headers/arch/x86/boot/bzImage ;;
	arm64) cross=aarch64-linux-gnu- image=$headers/arch/arm64/boot/Image ;;
	armhf) cross=arm-linux-gnueabihf- image=$headers/arch/arm/boot/zImage ;;
	esac
	[[ ! $fragments || ! $cross ]] || make_variables+=("ARCH=${arch%hf}" "CROSS_COMPILE=$cross")
	[[ " ${debian_kernels[*]} " != *" $kernel "* ]] ||
		kernel_root=$root build_root=$cache/${tree%-*}-amd64
}

# Also unpacks or builds it. The image is under kernel_root, and the headers under build_root.
select_kernel() {
	describe_kernel "$1"
	"$top/scripts/unpack-tree" "$tree"
	if [[ $fragments ]]; then
		"$top/scripts/build-kernel" "$kernel"
		release=$(<"$build_root$headers/include/config/kernel.release")
		return
	fi
	"$top/scripts/unpack-tree" "${kernel_root##*/}"
	release=$(find "$kernel_root/usr/lib/modules" -mindepth 1 -maxdepth 1 -name "$pattern" \
		-printf '%f\n' | sort -V | tail -n 1)
	headers=/usr/src/linux-headers-$release
	image=/boot/vmlinuz-$release
	[[ -f $kernel_root$image ]] || image=/usr/lib/modules/$release/vmlinuz
}

# in_tree ROOT COMMAND...: runs a command with ROOT as its root and the project at /src.
in_tree() {
	bwrap --bind "$1" / --bind "$top" /src --proc /proc --dev /dev --tmpfs /tmp --chdir /src \
		--unshare-user --uid 0 --gid 0 --die-with-parent --clearenv --setenv LC_ALL C \
		--setenv PATH /usr/sbin:/usr/bin --setenv CI "${CI:-}" "${@:2}"
}
