# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # the helpers set the arrays
# The tool and the module each read a profile in their own way, and have to agree.

load tool

busy() {
	workload mixed 20 >/dev/null
	work twins 100
	work softirq 100 30
	insmod "$MODULES/kpvisitor_a.ko" init_ms=20 core_ms=20
	rmmod kpvisitor_a
}

same_as_showprocs() {
	cat "$K/snapshot" >profile.kprof
	report_rows | grep -v ' \[unknown\]$' | sort >ours
	awk 'rows { $NF = ""; sub(/ $/, ""); print } !NF { rows = 1 }' "$K/showprocs" | sort | diff - ours
	has "$(<ours)" '#2'
}

# showstacks has one line for all dropped weight, where the tool still names the leaf.
same_as_showstacks() {
	kprof export --format folded | awk '/(^|;)\[dropped\][; ]/ { dropped += $NF; next } 1
		END { if (dropped) print "[dropped]", dropped }' | sort >ours
	sort "$K/showstacks" | diff - ours
}

@test "report equals showprocs in a flat profile" {
	enter_scratch
	profile 'hz=2000 idle' busy
	same_as_showprocs
}

@test "report equals showprocs and the folded export showstacks, whatever a task is called" {
	enter_scratch
	spin_in_background $'a;b [c]\n\e\xff' 'deep 20 5'
	profile stacks busy
	same_as_showprocs
	same_as_showstacks
	has "$(<ours)" 'a\x3bb'
}

@test "they still agree when stacks are dropped" {
	enter_scratch
	ctl start stacks memory=256K hz=3000
	work twins 100
	until ((fact[dropped])); do
		work paths 300 12
		read_profile
	done
	ctl stop
	same_as_showprocs
	same_as_showstacks
	has "$(<ours)" '[dropped] '
}

@test "samples have the task, CPU, context and cgroup that did the work" {
	enter_scratch
	mkdir /sys/fs/cgroup/{left,right}
	ctl start stacks
	for job in 'left 1 split 200' 'right 2 deep 200 3' 'left 1 softirq 300 30'; do
		read -r name cpu what <<<"$job"
		taskset -c "$cpu" sh -c "echo 0 >/sys/fs/cgroup/$name/cgroup.procs
			printf $name-task >/proc/self/comm; echo $what >/proc/kpwork"
	done
	ctl stop
	rmdir /sys/fs/cgroup/{left,right}
	cat "$K/snapshot" >profile.kprof

	# Interrupt work has a stack of its own, so these functions stand for one job each.
	while read -r function by label; do
		[[ $(report_rows --function "$function" --by "$by") =~ ^[1-9][0-9]*\ "$label"$ ]] ||
			fail "$function: $(kprof report --function "$function" --by "$by")"
	done <<-END
		work_split task left-task
		work_split cpu 1
		work_split cgroup /left
		work_split context task
		work_deep task right-task
		work_deep cpu 2
		work_deep cgroup /right
		soft_burst task [softirq]
		soft_burst cpu 1
		soft_burst context softirq
	END
}
