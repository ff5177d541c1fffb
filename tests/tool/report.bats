#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # common.bash sets $top

load common

setup_file() {
	export example=$BATS_FILE_TMPDIR/example.kprof
	record_example "$example"
}

@test "report: self and total by function, with recursion counted once" {
	is "$(rows "$example")" 'my_drv.checksum 600 600' 'vmlinux.walk 150 250' '[user] 100 100' \
		'vmlinux.read 50 550' 'nic.poll.isra.0 50 50' 'vmlinux.show#2 30 30' \
		'vmlinux.show 20 20' 'vmlinux.entry 0 850' '[softirq] 0 50'
}

@test "report: the text has the total, the shares and Wilson's interval" {
	cp "$example" profile.kprof
	run -0 kprof report
	is "${lines[0]}" '1000 samples (1.000 s) of cpu at 1000 Hz; host alpha; Linux 6.12.0'
	is "$(xargs <<<"${lines[2]}")" '600 60.0% 56.9-63.0 600 60.0% 56.9-63.0 my_drv.checksum'
}

@test "report: intervals rest on observations, not on weights" {
	record throttled 'a 600/60' 'b 400/40'
	record flat 'fact taken 100' 'a 600/0' 'b 400/0'
	record waits 'fact event offcpu' 'fact unit ns' 'a 60000000/60' 'b 40000000/40'
	for file in throttled flat waits; do
		has "$(kprof report $file | grep vmlinux.a)" '60.0%   50.2-69.1 '
	done
	has "$(kprof report waits)" '60.00 ms'
}

@test "report: by module and by each label" {
	is "$(rows "$example" --by module)" 'my_drv 600 600' 'vmlinux 250 850' '[user] 100 100' \
		'nic 50 50' '[softirq] 0 50'
	is "$(rows "$example" --by ' Tasks ')" 'dd 550 550' 'gzip 400 400' '[softirq] 50 50'
	is "$(rows "$example" --by pid)" '10 550 550' '20 400 400' '[softirq] 50 50'
	is "$(rows "$example" --by tid)" '10 dd 550 550' '21 gzip 400 400' '[softirq] 50 50'
	is "$(rows "$example" --by CPU)" '0 550 550' '1 400 400' '3 50 50'
	is "$(rows "$example" --by context)" 'task 950 950' 'softirq 50 50'
	is "$(rows "$example" --by cgroup)" '/jobs/io 550 550' '/jobs2 400 400' '[softirq] 50 50'
}

@test "report: the tree is heaviest first and stops at the threshold" {
	is "$(rows "$example" --tree --threshold 10%)" 'vmlinux.entry 0 850' ' vmlinux.read 50 550' \
		'  my_drv.checksum 500 500' ' vmlinux.walk 0 250' '  vmlinux.walk 150 250' \
		'   vmlinux.walk 0 100' '    my_drv.checksum 100 100' '[user] 100 100'
	has "$(kprof report "$example" --tree --threshold 10)" '3 lighter branches'
}

@test "report: callers, also of a recursive function" {
	is "$(rows "$example" --callers checksum)" 'my_drv.checksum 600 600' ' vmlinux.read 500 500' \
		'  vmlinux.entry 500 500' ' vmlinux.walk 100 100' '  vmlinux.walk 100 100' \
		'   vmlinux.walk 100 100' '    vmlinux.entry 100 100'
	is "$(rows "$example" --callers walk)" 'vmlinux.walk 150 250' ' vmlinux.entry 150 250'
}

@test "report: sort, threshold and limit say what they leave out" {
	is "$(rows "$example" --sort total --threshold 55)" 'vmlinux.entry 0 850' \
		'my_drv.checksum 600 600' 'vmlinux.read 50 550'
	has "$(kprof report "$example" -n 2)" '7 more rows hold 250 of self'
}

@test "report: a function can be typed in every usual way" {
	for name in checksum my_drv.checksum my_drv:checksum 'checksum [my_drv]' ' CheckSum ' \
		my-drv.ko:checksum 'check*' 'checksum()' 'checksum+0x1c/0x40 [my_drv]'; do
		is "$(weight "$example" --function "$name")" 600
	done
	is "$(weight "$example" --function show)" 50
	is "$(weight "$example" --function 'show#2')" 30
	is "$(weight "$example" --function 'vmlinux.show#1')" 20
	is "$(weight "$example" --function poll)" 50
	is "$(weight "$example" --function nic.poll.isra.0)" 50
	is "$(weight "$example" --function '[user]')" 100
	refused 1 my_drv.checksum kprof report "$example" --callers nic:checksum
}

@test "report: selections of one kind add up, and of different kinds narrow" {
	is "$(weight "$example" --task 'G*')" 400
	is "$(weight "$example" --comm dd --comm gzip)" 950
	is "$(weight "$example" -p 10,20 -C '1 - 3')" 400
	is "$(weight "$example" -t 21 --module my-drv)" 100
	is "$(weight "$example" --cpu '0, 3')" 600
	is "$(weight "$example" --context SoftIRQ)" 50
	is "$(weight "$example" --cgroup /jobs)" 550
	is "$(weight "$example" --cgroup /sys/fs/cgroup/jobs/io/)" 550
	is "$(weight "$example" --cgroup /)" 950
	has "$(kprof report "$example" --task dd)" '# only task=dd; that leaves out 450 samples'
	refused 1 'no sample matches task=nobody' kprof report "$example" --task nobody
}

@test "report: losses come with the option that reduces them" {
	record lossy 'fact dropped 7' 'fact truncated 2' 'fact achieved_hz 400' '[dropped];a 7' 'b 93'
	run -0 kprof report lossy
	has "$output" 'at 1000 Hz (400 achieved)'
	has "$output" '# 7 samples found no room and stand under [dropped]; raise memory='
	has "$output" 'raise depth='
}

@test "report: a flat recording says that it has no callers" {
	record flat 'a 1'
	refused 0 'record with stacks' kprof report flat --tree
	refused 1 'has no stacks' kprof report flat --cpu 0
}

@test "report: no name reaches the terminal raw" {
	record nasty 'fact host \x1b[2J' 'with comm=\x1b]0\x07\x0a cgroup=/\xc2\x9b' \
		'a\x0d;b\xe2\x80\xae [m\xff] 1'
	for view in --tree --by={function,module,task,tid,cgroup} '--callers=b*'; do
		kprof report nasty "$view"
	done >out
	kprof diff nasty nasty >>out
	is "$(tr -d ' -~\n' <out)" ''
	has "$(<out)" 'm\xff.b\xe2\x80\xae'
}

@test "wrong usage ends with status 2 and the remedy" {
	refused 2 'kprof --help' kprof repot
	refused 2 "see 'kprof report --help'" kprof report --bogus
	refused 2 'choose from function, module' kprof report --by colour
	refused 2 '0 to 100' kprof report --threshold nan
	refused 2 '0 to 100' kprof report --threshold 1,5
	refused 2 'such as 0-3,8' kprof report -C 3-1
	refused 2 'task, softirq and hardirq' kprof report --context nmi
	refused 2 'choose --tree or --callers' kprof report --tree --callers a
	refused 2 '-o flame.html' kprof export
	refused 2 'once for each -o' kprof export -o a.svg -o a.html
	refused 2 'once for each -o' kprof diff a b -o a.svg -o a.html
	refused 2 .pb.gz kprof export -o out.png
	refused 2 'OLD... --vs NEW...' kprof diff a b c
	refused 2 'name a function' kprof annotate
	refused 1 'kprof record' kprof report
}

@test "every command has help with an example, and the manual names every option" {
	has "$(kprof --version)" "kprof $(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$top/dkms.conf")"
	has "$(kprof help help)$(kprof help --help)" "$(kprof --help)"
	manual=$(<"$top/Documentation/man/kprof.1.scd")
	for command in record time top watch report annotate diff merge export doctor; do
		has "$(kprof --help)" "  $command "
		run -0 kprof $command --help
		has "$output" Example
		grep -o -- '--[a-z][a-z-]*' <<<"$output" | while read -r option; do
			has "$manual" "$option"
		done
	done
}
