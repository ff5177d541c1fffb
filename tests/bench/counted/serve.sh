#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What serve costs, at rest and under scrapes.

# shellcheck source=tests/bench/helpers.bash
. "$(dirname "$0")/../helpers.bash"
cd "$scratch" || exit

run_from_scratch kprof workload busybox /usr/lib/*/libmicrohttpd.so.12

mkfifo log
kprof serve --token-file token 2>log &
server=$!
exec {log}<log
while read -r line <&"$log" && [[ $line != *serving* ]]; do :; done
front=$(pgrep -P $server)
token=$(<token)

get() {
	busybox wget -qO body --header "Authorization: Bearer $token" "http://127.0.0.1:6161$1"
}

# metric NAME [FACTOR]
metric() {
	get /metrics
	awk -v name="$1" -v factor="${2:-1}" '$1 == name { printf "%.0f\n", $2 * factor }' body
}

time_on_cpu() {
	awk '{ sum += $1 } END { printf "%.0f\n", sum }' /proc/{"$server","$front"}/schedstat
}

# cost COUNT PATH: of each, with its share of one more scrape of the metrics.
cost() {
	local before i

	before=$(metric process_cpu_seconds_total 1e9)
	for ((i = 0; i < $1; i++)); do
		get "$2"
	done
	echo $((($(metric process_cpu_seconds_total 1e9) - before) / $1))
}

get /metrics
sleep 1
before=$(time_on_cpu)
sleep 60
row 'kprof serve, at rest: CPU in 60 s' $(($(time_on_cpu) - before)) "$unit" 0

# As many samples as 15 s of one busy CPU give at the default rate.
workload mixed 1000000 >/dev/null &
row '  a profile of 1,500 samples of mixed work' "$(cost 1 '/debug/pprof/profile?seconds=1&hz=1500')" "$unit"
kill $!
wait $! || true

first=$(metric process_resident_memory_bytes)
row '  a profile of an idle second' "$(cost 300 '/debug/pprof/profile?seconds=1')" "$unit"
row '  the metrics' "$(cost 300 /metrics)" "$unit"
last=$(metric process_resident_memory_bytes)
row '  resident' "$last" bytes
row '    growth over those 600 scrapes' $((last - first)) bytes 262144
row "  the module's memory for the metrics" "$(metric kprof_kernel_memory_bytes)" bytes
sleep 601
row '  instances, 10 minutes after a scrape' "$(find $K/instances -name ctl | wc -l)" '' 0
(($(metric kprof_sampling_hertz)))
kill $server
wait $server
