# SPDX-License-Identifier: GPL-2.0-only
obj-m := kprofiler.o

objects-y := main.o reply.o
objects-y += $(addprefix code/, build_id.o kallsyms.o kernel.o landmarks.o map.o modules.o \
	pattern.o symtab.o)
objects-y += $(addprefix store/, calls.o generated.o live.o pool.o profile.o ranges.o rings.o \
	stacks.o table.o tasks.o)
objects-$(CONFIG_CGROUPS) += store/cgroups.o
objects-y += unwind/walk.o
objects-$(CONFIG_UNWINDER_ORC) += unwind/cached.o unwind/rules.o
objects-y += $(addprefix event/, capture.o event.o filter.o gate.o irq_log.o irqoff.o sample.o \
	scratch.o session.o throttle.o timer.o)
objects-y += $(addprefix event/calls/, extras.o hooks.o listeners.o scope.o timing.o)
objects-$(CONFIG_PERF_EVENTS) += event/perf.o
objects-$(CONFIG_TRACEPOINTS) += $(addprefix event/, adopt.o alloc.o lock.o sched.o tick.o \
	tracepoint.o waits.o calls/calibrate.o calls/source.o calls/target.o)
ifeq ($(CONFIG_KRETPROBES)$(CONFIG_DYNAMIC_FTRACE),yy)
objects-y += $(addprefix event/calls/, fprobes.o kretprobes.o probes.o selection.o suggest.o)
endif
objects-y += $(addprefix report/, arena.o call_rows.o facts.o flat.o folded.o names.o paths.o \
	recording.o report.o set.o snapshot.o status.o text.o timeline.o times.o tree.o writer.o)
objects-y += $(addprefix control/, command.o ctl.o files.o instance.o numbers.o options.o \
	parameters.o registry.o words.o)
kprofiler-y := $(addprefix kmod/, $(objects-y))

# $(call have,FEATURE,HEADER,PATTERN). Stable kernels take interface changes too, so the headers
# are asked, not the version.
have = $(shell grep -qs '$(3)' $(srctree)/include/$(2) && echo -DKPROF_HAVE_$(1))

ccflags-y := -I$(src)/kmod -I$(src)/kmod/include -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt' \
	-DKPROF_VERSION='$(shell sed -n 's/^PACKAGE_VERSION=//p' $(src)/dkms.conf)' \
	$(call have,HRTIMER_SETUP,linux/hrtimer.h,void hrtimer_setup\b) \
	$(call have,MODULE_MEMORY,linux/module.h,struct module_memory) \
	$(call have,EXPIRE_TIME_POINTER,trace/events/timer.h,ktime_t \*now) \
	$(call have,OBJPOOL,linux/rethook.h,objpool) \
	$(if $(CONFIG_SMP),$(call have,CSD_TRACEPOINTS,trace/events/csd.h,csd_function_entry)) \
	$(call have,FPROBE_POOL,linux/fprobe.h,nr_maxactive) \
	$(if $(CONFIG_FPROBE),$(call have,FPROBE,linux/fprobe.h,unsigned long ret_ip)) \
	$(shell grep -qsw stack_trace_save_tsk $(objtree)/Module.symvers && echo -DKPROF_HAVE_SAVE_TSK)

# Most of the code runs once for a command, and the module stays loaded. A function that ftrace
# patches must be aligned, which -Os does not ensure. Frame pointers shorten the unwind tables.
small := -Os $(if $(CONFIG_UNWINDER_ORC),-fno-omit-frame-pointer)
fast := $(addprefix store/, live.o stacks.o table.o) unwind/cached.o unwind/rules.o \
	$(addprefix event/, alloc.o capture.o irq_log.o lock.o sample.o sched.o timer.o waits.o) \
	$(addprefix event/calls/, extras.o hooks.o target.o) \
	$(addprefix report/, names.o set.o snapshot.o writer.o)
$(foreach object,$(filter-out $(fast),$(objects-y)),$(eval CFLAGS_kmod/$(object) += $(small)))

# The sample path runs in NMIs and inside tracepoints, where tracing it could recurse.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
CFLAGS_kmod/event/calls/target.o += $(CC_FLAGS_FTRACE)
