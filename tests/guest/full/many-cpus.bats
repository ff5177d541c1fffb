#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154

load ../helpers

@test "sixty-four CPUs work at the defaults" {
	holds "$(nproc) == 64"
	profile 'stacks idle' work deep 1000 1
	near "${fact[cpu_ns]}" $((64 * fact[elapsed_ns])) 50
	near $((fact[samples] + fact[missed])) $((fact[cpu_ns] / 1000000)) 10
	holds 'fact[dropped] == 0' "$(rows deep_bottom) > 0" 'fact[memory_bytes] <= fact[memory_limit]'
	for event in offcpu alloc 'calls functions=vfs_* timeline'; do
		profile "event=$event" workload mixed 20
		holds 'fact[samples] > 0' 'fact[dropped] + fact[missed] == 0' 'fact[memory_bytes] <= fact[memory_limit]'
		totals_agree
	done
}
