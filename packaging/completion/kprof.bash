# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Completion of kprof for bash, with bash-completion.

_kprof() {
	local cur prev words cword split program answer i

	_init_completion -s || return
	program=${words[0]/#\~\//$HOME/}
	mapfile -t answer < <("@DATADIR@/candidates" "$program" "${words[@]:1:cword}" 2>/dev/null)
	case ${answer[0]-} in
	files) _filedir ;;
	directories) _filedir -d ;;
	recordings) _filedir 'kprof?(.gz)' ;;
	pids) _pids ;;
	command)
		for ((i = 1; i < COMP_CWORD; i++)); do
			[[ ${COMP_WORDS[i]} != -- ]] || break
		done
		_command_offset $((i + 1))
		;;
	words)
		answer=("${answer[@]%%:*}")
		mapfile -t COMPREPLY < <(compgen -W "${answer[*]:1}" -- "$cur")
		;;
	esac
}

complete -F _kprof kprof
