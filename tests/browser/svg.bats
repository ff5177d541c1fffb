#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The SVG flame graph, as xmllint reads it. The graph is 1200 wide and begins at x=10.

load helper

setup() {
	local text name

	cd "$BATS_TEST_TMPDIR" || return
	for text in "$BATS_TEST_DIRNAME"/profiles/*.txt; do
		name=$(basename "$text" .txt)
		"$MKRECORDING" <"$text" >"$name.kprof"
	done
}

# expect XPATH VALUE: of out.svg, in which names need no namespace.
expect() {
	local found

	found=$(sed 's/ xmlns="[^"]*"//' out.svg | xmllint --xpath "$1" -)
	[[ $found == "$2" ]] || {
		printf '%s\n  is        %s\n  should be %s\n' "$1" "$found" "$2"
		return 1
	}
}

frame() {
	echo "//g[starts-with(title, '$1 (')]"
}

# expect_place FRAME X WIDTH
expect_place() {
	expect "concat(round($(frame "$1")/rect/@x), ' ', ceiling($(frame "$1")/rect/@width))" "$2 $3"
}

@test "svg: frames have their weight and place, callees above callers" {
	"$KPROF" export plain.kprof -o out.svg
	xmllint --noout out.svg
	expect 'count(//g)' 13
	expect "string($(frame all)/title)" 'all (1000 samples, 100.0%)'
	expect "string($(frame mydrv.checksum)/title)" 'mydrv.checksum (400 samples, 40.0%)'
	expect_place vmlinux.read 10 720
	expect_place vmlinux.write 730 240
	expect_place net.poll 970 240
	expect "$(frame vmlinux.entry)/rect/@y - $(frame vmlinux.read)/rect/@y" 18
}

@test "svg: it names the host and the losses" {
	"$KPROF" export plain.kprof -o out.svg
	expect 'string(//text[@class="note"][1])' '1000 samples in 2.5 s on board, Linux 6.12.0-test'
	expect 'count(//text[starts-with(., "7 samples") and contains(., "depth=")])' 1
}

@test "svg: hostile names stay one frame of plain text" {
	"$KPROF" export hostile.kprof -o out.svg
	xmllint --noout out.svg
	expect 'count(//g)' 6
	expect 'count(//title/* | //text/* | //script)' 0
	expect 'string(//g[3]/text)' '</script><script>console.log(1)</script>'
	expect 'string(//g[4]/text)' "<!--<script>&amp;\"'"
	expect 'string(//g[5]/text)' 'a;b\x0a\x1b\xff\xc3'
	expect 'string(//g[6]/title)' '<u>&.größe_関数_😀 (100 samples, 10.0%)'
}

@test "svg: the name of a chosen task is plain text" {
	printf '%s\n' 'with comm=\x1b<b>&"' 'f 1' | "$MKRECORDING" >task.kprof
	"$KPROF" export task.kprof --task $'\e<b>&"' -o out.svg
	xmllint --noout out.svg
	expect "count(//text[contains(., '\\x1b<b>&\"')])" 1
	expect "string($(frame all)/title)" 'all (1 samples, 100.0%)'
}

@test "svg: a label is cut between characters" {
	printf 'a;wide 97\na;ääääääääää 3\n' | "$MKRECORDING" >cut.kprof
	"$KPROF" export cut.kprof -o out.svg
	expect 'string(//g[4]/text)' 'äää…'
}

@test "svg: frames too thin to see are left out, but their weight is not" {
	printf 'a;wide 999999\na;thin 1\n' | "$MKRECORDING" >thin.kprof
	"$KPROF" export thin.kprof -o out.svg
	expect 'count(//g)' 3
	expect "string($(frame vmlinux.a)/title)" 'vmlinux.a (1000000 samples, 100.0%)'
}

@test "svg: a flat profile is drawn by module" {
	"$KPROF" export flat.kprof -o out.svg
	expect_place mydrv 10 720
	expect_place mydrv.probe 610 120
	expect_place '[user]' 1090 120
}

@test "svg: an empty profile says so" {
	"$MKRECORDING" </dev/null >empty.kprof
	"$KPROF" export empty.kprof -o out.svg
	expect 'count(//g)' 0
	expect 'count(//text[. = "No samples to show."])' 1
}

@test "svg: in a difference red grew, blue shrank, and what went is still there" {
	"$KPROF" diff old.kprof new.kprof -o out.svg
	xmllint --noout out.svg
	expect "string($(frame vmlinux.shrank)/title)" \
		'vmlinux.shrank (400 samples, 40.0% to 200 samples, 10.0%; -30.0 points)'
	expect_place vmlinux.gone 1150 60
	expect "string($(frame vmlinux.grew)/rect/@fill)" '#f77364'
	expect "string($(frame vmlinux.same)/rect/@fill)" '#e6e6e6'
	expect "string($(frame vmlinux.shrank)/rect/@fill)" '#64a4f7'
}

@test "svg: wall time is coloured by state, and given in units of time" {
	local name state fill hues=()

	"$KPROF" export wall.kprof -o out.svg
	expect "string($(frame '[blocked]')/title)" '[blocked] (500.0 ms, 50.0%)'
	for name in 'vmlinux.copy (300' 'vmlinux.read (200' 'vmlinux.read (500'; do
		fill=$(grep -F "<title>$name" out.svg | grep -o 'fill="#[0-9a-f]*')
		hues+=("$(printf '%s\n' "${fill:7:2} red" "${fill:9:2} green" "${fill:11:2} blue" |
			LC_ALL=C sort | tail -n 1 | cut -c 4-)")
	done
	[[ ${hues[*]} == 'red green blue' ]]
	for state in running runnable blocked; do
		expect "count(/svg/text[. = '[$state]'])" 1
	done
}
