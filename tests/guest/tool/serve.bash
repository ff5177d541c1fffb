# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# For the suites that run kprof serve. Requests go over the guest's own loopback.

load "${BASH_SOURCE[0]%/*}/tool"

setup() {
	[[ -d $K ]] || insmod "$BUILD/kprofiler.ko"
	[[ -e /proc/kpwork ]] || insmod "$MODULES/kpwork.ko"
	enter_scratch
}

teardown() {
	local pid

	for pid in ${spinner:-} ${scraper:-} ${server:-}; do
		kill "$pid" || true
		wait "$pid" || true
	done
}

# serve OPTION...: with no more capabilities than its unit has. Sets server, front, port and token.
serve() {
	setpriv --bounding-set -all,+sys_admin,+perfmon,+setuid,+setgid \
		kprof serve --listen 0 --token-file token "$@" 2>log 3>&- &
	server=$!
	eventually grep -q serving log || fail "$(<log)"
	[[ $(<log) =~ :([0-9]+)/ ]]
	port=${BASH_REMATCH[1]}
	token=$(<token)
	front=$(pgrep -P "$server")
}

# Leaves the descriptor in "connection".
connect() {
	exec {connection}<>"/dev/tcp/127.0.0.1/$port"
}

# ask PATH [HEADER [METHOD]]
ask() {
	local request

	connect
	printf -v request '%s %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n' "${3:-GET}" "$1" \
		"${2:-Authorization: Bearer $token}"
	cat <<<"${request%$'\n'}" >&"$connection"
}

# answer STATUS: leaves the rest in the file "body".
answer() {
	local code line

	read -r _ code _ <&"$connection"
	while read -r line <&"$connection" && [[ $line != $'\r' ]]; do :; done
	cat <&"$connection" >body || true
	exec {connection}>&-
	[[ $code == "$1" ]] || fail "status $code: $(<body)"
}

# get STATUS PATH [HEADER [METHOD]]
get() {
	ask "${@:2}"
	answer "$1"
}

# metric_reaches SERIES LEAST
metric_reaches() {
	get 200 /metrics &&
		SERIES=$1 awk -v least="$2" '$1 == ENVIRON["SERIES"] && $2 >= least { found = 1 }
			END { exit !found }' body
}

instances_are() {
	(($(compgen -G "$K/instances/*" | wc -l) == $1))
}
