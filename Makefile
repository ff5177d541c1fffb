# SPDX-License-Identifier: GPL-2.0-only
KDIR ?= /lib/modules/$(shell uname -r)/build
KERNEL ?= 6.12

.PHONY: all module tool clean clean-module setup demo lint check check-full test shell bench

all: module tool

module:
	@test -d "$(KDIR)" || { echo "No kernel headers in $(KDIR); install them or set KDIR." >&2; exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

tool:
	$(MAKE) -C userspace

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
