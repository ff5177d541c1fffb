# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Paths and the table of guest kernels, for the other scripts to source.

set -euo pipefail
shopt -s inherit_errexit

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
cache=${KPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kprofiler}
PATH=$PATH:/usr/sbin:/sbin

all_kernels=(6.1 6.12 newest 6.12-arm64)

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# Describes a guest kernel: the Debian tree that is its root, and the one that builds for it.
select_kernel() {
	kernel=$1 arch=amd64
	local pattern

	case $kernel in
	6.1) tree=bookworm-amd64 pattern='6.1.*' ;;
	6.12) tree=bookworm-amd64 pattern='6.12.*' ;;
	newest) tree=trixie-amd64 pattern='*' ;;
	6.12-arm64) tree=bookworm-arm64 pattern='6.12.*' arch=arm64 ;;
	*) die "unknown kernel '$kernel'; choose from: ${all_kernels[*]}" ;;
	esac
	"$top/scripts/unpack-tree" "$tree"
	root=$cache/$tree
	build_root=$cache/${tree%-*}-amd64
	release=$(find "$root/usr/lib/modules" -mindepth 1 -maxdepth 1 -name "$pattern" -printf '%f\n' |
		sort -V | tail -n 1)
	headers=/usr/src/linux-headers-$release
	out=$top/build/$kernel
}

# in_tree ROOT COMMAND...: runs a command with ROOT as its root and the project at /src.
in_tree() {
	bwrap --bind "$1" / --bind "$top" /src --proc /proc --dev /dev --tmpfs /tmp --chdir /src \
		--unshare-user --uid 0 --gid 0 --die-with-parent --clearenv --setenv LC_ALL C \
		--setenv PATH /usr/sbin:/usr/bin --setenv CI "${CI:-}" "${@:2}"
}
