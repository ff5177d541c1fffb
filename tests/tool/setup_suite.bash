# SPDX-License-Identifier: GPL-2.0-only

setup_suite() {
	make -s -j"$(nproc)" -C "$(dirname "${BASH_SOURCE[0]}")/../../userspace" kprof test-programs
}
