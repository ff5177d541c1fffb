# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # serve.bash sets variables
# kprof serve, when its clients or its surroundings misbehave.

load ../tool/serve.bash

trickle() (
	trap '' PIPE
	printf 'GET /metrics HTTP/1.1\r\nX: '
	while printf x; do
		sleep 0.5
	done
)

@test "a request that trickles in is cut off" {
	serve
	connect
	trickle >&"$connection" 2>/dev/null 3>&- &
	eventually metric_reaches kprof_http_cut_off_total 1
	wait $!
}

@test "silent connections push out neither a new client nor a waiting one" {
	local waiting

	serve
	ask '/debug/pprof/profile?seconds=5'
	waiting=$connection
	eventually instances_are 2
	for _ in {1..150}; do
		connect
	done
	metric_reaches kprof_http_cut_off_total $((150 - 64))
	connection=$waiting
	answer 200
	gzip -t <body
}

@test "the profile of a client that falls silent is freed" {
	local status=0

	serve --metrics-freq 0
	ask '/debug/pprof/profile?seconds=300'
	eventually instances_are 1
	busybox ip link set lo down
	eventually no_instances || status=$?
	busybox ip link set lo up
	((status == 0))
}

@test "a request that is too large, or has a body, is refused" {
	serve
	get 431 /metrics "X: $(printf %17000s x)"
	get 400 /metrics "Authorization: Bearer $token"$'\r\nContent-Length: 1000000000'
	get 400 "/debug/pprof/profile?cgroup=$(printf %0256d 0)"
	get 200 /metrics
}

@test "serve outlives a job that is killed, and a module that is loaded again" {
	serve
	ask '/debug/pprof/profile?seconds=300'
	eventually instances_are 2
	kill -KILL "$(pgrep -P "$server" -u root)"
	answer 500
	has "$(<body)" 'cut short'

	rmmod kprofiler
	get 500 '/debug/pprof/profile?seconds=1'
	get 200 /metrics
	grep -qx 'kprof_sampling_hertz 0' body
	insmod "$BUILD/kprofiler.ko"
	metric_reaches kprof_sampling_hertz 20
	get 200 '/debug/pprof/profile?seconds=1'
}

@test "serve ends cleanly on a signal, and with a failure if its HTTP process dies" {
	local status=0

	serve
	ends 1 'choose another address' kprof serve --token-file token --listen "localhost:$port"
	ask '/debug/pprof/profile?seconds=300'
	eventually instances_are 2
	kill "$front" "$server"
	wait "$server"
	no_instances

	rm log
	serve --listen "$port"
	kill -KILL "$front"
	wait "$server" || status=$?
	((status == 1))
	no_instances
}

@test "without libmicrohttpd, serve says what to install" {
	local library

	library=$(realpath /usr/lib/*/libmicrohttpd.so.12)
	# shellcheck disable=SC2016
	ends 1 'install libmicrohttpd' unshare -m sh -ec \
		'mount --bind /dev/null "$0"; exec kprof serve --token-file token' "$library"
}
