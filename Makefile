# SPDX-License-Identifier: GPL-2.0-only
KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local
KERNEL ?= 6.12

BINDIR ?= $(PREFIX)/bin
SRCDIR ?= $(PREFIX)/src
UNITDIR ?= $(PREFIX)/lib/systemd/system
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions

version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
datadir := $(PREFIX)/share/kprofiler
docdir := $(PREFIX)/share/doc/kprofiler
mandir := $(PREFIX)/share/man
sourcedir := $(SRCDIR)/kprofiler-$(version)
units := $(notdir $(wildcard packaging/systemd/*))

.PHONY: all module tool install install-tool install-module uninstall deb clean clean-module
.PHONY: setup demo lint check check-full test shell bench compare

all: module tool

module:
	@test -d "$(KDIR)" || { echo "No kernel headers in $(KDIR); install them or set KDIR." >&2; exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

tool:
	$(MAKE) -C userspace

# $(call install_filtered,FILTER,FILE,DESTINATION)
define install_filtered
text=$$($(1) <$(2)) && printf '%s\n' "$$text" | install -Dm644 /dev/stdin "$(DESTDIR)$(3)"

endef
install_manual = $(call install_filtered,scdoc,Documentation/man/$(1).scd,$(mandir)/man$(2)/$(1))
install_template = $(call install_filtered,sed 's|@BINDIR@|$(BINDIR)|g; s|@DATADIR@|$(datadir)|g',$(1),$(2))

# $(call install_files,MODE,FILES,DIRECTORY), each under its relative path
install_files = for file in $(2); do \
	[ . -ef "$(DESTDIR)$(3)" ] || install -Dm$(1) $$file "$(DESTDIR)$(3)/$$file" || exit; done

install: install-tool install-module
	@echo
	@echo "Now have DKMS build the module, for this kernel and each one that follows:"
	@echo "  sudo dkms install --sourcetree '$(SRCDIR)' kprofiler/$(version)"

install-tool: tool
	$(call install_manual,kprof.1,1)
	install -D userspace/kprof "$(DESTDIR)$(BINDIR)/kprof"
	install -D packaging/completion/candidates "$(DESTDIR)$(datadir)/candidates"
	$(call install_template,packaging/completion/kprof.bash,$(BASHDIR)/kprof)
	$(call install_template,packaging/completion/kprof.zsh,$(ZSHDIR)/_kprof)
	$(foreach unit,$(units),$(call install_template,packaging/systemd/$(unit),$(UNITDIR)/$(unit)))
	cd Documentation && $(call install_files,644,*.md *.png ABI/* example/Kbuild example/*example.c,$(docdir))

# The source, for DKMS, and what instrumented modules include.
install-module:
	$(call install_manual,kprofiler.4,4)
	$(call install_files,644,Kbuild Makefile dkms.conf $$(find kmod -name '*.[chS]'),$(sourcedir))
	$(call install_files,755,scripts/dkms-post-build,$(sourcedir))
	cd kmod && $(call install_files,644,include/kprof.kbuild include/kprof/scope.h,$(datadir))

# DKMS keeps a module that it has from elsewhere, as from a package. This source stays too, if it
# was unpacked just where it is installed.
uninstall:
	if [ /var/lib/dkms/kprofiler/$(version)/source -ef "$(DESTDIR)$(sourcedir)" ]; then \
		PATH="$$PATH:/usr/sbin" dkms remove kprofiler/$(version) --all; \
	fi
	[ . -ef "$(DESTDIR)$(sourcedir)" ] || rm -rf "$(DESTDIR)$(sourcedir)"
	rm -rf "$(DESTDIR)$(datadir)" "$(DESTDIR)$(docdir)"
	rm -f "$(DESTDIR)$(BINDIR)/kprof" "$(DESTDIR)$(BASHDIR)/kprof" "$(DESTDIR)$(ZSHDIR)/_kprof" \
		"$(DESTDIR)$(mandir)/man1/kprof.1" "$(DESTDIR)$(mandir)/man4/kprofiler.4" \
		$(foreach unit,$(units),"$(DESTDIR)$(UNITDIR)/$(unit)")

# Packages live in /usr unless PREFIX is given.
deb:
	packaging/build-deb "$(or $(DESTDIR),build)" "$(if $(filter file,$(origin PREFIX)),/usr,$(PREFIX))"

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

check-full:
	scripts/setup full
	scripts/check full

# One suite, as in: make test KERNEL=6.1 SUITE=tests/guest/counted/names.bats
test: setup
	scripts/test-guest $(KERNEL) $(or $(SUITE),tests/guest/counted)

shell: setup
	scripts/build $(KERNEL)
	scripts/guest -k $(KERNEL)

bench:
	scripts/setup full
	scripts/bench

compare: setup
	scripts/compare
