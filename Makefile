# SPDX-License-Identifier: GPL-2.0-only
KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local
KERNEL ?= 6.12

prefix := $(DESTDIR)$(PREFIX)
include_dir := $(prefix)/share/kprofiler/include

.PHONY: all module tool install uninstall clean clean-module setup demo lint check check-full test shell bench

all: module tool

module:
	@test -d "$(KDIR)" || { echo "No kernel headers in $(KDIR); install them or set KDIR." >&2; exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

tool:
	$(MAKE) -C userspace

# The module is installed by DKMS.
install: tool
	install -D userspace/kprof "$(prefix)/bin/kprof"
	install -Dm644 kmod/include/kprof.kbuild "$(include_dir)/kprof.kbuild"
	install -Dm644 kmod/include/kprof/scope.h "$(include_dir)/kprof/scope.h"
	mkdir -p build
	scdoc <Documentation/man/kprof.1.scd >build/kprof.1
	install -Dm644 build/kprof.1 "$(prefix)/share/man/man1/kprof.1"

uninstall:
	rm -f "$(prefix)/bin/kprof" "$(prefix)/share/man/man1/kprof.1"
	rm -rf "$(prefix)/share/kprofiler"

# kbuild's own clean would sweep through userspace too.
clean-module:
	find kmod \( -name '*.o' -o -name '.*.cmd' -o -name '.*.d' \) -delete
	rm -f kprofiler.ko kprofiler.mod* *.o .*.o .*.cmd Module.symvers modules.order

clean: clean-module
	$(MAKE) -C userspace clean
	rm -rf build

setup:
	scripts/setup

demo:
	scripts/setup demo
	scripts/demo $(KERNEL)

lint: setup
	scripts/lint

check: setup
	scripts/check

check-full: setup
	scripts/check full

# One suite, as in: make test KERNEL=6.1 SUITE=tests/guest/counted/names.bats
test: setup
	scripts/test-guest $(KERNEL) $(or $(SUITE),tests/guest/counted)

shell: setup
	scripts/build $(KERNEL)
	scripts/guest -k $(KERNEL)

bench: setup
	scripts/bench
