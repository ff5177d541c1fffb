# SPDX-License-Identifier: GPL-2.0-only
# Workloads for the guests. They are static, so that a cross compiler needs no libraries.
O ?= .
CFLAGS = -O2 -Wall -Wextra $(if $(CI),-Werror) -D_GNU_SOURCE

all: $(patsubst %.c,$(O)/%,$(wildcard *.c))

$(O)/%: %.c
	@mkdir -p $(O)
	$(CC) $(CFLAGS) -static -pthread -o $@ $<
