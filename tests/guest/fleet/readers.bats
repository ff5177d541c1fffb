# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2034 # serve.bash sets and reads variables
# kprof serve, read by pprof and Prometheus. tests/fleet/run brings those and a certificate.

load ../tool/serve.bash

FLEET=/src/build/fleet

serve_with_tls() {
	install -m 600 $FLEET/host.key .
	serve --tls-cert $FLEET/host.pem --tls-key host.key "$@"
}

# pprof PATH OPTION...
pprof() {
	$FLEET/pprof "${@:2}" "${scheme:-http}://kprof:$token@127.0.0.1:$port/debug/pprof/$1"
}

@test "pprof finds known shares, with the labels that were asked for" {
	local count total

	serve
	spin_in_background busy 'split 100 1000'
	pprof 'profile?hz=1000&comm=busy' -seconds 4 -proto -output cpu.pb.gz
	$FLEET/pprof -top -sample_index=samples -relative_percentages -focus=kpwork cpu.pb.gz >top
	read -r count total < <(awk '$NF == "[kpwork]" { total += $1; if ($1 > most) most = $1 }
		END { print most, total }' top)
	holds "total > 200"
	share "$count" 60 "$total"
	run -0 $FLEET/pprof -raw cpu.pb.gz
	has "$output" 'samples/count cpu/nanoseconds'
	has "$output" 'Period: 1000000'
	has "$output" 'comm:[busy] context:[task]'
	lacks "$output" 'pid:'
	has "$(pprof 'profile?seconds=1&labels=PID' -raw)" " pid:[$spinner]"
}

@test "pprof reads the other events, and shows the reason for a refusal" {
	local path types

	serve
	spin_in_background napper 'naps 100 1000'
	while read -r path types; do
		has "$(pprof "$path?seconds=1&hz=100" -raw)" "$types"
	done <<-END
		tick samples/count tick/nanoseconds
		wall observations/count wall/nanoseconds
		runq waits/count runq/nanoseconds
		lock waits/count lock/nanoseconds
		irqoff samples/count irqoff/nanoseconds
		alloc allocations/count alloc/bytes
		inuse allocations/count inuse/bytes
		page-faults samples/count page_faults/count
		context-switches samples/count context_switches/count
	END
	has "$(pprof 'offcpu?seconds=1&comm=napper' -top)" 'work_naps [kpwork]'
	run ! pprof 'profile?seconds=0' -top
	has "$output" 'from 1 to 300'
	token=0123456789abcdef run ! pprof profile -top
	has "$output" "needs the server's token"
}

@test "with TLS it serves every address, and nothing in the clear" {
	install -m 600 $FLEET/host.pem not.key
	ends 1 'as PEM' kprof serve --token-file token --tls-cert $FLEET/host.pem --tls-key not.key
	serve_with_tls --listen :0
	has "$(<log)" https://0.0.0.0:
	has "$(scheme=https pprof 'profile?seconds=1' -tls_ca $FLEET/host.pem -raw)" cpu/nanoseconds
	run ! pprof 'profile?seconds=1' -raw
}

# query EXPRESSION: whether Prometheus has a result for it.
query() {
	[[ $(busybox wget -qO - --post-data "query=$1" http://127.0.0.1:9090/api/v1/query) == *'"value"'* ]]
}

@test "Prometheus scrapes with the manual's configuration, and finds known shares" {
	local of='kprof_cpu_seconds_total{module="kpwork",context'

	serve_with_tls --metrics-freq 200
	awk '/^## Prometheus/ { section = 1 } section && /^```/ && fences++ { exit } fences == 1 && !/^```/' \
		/src/Documentation/serve.md |
		sed "s|/etc/prometheus/kprof-token|$PWD/token|; s|/etc/prometheus/kprof-ca.pem|$FLEET/host.pem|
			s|host1:6161|127.0.0.1:$port|; s|15s|3s|" >prometheus.yml
	$FLEET/prometheus --config.file prometheus.yml --storage.tsdb.path data \
		--web.listen-address 127.0.0.1:9090 2>prometheus.log 3>&- &
	scraper=$!
	eventually query 'up{job="kprof"} == 1' || fail "$(<prometheus.log)"
	spin_in_background sleeper 'softirq 500 30'
	eventually query "$of=\"softirq\"} > 0.5"
	query "sum($of=\"softirq\"}) / sum(kprof_cpu_seconds_total{module=\"kpwork\"}) > 0.95"
	query 'sum(kprof_cpu_seconds_total) < sum(kprof_covered_cpu_seconds_total)'
	query 'abs(sum(kprof_cpu_seconds_total) * 200 - sum(kprof_samples_total)) < 1'
	query 'process_cpu_seconds_total > 0 and process_resident_memory_bytes > 0'
}

@test "promtool finds no fault with the metrics" {
	serve --metrics-freq 200
	spin_in_background busy 'split 100 1000'
	eventually metric_reaches 'kprof_cpu_seconds_total{module="kpwork",context="task"}' 0.1
	$FLEET/promtool check metrics <body
}
