# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # serve.bash sets variables
# tests/guest/fleet has the real readers, TLS, and what takes a timeout to show.

load serve.bash

@test "serve refuses what would expose profiles" {
	ends 2 'add --tls-cert' kprof serve --token-file token --listen :6161
	ends 2 'use --token-file' kprof serve --token 0123456789abcdef
	ends 2 'not a user without privileges' kprof serve --token-file token --user root
	echo short >token
	ends 1 'chmod 600' kprof serve --token-file token
	chmod 600 token
	ends 1 'one word of 16' kprof serve --token-file token
	no_instances
}

@test "serve wants its token, keeps few privileges, and explains bad requests" {
	serve
	[[ $(stat -c %a token) == 600 && ${#token} == 64 ]]
	has "$(<log)" http://127.0.0.1:
	has "$(</proc/"$front"/status)" $'Uid:\t65534\t65534\t65534\t65534'
	has "$(</proc/"$front"/status)" $'CapPrm:\t0000000000000000'
	has "$(</proc/"$front"/status)" $'NoNewPrivs:\t1'
	has "$(</proc/"$server"/status)" $'CapPrm:\t0000004000200000'
	lacks "$(</proc/"$server"/maps)" microhttpd
	lacks "$(ls -l /proc/"$front"/fd)" kprof

	get 401 /metrics 'Accept: */*'
	get 401 /metrics "Authorization: Bearer ${token%?}"
	get 401 /metrics "Authorization: Bearer ${token}0"
	get 401 /metrics "Authorization: Basic $(printf kprof:wrong | base64)"
	get 200 /debug/pprof/ "Authorization: Basic $(printf kprof:%s "$token" | base64 -w 0)"
	get 405 /metrics '' POST
	get 404 /debug/pprof/calls
	get 400 '/debug/pprof/profile?seconds=301'
	has "$(<body)" 'from 1 to 300'
	get 400 '/debug/pprof/profile?comm=x%22;new%20mine'
	has "$(<body)" 'leave out double quotes'
	get 400 '/debug/pprof/profile?pid=4000000'
	has "$(<body)" 'no task with pid'
	metric_reaches 'kprof_http_responses_total{code="401"}' 4
}

@test "serve gives profiles and metrics of known work" {
	printf ' 0123456789abcdef \r\n' >token
	chmod 640 token
	serve --metrics-freq 200
	token=0123456789abcdef
	spin_in_background busy 'split 100 1000'
	get 200 '/debug/pprof/profile?seconds=1&seconds=1&comm=busy&hz=1000'
	gzip -dc <body >profile
	grep -aq 'kpwork.*busy\|busy.*kpwork' <(tr -d '\0\n' <profile)
	eventually metric_reaches 'kprof_cpu_seconds_total{module="kpwork",context="task"}' 0.5
	metric_reaches 'kprof_samples_total{source="profiles"}' 1
	instances_are 1
}

@test "serve limits its profiles, and frees those of clients that leave" {
	local waiting=() each

	serve --metrics-freq 0
	for each in {1..8}; do
		ask '/debug/pprof/profile?seconds=300&hz=1'
		waiting+=("$connection")
	done
	eventually instances_are 8
	get 429 '/debug/pprof/profile?seconds=1'
	for each in "${waiting[@]}"; do
		exec {each}>&-
	done
	eventually no_instances

	ask '/debug/pprof/profile?seconds=300'
	eventually instances_are 1
	kill -KILL "$server"
	eventually no_instances
	[[ ! $(cat <&"$connection") ]]
}
