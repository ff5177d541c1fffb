# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# Builds the tool, unless $KPROF and $MKRECORDING name one.
setup_file() {
	local top=$BATS_TEST_DIRNAME/../..

	[[ -n ${KPROF:-} ]] || make -s -C "$top/userspace" kprof test-programs
	export KPROF=${KPROF:-$top/userspace/kprof}
	export MKRECORDING=${MKRECORDING:-$top/build/tool/tests/tool/mkrecording}
}
