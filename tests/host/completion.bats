#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only

setup_file() {
	export top=$BATS_TEST_DIRNAME/../.. prefix=$BATS_FILE_TMPDIR/prefix LC_ALL=C
	make -s -C "$top" install-tool PREFIX="$prefix"
	export PATH=$prefix/bin:$PATH
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

offered() {
	"$prefix/share/kprofiler/candidates" kprof "$@" | sed '1d; s/:.*//' | sort -u
}

# What is typed before the Tab key, and the line that results.
cases=(
	'kprof rep' 'kprof report'
	'kprof --v' 'kprof --version'
	'kprof help ann' 'kprof help annotate'
	'kprof record --du' 'kprof record --duration'
	'kprof record -e off' 'kprof record -e offcpu'
	'kprof top --event=cache-m' 'kprof top --event=cache-misses'
	'kprof watch -e run' 'kprof watch -e runq'
	'kprof watch sou' 'kprof watch sources'
	'kprof report --by wa' 'kprof report --by waker'
	'kprof report --by=mo' 'kprof report --by=module'
	'kprof report --sort t' 'kprof report --sort total'
	'kprof report --cs' 'kprof report --csv'
	'kprof diff --by l' 'kprof diff --by l'
	'kprof export --format fo' 'kprof export --format folded'
	'kprof export --context s' 'kprof export --context softirq'
	'kprof report --tree ru' 'kprof report --tree run 1.kprof'
	'kprof diff ol' 'kprof diff old.kprof.gz'
	'kprof export -o run.t' 'kprof export -o run.txt'
	'kprof annotate --source sou' 'kprof annotate --source sources'
	'kprof record -q -- kprof doc' 'kprof record -q -- kprof doctor'
)

# types SHELL SETUP: each case goes to the shell on a terminal, then Ctrl-A and a command to save it.
types() {
	local i

	mkdir sources
	touch 'run 1.kprof' run.txt old.kprof.gz source.c
	echo "$2" >keys
	for ((i = 0; i < ${#cases[@]}; i += 2)); do
		printf '%s\t\001echo >>lines \n' "${cases[i]}" >>keys
		echo "${cases[i + 1]}" >>expected
	done
	echo exit >>keys
	HOME=$PWD TERM=vt100 timeout 300 script -qec "$1" /dev/null <keys
	sed 's|/$||' lines | diff -u expected -
}

@test "bash completes commands, options, their values and recordings" {
	XDG_DATA_DIRS=$prefix/share types 'bash --norc' '. /usr/share/bash-completion/bash_completion'
}

@test "zsh completes them too" {
	types 'zsh -f' "bindkey -e; fpath+=$prefix/share/zsh/site-functions; autoload compinit; compinit -uD"
}

@test "every command is offered, with the options that it takes and documents" {
	diff <(offered '') <(sed -n 's/^\t{ "\([a-z]*\)", cmd_.*/\1/p' "$top/userspace/main.c" | sort)
	for command in $(offered ''); do
		# getopt lists all options when asked for one without a name. --cpu is short for --cpus.
		kprof "$command" --=x 2>&1 | grep -o "'--[a-z-]*'" | tr -d "'" | sed 's/--cpus/--cpu/' |
			sort -u >taken
		kprof "$command" --help | grep -o -- '--[a-z-]*' | sort -u | comm -12 taken - >documented
		offered "$command" - >offers
		diff /dev/null <(comm -13 taken offers; comm -23 documented offers)
	done
}

@test "the events offered are the module's, and wall" {
	diff <(offered record -e '') <(sed -nE '/kprof_event events/,/^}/s/^[^"]*"([^"]*)".*/\1/p; $a wall' \
		"$top/kmod/event/event.c" | sort)
}
