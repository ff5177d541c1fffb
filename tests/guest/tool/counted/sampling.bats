# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2034 # bats and the helpers set and use variables
# record with the timer: what it costs, and what it makes of a changing rate.

load ../tool

# The milliseconds of CPU time that the tool takes to record the whole machine for two seconds.
recording_cost() {
	local TIMEFORMAT='%3U %3S' user system

	{ time kprof record -q -d 2s; } 2>cost
	read -r user system <cost
	echo $((10#${user/./} + 10#${system/./}))
}

@test "BPF programs that come and go ten times a second cost the tool no more" {
	needs_plain_kernel
	enter_scratch
	# The first run of a program also pays for reading it.
	kprof record -q bpf-spin first 1
	quiet=$(recording_cost)
	bpf-spin brief 600000 series 3>&- &
	spinner=$!
	busy=$(recording_cost)
	end_spinner
	echo "# $busy ms beside them, $quiet ms without" >&3
	holds "$(report_rows | grep -cE ' bpf\.bpf_prog_[0-9a-f]+_brief[0-9]+$') >= 18" \
		"$quiet > 0" "$busy <= $quiet * 5 / 4 + 3"
}

@test "of two equally long phases, the one that is throttled still weighs half" {
	enter_scratch
	kprof record -q -F 20000 -O unwind=kernel -- \
		sh -c 'echo deep 300 100 >/proc/kpwork; echo leaf 300 >/proc/kpwork'
	has "$(kprof report)" 'samples were throttled'
	declare -A count
	while IFS=, read -r name unit weight _ _ _ _ _ _ _ times _; do
		[[ $unit == samples ]]
		near "$weight" 6000 3
		count[$name]=$times
	done < <(kprof report --csv -n 2 | tail -n +2 | tr -d '"')
	needs_plain_kernel
	holds "${count[kpwork.deep_bottom]} * 2 < ${count[kpwork.straddle_hot]}"
}
