# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154,SC2016 # bats sets variables; commands expand their own
# record and doctor where something is missing. Lockdown cannot be lowered, so this file runs last.

load tool

# A test that needs the module loads it.
setup() {
	enter_scratch
}

# doctor STATUS REGEX [COMMAND...]
doctor() {
	(($# > 2)) || set -- "$@" kprof
	run "-$1" "${@:3}" doctor
	[[ $output =~ $2 ]] || fail "$output"
}

# after SCRIPT COMMAND...: in a mount namespace of its own.
after() {
	unshare -m sh -ec "$1"'; exec "$@"' - "${@:2}"
}

EVENTS=(cpu tick page-faults offcpu runq lock irqoff alloc inuse wall)

# names_are_right COMMAND...: when that runs kprof record. Anyone's report then has the same.
names_are_right() {
	"$@" kprof record -q -o - -- sh -c 'echo deep 100 1 >/proc/kpwork' >/tmp/named.kprof
	run -0 "$@" kprof export --format folded - </tmp/named.kprof
	has "$output" ';vfs_write;proc_reg_write;run_work [kpwork];work_deep [kpwork];deep_step [kpwork];deep_bottom [kpwork] '
	[[ $("${AS_NOBODY[@]}" kprof export --format folded - </tmp/named.kprof) == "$output" ]]
}

@test "with no module to load, both say how to get one" {
	unload
	ends 1 'dkms install' kprof record true
	doctor 1 'FAIL +module +the module is not installed'
	make_tree
	rm tree/kprofiler.ko
	ends 1 "run 'make' in $PWD/tree" tree/userspace/kprof record true
}

@test "a module that others can change, or that is for another kernel, is not loaded" {
	unload
	make_tree
	for change in 'chmod o+w tree/kprofiler.ko' 'chmod g+w tree' 'chown 77 tree/kprofiler.ko'; do
		$change
		ends 1 'other users can change it' tree/userspace/kprof record true
		chmod -R go-w tree
	done
	sed 's/vermagic=[0-9]/vermagic=0/' "$BUILD/kprofiler.ko" >tree/kprofiler.ko
	chown 0 tree/kprofiler.ko
	ends 1 'was built for Linux 0.' tree/userspace/kprof record true
	[[ ! -d $K ]]
}

@test "an installed module is loaded with modprobe" {
	unload
	mkdir -p "lib/modules/$(uname -r)"
	cp "$BUILD/kprofiler.ko" lib/modules/*/
	depmod -b . 2>/dev/null
	ends 0 "modules/$(uname -r)/kprofiler.ko; 'rmmod" \
		after 'mount --bind lib/modules /lib/modules' kprof record true
	[[ -d $K ]]
}

@test "the module in a user's build tree is loaded, and doctor finds all well" {
	unload
	make_tree
	chown -R 1234 tree
	# Kernels that are built from source have no headers in the guest.
	[[ -d /lib/modules/$(uname -r)/build ]] && headers=ok || headers=note
	doctor 0 "$headers +headers.*ok +module +record will load $PWD/tree/kprofiler.ko.*note +PMU +none.*-dbg.*Ready" \
		tree/userspace/kprof
	[[ ! -d $K ]]
	ends 0 "loaded $PWD/tree/kprofiler.ko" tree/userspace/kprof record true
	doctor 0 'ok +module +loaded'
}

@test "doctor accepts debug information only with the running kernel's build ID" {
	[[ -d $K ]] || insmod "$BUILD/kprofiler.ko"
	echo nop | as -g -o code.o
	ld -e 0 --build-id -o vmlinux code.o
	doctor 0 'note +debug info +none'
	ld -e 0 --build-id="0x$(perf buildid-list -k)" -o vmlinux code.o
	doctor 0 'ok +debug info +./vmlinux'
}

@test "without rights, record names what it takes" {
	cd /tmp
	ends 1 'with sudo' "${AS_NOBODY[@]}" kprof record true
	doctor 0 'note +rights.*sudo' "${AS_NOBODY[@]}" kprof
	ends 1 'user namespace' unshare -r kprof record true
	ends 1 CAP_PERFMON setpriv --bounding-set -perfmon kprof record true
	doctor 1 'FAIL +rights' setpriv --bounding-set -sys_admin kprof
}

@test "names are right at each kptr_restrict, as root and not, and with a symbol file of zeros" {
	rights=+sys_admin,+perfmon,+dac_override
	cd /tmp
	[[ -e /proc/kpwork ]] || insmod "$MODULES/kpwork.ko"
	echo 2 >/proc/sys/kernel/kptr_restrict
	cat /proc/kallsyms >zeros
	run -1 grep -vm1 '^0* ' zeros
	unload
	after 'mount --bind zeros /proc/kallsyms' insmod "$BUILD/kprofiler.ko"
	for level in 2 1 0; do
		echo $level >/proc/sys/kernel/kptr_restrict
		names_are_right env
		names_are_right "${AS_NOBODY[@]}" --inh-caps $rights --ambient-caps $rights
	done
	names_are_right after 'mount --bind zeros /proc/kallsyms'
}

@test "either filesystem is enough, and with neither it says what to mount" {
	[[ -d $K ]] || insmod "$BUILD/kprofiler.ko"
	ends 0 saved after 'umount -l /proc' kprof record true
	ends 0 saved after 'umount -l /sys' kprof record true
	ends 1 'mount -t proc none /proc' after 'umount -l /sys/kernel/debug /proc' kprof record true
	doctor 1 'FAIL +mounts.*mount -t debugfs' after 'umount -l /sys/kernel/debug /proc' kprof
}

@test "with neither filesystem, every event and command says what to mount" {
	[[ -d $K ]] || insmod "$BUILD/kprofiler.ko"
	for command in "${EVENTS[@]/#/record -d 1 -e }" 'time vfs_read -d 1' 'watch -d 1 history' \
		'serve --listen 0 --token-file token'; do
		# shellcheck disable=SC2086
		ends 1 "run 'mount -t proc none /proc' or 'mount -t debugfs none /sys/kernel/debug'" \
			after 'umount -l /sys/kernel/debug /proc' timeout 60 kprof $command
	done
	terminal "unshare -m sh -c 'umount -l /sys/kernel/debug /proc; kprof top'"
	shows 'neither /proc nor debugfs is mounted.*status 1'
}

@test "under lockdown a loaded module works, and each refusal names lockdown" {
	[[ -d $K ]] || insmod "$BUILD/kprofiler.ko"
	echo integrity >/sys/kernel/security/lockdown
	for event in "${EVENTS[@]}"; do
		ends 0 saved kprof record -e "$event" true
	done
	run -0 kprof time --timeline vfs_read -- cat /dev/null
	has "$output" vmlinux.vfs_read
	doctor 0 'ok +lockdown +integrity'
	ends 1 'lockdown closes debugfs' after 'umount -l /proc' kprof record true

	unload
	make_tree
	ends 1 'lockdown admits only modules with a trusted signature' tree/userspace/kprof record true
	doctor 1 "FAIL +signature.*mokutil.*sign-file .*$PWD/tree/kprofiler.ko" tree/userspace/kprof
	# Only Debian's kernels bring a signed module to stand in.
	if [[ ! $CHECKED ]]; then
		xz -dcf "$(modinfo -n dummy)" >tree/kprofiler.ko
		doctor 0 "note +signature +signed by '" tree/userspace/kprof
	fi

	echo confidentiality >/sys/kernel/security/lockdown
	ends 1 'confidentiality lockdown forbids' tree/userspace/kprof record true
	doctor 1 'FAIL +lockdown +confidentiality'
	[[ ! -d $K ]]
}
