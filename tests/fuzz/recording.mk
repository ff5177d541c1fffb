# SPDX-License-Identifier: GPL-2.0-only
# Follows userspace/Makefile; see the Makefile here.

harness := $(patsubst %,$(objdir)/tests/fuzz/%.o,recording $(if $(FUZZ),mutate,replay))
analysis := $(filter-out %/annotation.o, \
	$(filter $(addprefix $(objdir)/,output/% profile/% util/%),$(objects)))

recording: $(program)

$(program): $(harness) $(analysis)
	$(CC) $(CFLAGS) $(if $(FUZZ),-fsanitize=fuzzer) -o $@ $^ $(libs)

-include $(harness:.o=.d)

.PHONY: recording
