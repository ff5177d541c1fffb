#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# offcpu, runq, lock, irqoff, alloc and inuse.

load ../helpers

MS=1000000

# row FUNCTION: sets weight_of, count_of, max_of and waker_of from the recording.
row() {
	read -r weight_of count_of max_of waker_of < <(perl tests/guest/read-recording.pl rows "${2:-$K/snapshot}" |
		awk -v name="$1" '$1 == name { weight += $2; count += $3; if ($4 > max) { max = $4; waker = $6 } }
			END { printf "%.0f %.0f %.0f %s\n", weight, count, max, waker }')
}

@test "offcpu charges the first function outside the scheduler, by kind of sleep" {
	profile event=offcpu work sleep 1000
	near "${weight[kpwork.sleep_70]}" $((700 * MS)) 1
	near "$(stacks '^bash;\[interruptible\];.*work_sleep \[kpwork\];sleep_30 \[kpwork\]$')" $((300 * MS)) 1
	near "$(stacks '^bash;\[uninterruptible\];.*;sleep_70 \[kpwork\]$')" $((700 * MS)) 1
	grep -q "^# weight is ns of offcpu, ${fact[weight]} in all" "$K"/showprocs
	totals_agree
	row sleep_70
	[[ $count_of == 1 && $max_of == "$weight_of" && $waker_of == '[interrupt]' ]]
}

@test "a sleep from before the start counts, also while it lasts, and once; its waker is kept" {
	work await 0 &
	work sleep 100
	ctl start event=offcpu
	work sleep 200
	read_profile
	holds "${weight[kpwork.work_await]} >= 200 * MS"
	work sleep 200
	(printf waker >/proc/$BASHPID/comm && work wake 0)
	wait
	ctl stop
	read_profile
	row work_await
	near "$weight_of" "${fact[elapsed_ns]}" 2
	[[ $count_of == 1 && $waker_of == waker ]]
}

@test "a sleep that ends while a report is made counts once in it" {
	ctl start event=offcpu comm=sleeper memory=128M
	# One ends every 10 ms, for two seconds.
	perl -e '$0 = "sleeper"; for (1..200) { fork or do { select undef, undef, undef, 2 + $_ / 100; exit } }
		$0 = "parent"; 1 while wait > 0' &
	sleepers=$!
	work sleep 1500
	# shellcheck disable=SC2016
	perl -e 'while (kill 0, $ARGV[1]) { open my $report, $ARGV[0] or die; $reads++;
		($weight) = join("", <$report>) =~ /(\d+) in all/ or die;
		$weight >= $last or die "the weight fell from $last to $weight\n"; $last = $weight }
		$reads > 20 or die "only $reads reads\n"' "$K"/showprocs $sleepers 3>&- &
	wait $sleepers
	wait $!
	ctl stop
	near "$(stacks 'select')" $((601000 * MS)) 1
	totals_agree
}

@test "a sleep counts up to a stop, from a continue, and on both sides of a rotation" {
	work await 0 &
	work sleep 50
	ctl start event=offcpu
	work sleep 500
	ctl stop
	work sleep 300
	ctl continue
	work sleep 500
	ctl rotate
	work sleep 400
	ctl stop
	work wake 0
	wait
	row work_await "$K"/previous
	near "$weight_of" $((1000 * MS)) 2
	read_profile
	near "${weight[kpwork.work_await]}" "${fact[elapsed_ns]}" 1
	near "${fact[elapsed_ns]}" $((400 * MS)) 5
}

@test "kernel threads that wait for work are hidden unless idle is given" {
	profile event=offcpu work sleep 300
	holds "$(rows 'worker_thread|smpboot_thread_fn') == 0" 'fact[idle_hidden] > 0'
	profile 'event=offcpu idle' work sleep 300
	holds "$(rows 'worker_thread|smpboot_thread_fn') > 900 * MS"
}

@test "min= leaves out short waits and counts them, and duration cuts a long one" {
	profile 'event=offcpu min=5ms' eval 'work naps 100 1000; work sleep 100'
	holds "$(rows work_naps) == 0" 'fact[short] >= 90'
	near "${weight[kpwork.sleep_70]}" $((70 * MS)) 1
	ctl reset
	profile 'event=offcpu duration=300ms' work sleep 1000
	near "${weight[kpwork.sleep_70]}" $((300 * MS)) 2
	refused 'start event=offcpu min=100' 'Invalid argument' 'with a unit'
	refused 'start event=offcpu hz=100' 'Invalid argument' 'does not apply'
}

@test "no wait is longer than its task's life when pids are used again" {
	ctl start event=offcpu comm=brief
	for _ in {1..20}; do
		echo 4000 >/proc/sys/kernel/ns_last_pid
		(printf brief >/proc/$BASHPID/comm && work sleep 10)
		work sleep 30
	done
	ctl stop
	row sleep_70
	near "$weight_of" $((20 * 7 * MS)) 2
	holds "$count_of == 20" "$max_of < 8 * MS"
}

@test "runq is the time for which a woken task waits behind a hog" {
	ctl start event=runq
	work sleep 100 &
	work sleep 20
	work hog 250
	wait
	ctl stop
	near "$(stacks ';\[woken\];.*;sleep_70 \[kpwork\]$')" $((200 * MS)) 2
}

@test "for tasks that share a CPU, running and runnable time add up to the time that passed" {
	ctl 'new running; start event=runq comm=workload'
	echo start comm=workload hz=10000 >"$K"/instances/running/ctl
	workload user 30 >/tmp/one &
	workload user 30 >/tmp/other
	wait
	ctl stop
	K=$K/instances/running read_profile
	running=$((fact[samples] * 100000))
	near $((running + $(stacks .))) $(($(</tmp/one) + $(</tmp/other))) 2 $((6 * MS))
	near "$(stacks ';\[preempted\];')" "$running" 10
}

@test "lock waits go to the lock's caller, with kind, count and longest wait" {
	needs_plain_kernel
	kind=0
	for name in '(rt)?mutex' '(rwsem|rtmutex)' semaphore; do
		profile event=lock eval "work contend 100 $kind; work contend 300 $kind"
		near "$(stacks "^bash;\[$name\];.*work_contend \[kpwork\];take_and_hold \[kpwork\]$")" $((400 * MS)) 1
		row take_and_hold
		near "$max_of" $((300 * MS)) 1
		holds "$count_of == 2"
		kind=$((kind + 1))
	done
	totals_agree
}

@test "irqoff reads sections of 100 us that fill half the CPU as half, and none as none" {
	needs_plain_kernel
	profile 'event=irqoff hz=4000' work irqoff 1000 100
	share $((weight['kpwork.with_irqs_off'] / 250000)) 50 4000
	row with_irqs_off
	near "$max_of" 100000 3
	profile event=irqoff work irqoff 1000 25000
	near "${weight[kpwork.with_irqs_off]}" $((500 * MS)) 2
	row with_irqs_off
	near "$max_of" $((25 * MS)) 4
	profile event=irqoff work split 1000
	holds 'fact[weight] < 15 * MS'
	profile event=irqoff work device 1000 3000
	near "$(stacks '^\[hardirq\];device_handler')" $((300 * MS)) 6
}

@test "alloc with period=1 counts every byte once" {
	needs_plain_kernel
	profile 'event=alloc period=1' work allocate 0 1000
	work release 0
	holds "${weight[kpwork.keep_1k]} == 1000 << 10" "${weight[kpwork.borrow_256]} == 256000" \
		"$(stacks ';\[pages\];.*keep_16k_of_pages \[kpwork\]$') == 16000 << 10" \
		"$(stacks ';\[slab\];.*borrow_128k \[kpwork\]$') == 128000 << 10" \
		"$(stacks work_allocate) == (145 * 1024 + 256) * 1000"
	row keep_1k
	holds "$count_of == 1000" "$max_of == 1024"
	grep -q '^# weight is bytes of alloc' "$K"/showprocs
	totals_agree
}

@test "sampled allocations are unbiased in bytes and in count" {
	needs_plain_kernel
	profile event=alloc eval 'for _ in 1 2 3 4; do work allocate 0 10000; work release 0; done'
	holds "${weight[kpwork.borrow_128k]} == 40000 * 128 << 10"
	total=$((40000 * (17 * 1024 + 256) >> 16))
	near $(($(rows 'keep_|borrow_256') >> 16)) $total 1
	near $((weight['kpwork.keep_1k'] >> 16)) 625 0 110
	near $((weight['kpwork.borrow_256'] >> 16)) 156 0 56
	row keep_1k
	holds "$count_of * 1024 == $weight_of"
}

@test "inuse is what has not been freed, by whichever task" {
	needs_plain_kernel
	ctl start event=inuse period=1 comm=leaker
	(printf leaker >/proc/$BASHPID/comm && work allocate 0 1000)
	read_profile
	holds "${weight[kpwork.keep_1k]} == 1000 << 10" "${weight[kpwork.keep_16k_of_pages]} == 16000 << 10" \
		"$(rows borrow_) == 0"
	work release 0
	holds "$(rows kpwork) == 0"
	(printf leaker >/proc/$BASHPID/comm && work allocate 0 100)
	ctl rotate
	work release 0
	ctl stop
	row keep_1k "$K"/previous
	holds "$weight_of == 100 << 10" "$(rows kpwork) == 0"
	totals_agree
}

@test "allocations whose stack finds no room keep their function and their total" {
	needs_plain_kernel
	ctl start event=alloc period=1 memory=192K
	workload mixed 100
	cat /proc/self/{maps,smaps,mountinfo} /proc/net/dev >/dev/null
	come_and_go
	workload forks 5
	bpf-spin allocating 1
	work allocate 0 100
	ctl stop
	work release 0
	totals_agree
	holds 'fact[dropped] > 0' "${weight[kpwork.keep_1k]} == 100 << 10"
}
