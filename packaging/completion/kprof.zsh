#compdef kprof
# SPDX-License-Identifier: GPL-2.0-only

local program=${(Q)words[1]/#\~\//$HOME/}
local -a answer

answer=(${(f)"$("@DATADIR@/candidates" $program "${(@)words[2,CURRENT]}" 2>/dev/null)"})
[[ $answer[1] == command ]] || compset -P 1 '--[a-z-]##='
case $answer[1] in
files) _files ;;
directories) _files -/ ;;
recordings) _files -g '*.kprof(|.gz)(-.)' ;;
pids) _pids ;;
command)
	local dashes=$words[(ie)--]

	shift $dashes words
	((CURRENT -= dashes))
	_normal
	;;
words)
	shift answer
	_describe 'kprof argument' answer
	;;
*) return 1 ;;
esac
