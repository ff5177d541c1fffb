# SPDX-License-Identifier: GPL-2.0-only
# What record, top and doctor refuse before they touch the kernel. The rest is in tests/guest/tool.

load common

# Without capabilities, so that a refusal that is missed cannot load the module on this machine.
wrong() {
	local drop=()

	((EUID)) || drop=(setpriv --bounding-set -all)
	refused 2 "$1" "${drop[@]}" kprof "${@:2}"
}

@test "record refuses wrong usage with the remedy" {
	wrong "see 'kprof record --help'" record --bogus
	wrong .pb.gz record -o out.png
	wrong 'name is empty' record -o ''
	wrong '%c (command)' record -o 'a%x.html'
	wrong '%c (command)' record -o 'a%'
	wrong 'leave it out' record -a -p 1
	wrong 'leave it out' record -O cgroup=/a -a
	wrong 'is empty' record -p ''
	wrong 'whole number' record -p 1,nginx
	wrong 'no pid 0' record -p 0
	for time in 0 -1 nan 5x 1,5s 1000d ''; do
		wrong '500ms or 10s' record -d "$time"
	done
}

@test "no option can carry a second command to the module" {
	wrong 'one NAME or NAME=VALUE' record -O 'stacks; reset'
	wrong 'one NAME or NAME=VALUE' record -O '=1'
	wrong 'double quotes' record --task 'a"; reset; start comm="b'
	wrong 'a\x0areset' record -e $'a\nreset'
	wrong 'final comma' record --cgroup 'a,'
}

@test "top and doctor refuse wrong usage with the remedy" {
	wrong 'needs a terminal' top
	wrong 100ms top -i 1ms
	wrong 'kprof record -- make' top make
	wrong 'no arguments' doctor now
}

@test "a report says when much kernel time went to other tasks, and only then" {
	record much 'fact kernel 100' 'fact filtered_kernel 300' 'read 100'
	has "$(kprof report much)" '# 75% of kernel samples fell in other tasks'
	record little 'fact kernel 1000' 'fact filtered_kernel 30' 'read 1000'
	[[ $(kprof report little) != *'other tasks'* ]]
}
