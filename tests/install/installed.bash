# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154
# What must hold however kprofiler was installed.

load ../host/trees

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# copy_system user | builder
copy_system() {
	local system

	system=$("$top/tests/install/bootstrap" "$1") && copy_tree "$system"
}

# clone_into TREE: as /root/kprofiler, by the tree's own git.
clone_into() {
	copy_source "$1/root/origin"
	inside "$1" 'cd origin; git init -q; git add .
		git -c user.name=test -c user.email=test@example.org commit -qm test
		cd ..; git clone -q file:///root/origin kprofiler; rm -rf origin'
}

# has_files TREE PREFIX ZSH-DIRECTORY
has_files() {
	local prefix=$1$2 unit

	ls "$prefix"/share/man/man1/kprof.1* "$prefix"/share/man/man4/kprofiler.4* \
		"$prefix/share/doc/kprofiler/install.md"
	grep "\"$2/share/kprofiler/candidates\"" "$prefix/share/bash-completion/completions/kprof"
	grep "\"$2/share/kprofiler/candidates\"" "$prefix/share/zsh/$3/_kprof"
	[[ $(inside "$1" "$2/share/kprofiler/candidates kprof report --by ''") == *module* ]]
	for unit in kprof-{watch,serve}.service; do
		grep "^ExecStart=$2/bin/kprof " "$prefix/lib/systemd/system/$unit"
	done
	[[ -z $(find "$1/etc" -name 'kprof*') ]]
}

# profiles TREE KERNEL PREFIX: samples a command, and times the example as it loads.
profiles() {
	build_example "$1" "$2" "$3/share/doc/kprofiler/example"
	boot "$2" "$1" 'modprobe kprofiler
		modinfo -F signer kprofiler >signer
		kprof record -- dd if=/dev/zero of=/dev/null bs=1M count=2000
		kprof report --tree >tree
		kprof time -q -a -o example.kprof -- insmod /root/example/kprof_example.ko
		kprof report --csv example.kprof >times
		rmmod kprof_example
		modprobe -r kprofiler'
	grep 'DKMS module signing key' signer
	grep vmlinux.read_zero tree
	grep train_lane times
	grep 'lane 2' times
}
