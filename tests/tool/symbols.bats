#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only

load common

setup_file() {
	export built=$BATS_FILE_TMPDIR
	cp -r "$BATS_TEST_DIRNAME/driver" "$built/src"
	cd "$built/src" || return
	for arch in x86_64 aarch64; do
		mkdir ../$arch
		$arch-linux-gnu-gcc -O2 -g -fno-pic -c first.c second.c
		$arch-linux-gnu-ld -r --build-id first.o second.o -o ../$arch/my-drv.ko
		$arch-linux-gnu-ld --build-id -e work -Ttext=0xffffffff81000000 --defsym=_stext=work \
			--defsym=probe_{plain,inlined,init,unlikely,end}=work+0x1000 first.o second.o \
			-o ../$arch/vmlinux
	done
}

# place ARCH PROBE: the offset of the call to that probe within its function.
place() {
	local start at

	read -r start at < <("$1-linux-gnu-objdump" -dr "$built/$1/my-drv.ko" | tr -d : |
		awk -v probe="probe_$2" '/^0.* </ { start = $1 } index($3, probe) == 1 { print start, $1 }')
	echo $((0x$at - 0x$start))
}

line_of() {
	(cd "$built/src" && grep -nF "	$1();" first.c second.c | cut -d: -f1,2)
}

build_id() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

record_driver() {
	record profile.kprof "build my_drv $(build_id "$built/$1/my-drv.ko")" \
		"work+$(place "$1" plain) [my_drv] 40" \
		"work+$(place "$1" inlined) [my_drv];twin+$(place "$1" unlikely) [my_drv] 30" \
		"work_alias+$(place "$1" inlined) [my_drv] 20" \
		"twin#2+$(place "$1" init) [my_drv] 10"
}

has_driver_lines() {
	local inlined

	inlined="middle (inlined) $(line_of inner) [my_drv];inner (inlined) $(line_of probe_inlined) [my_drv]"
	is "$(folded --lines "$@")" \
		"twin#2 $(line_of probe_init) [my_drv] 10" \
		"work $(line_of probe_plain) [my_drv] 40" \
		"work $(line_of middle) [my_drv];$inlined;twin $(line_of probe_unlikely) [my_drv] 30" \
		"work_alias $(line_of middle) [my_drv];$inlined 20"
}

@test "lines: a timeline's call site is the line of the call, also where that was inlined" {
	record profile.kprof "build my_drv $(build_id "$built/x86_64/my-drv.ko")" 'fact event calls' \
		"enter 0 work+$(place x86_64 plain) [my_drv];f" 'leave 9 f' \
		"enter 10 work+$(place x86_64 inlined) [my_drv];f" 'leave 12 f'
	sites=("my_drv.work $(line_of probe_plain)" "my_drv.inner (inlined) $(line_of probe_inlined)")
	is "$(kprof report --slowest --json --debug-info "$built/x86_64" | jq -r '.rows[].site')" "${sites[@]}"
	is "$(kprof export --format trace --lines --debug-info "$built/x86_64" |
		jq -r '.traceEvents[].args.site // empty')" "${sites[@]}"
}

@test "lines: a module with several sections, twins, an alias and inlining, on both architectures" {
	for arch in x86_64 aarch64; do
		record_driver $arch
		has_driver_lines --debug-info "$built/$arch/my-drv.ko"
	done
}

@test "lines: report by line, and inlined functions as frames" {
	record_driver x86_64
	is "$(rows --by line --debug-info "$built" -n 1)" "my_drv.work $(line_of probe_plain) 40 40"
	is "$(rows --inline --debug-info "$built" --callers inner)" 'my_drv.inner (inlined) 20 50' \
		' my_drv.middle (inlined) 20 50' '  my_drv.work 0 30' '  my_drv.work_alias 20 20'
}

@test "lines: in vmlinux, twins are told apart by their start" {
	for arch in x86_64 aarch64; do
		kernel=$built/$arch/vmlinux
		starts=$(nm -n "$kernel" | awk '$3 == "_stext" { base = $1 } $3 == "twin" { at[n++] = $1 }
			END { for (i = 0; i < n; i++) print "0x" at[i] "-0x" base }')
		read -r -d '' unlikely init <<<"$starts" || true
		record profile.kprof "build vmlinux $(build_id "$kernel")" \
			"twin@$((init))+$(place $arch init) 1" "twin@$((unlikely))+$(place $arch unlikely) 2"
		is "$(folded --lines --debug-info "$built")" "twin $(line_of probe_init) 1" \
			"twin $(line_of probe_unlikely) 2"
	done
}

@test "lines: compressed modules, found in a tree or in the current directory" {
	record_driver x86_64
	for packer in gzip:gz xz:xz zstd:zst; do
		mkdir -p "${packer#*:}/kernel"
		${packer%:*} <"$built/x86_64/my-drv.ko" >"${packer#*:}/kernel/my-drv.ko.${packer#*:}"
		has_driver_lines --debug-info "${packer#*:}"
	done
	cp xz/kernel/* .
	has_driver_lines
}

@test "lines: a module that zstd would blow up is passed over" {
	record_driver x86_64
	mkdir tree
	cp "$built/x86_64/my-drv.ko" padded
	truncate -s 200M padded
	zstd <padded >tree/my-drv.ko.zst
	# The file size limit holds for the unpacked copy in memory too.
	refused 1 my_drv prlimit --fsize=100000000 kprof report --by line --debug-info tree
}

@test "lines: a separate debug file, and debuginfod" {
	record_driver x86_64
	id=$(build_id "$built/x86_64/my-drv.ko")
	mkdir -p "tree/.build-id/${id:0:2}" "server/buildid/$id"
	objcopy --only-keep-debug --compress-debug-sections "$built/x86_64/my-drv.ko" split
	cp split "tree/.build-id/${id:0:2}/${id:2}.debug"
	has_driver_lines --debug-info split
	has_driver_lines --debug-info tree

	cp split "server/buildid/$id/debuginfo"
	strip -g "$built/x86_64/my-drv.ko" -o "server/buildid/$id/executable"
	export DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache
	has_driver_lines
	has "$(kprof annotate work)" probe_plain

	rm -r cache
	cp "$built/aarch64/my-drv.ko" "server/buildid/$id/debuginfo"
	refused 1 'is another build' kprof report --by line
}

@test "lines: another build, no build ID and a stripped file are refused by name" {
	record_driver x86_64
	refused 1 'is another build' kprof report --by line --debug-info "$built/aarch64/my-drv.ko"
	refused 1 'is another build' kprof annotate work --debug-info "$built/aarch64"
	refused 1 'cannot be read as' kprof report --by line --debug-info profile.kprof
	refused 1 'with --debug-info' kprof report --by line
	strip -g "$built/x86_64/my-drv.ko" -o my-drv.ko
	refused 1 'the right build, but stripped' kprof report --by line
	record profile.kprof 'work [my_drv] 1'
	refused 1 'no build ID' kprof report --by line --debug-info "$built"
}

@test "lines: of two builds of one module, only the one with a file gets lines" {
	record_driver x86_64
	record other 'build my_drv 0123456789' 'work [my_drv] 5'
	refused 0 'is another build' kprof export profile.kprof other --lines --debug-info "$built" -o out.folded
	grep -Fx 'work [my_drv] 5' out.folded
	grep -Fx "work $(line_of probe_plain) [my_drv] 40" out.folded
}

@test "annotate: weights stand at their instructions, under their source" {
	for target in 'x86_64 callq' 'aarch64 bl'; do
		read -r arch call <<<"$target"
		record_driver "$arch"
		kprof annotate 'work [my-drv]' --debug-info "$built/$arch" | sed 's/+0x[0-9a-f]*//; s/  */ /g' >out
		is "$(grep -A 5 -F "$(line_of probe_plain):" out)" \
			" $(line_of probe_plain): probe_plain();" " 40 100.0% $call probe_plain" \
			" $(line_of middle): middle();" " $(line_of inner) in middle: inner();" \
			" $(line_of probe_inlined) in inner: probe_inlined();" " 30 $call probe_inlined"
	done
}

@test "annotate: a flat profile's bucket goes to the instruction that starts in it" {
	call=$(($(place x86_64 inlined) - 1))
	((call % 4))
	record profile.kprof 'fact options event=cpu' \
		"build my_drv $(build_id "$built/x86_64/my-drv.ko")" "work+$((call & ~3)) [my_drv] 9"
	refused 0 'rounded to 4 bytes' kprof annotate work --debug-info "$built"
	has "$(grep 100.0%'  ' <<<"$output")" probe_inlined

	record profile.kprof 'fact options event=cpu divisor=1' \
		"build my_drv $(build_id "$built/x86_64/my-drv.ko")" "work+$call [my_drv] 9"
	is "$(kprof annotate work --debug-info "$built" 2>&1 >/dev/null)" ''
}

@test "annotate: makes do with code alone or lines alone, and finds moved source" {
	record_driver x86_64
	strip -g "$built/x86_64/my-drv.ko" -o stripped
	objcopy --only-keep-debug "$built/x86_64/my-drv.ko" split
	refused 0 'no debug information' kprof annotate work --debug-info stripped
	has "$(grep '^ *40 ' <<<"$output")" probe_plain
	refused 0 'no machine code' kprof annotate work --debug-info split
	has "$(grep -B 1 '^ *40 ' <<<"$output")" 'probe_plain();'

	mkdir moved
	sed 's|probe_plain();|& /* moved\\n\x1b */|' "$built/src/first.c" >moved/first.c
	has "$(kprof annotate work --debug-info split --source moved)" '/* moved\n\x1b */'
	refused 1 my_drv.work kprof annotate wor
}
