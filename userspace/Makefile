# SPDX-License-Identifier: GPL-2.0-only
#
#   make [O=DIR]         kprof; with O=, it and all objects go to DIR
#   make test-programs   what tests/tool runs
#
# CAPSTONE=, DEBUGINFOD=, MICROHTTPD= and ZSTD= build without those libraries, as does their absence.
# STATIC=1 links statically, and without them.

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

objdir := $(or $(O),../build/tool)
kprof := $(if $(O),$(O)/kprof,kprof)
version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)

static := $(if $(filter-out 0,$(STATIC)),--static)
installed = $(if $(static),,$(shell $(PKG_CONFIG) --exists $(1) && echo y))
CAPSTONE := $(call installed,capstone)
DEBUGINFOD := $(call installed,libdebuginfod)
MICROHTTPD := $(call installed,libmicrohttpd)
ZSTD := $(call installed,libzstd)
packages := json-c libdw libelf libprotobuf-c ncursesw zlib $(if $(ZSTD),libzstd)
opened_later := $(if $(CAPSTONE),capstone) $(if $(MICROHTTPD),libmicrohttpd)

features := $(foreach feature,CAPSTONE DEBUGINFOD MICROHTTPD ZSTD,$(if $($(feature)),-DHAVE_$(feature)))

cflags := -std=gnu11 -Wall -Wextra $(if $(CI),-Werror) -fno-strict-aliasing \
	-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DKPROF_VERSION='"$(version)"' $(features) \
	-iquote . -iquote $(objdir) -I../kmod/include \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(packages) $(opened_later))) \
	$(CPPFLAGS) $(CFLAGS)
libs := $(static) $(shell $(PKG_CONFIG) $(static) --libs $(packages)) -lm -pthread $(LDLIBS)

generated := $(patsubst %.proto,$(objdir)/%.pb-c.c,$(wildcard */*.proto))
sources := $(filter-out $(if $(MICROHTTPD),,serve/%),$(wildcard */*.c))
objects := $(patsubst %.c,$(objdir)/%.o,$(sources)) $(generated:.c=.o)
test_helpers := $(patsubst ../%.c,$(objdir)/%,$(wildcard ../tests/tool/*.c))
unit_tests := $(patsubst ../%.c,$(objdir)/%,$(wildcard ../tests/unit/*.c))

$(kprof): $(objdir)/main.o $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(libs)

test-programs: $(test_helpers) $(unit_tests)

$(unit_tests): libs += $(shell $(PKG_CONFIG) --libs cmocka)
$(test_helpers) $(unit_tests): %: %.o $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(libs)

define compile
@mkdir -p $(@D)
$(CC) $(cflags) -MMD -MP -c -o $@ $<
endef

$(objdir)/%.o: %.c $(objdir)/flags | $(generated)
	$(compile)

$(objdir)/tests/%.o: ../tests/%.c $(objdir)/flags
	$(compile)

$(generated:.c=.o): %.o: %.c $(objdir)/flags
	$(compile)

$(generated): $(objdir)/%.pb-c.c: %.proto
	@mkdir -p $(@D)
	protoc-c --c_out=$(objdir) $<

# The compiler's dependency lists leave out what the assembler embeds.
$(filter $(objdir)/output/%,$(objects)): $(wildcard viewer/*)

# Changes, and so rebuilds everything, when the flags do.
$(objdir)/flags: FORCE
	@mkdir -p $(@D)
	@echo $(CC) $(cflags) $(LDFLAGS) $(static) | cmp -s - $@ || \
		echo $(CC) $(cflags) $(LDFLAGS) $(static) >$@

built := $(objdir)/main.o $(objects) $(addsuffix .o,$(test_helpers) $(unit_tests))

clean:
	$(RM) $(kprof) $(built) $(built:.o=.d) $(generated) $(generated:.c=.h) $(test_helpers) \
		$(unit_tests) $(objdir)/flags

-include $(built:.o=.d)

.PHONY: test-programs clean FORCE
