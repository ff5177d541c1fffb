/* SPDX-License-Identifier: GPL-2.0-only */
/* Interfaces that differ between kernels. Kbuild sets KPROF_HAVE_* from the kernel's headers. */
#ifndef KPROF_COMPAT_H
#define KPROF_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/module.h>

/* Added in 6.13; hrtimer_init() went in 6.15. */
#ifndef KPROF_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}

#define kprof_hrtimer_function(timer) ((timer)->function)
#else
#define kprof_hrtimer_function(timer) (*(void *__force *)&(timer)->function)
#endif

/* The last argument of the hrtimer_expire_entry tracepoint is a value since 7.1. */
#ifdef KPROF_HAVE_EXPIRE_TIME_POINTER
#define kprof_expire_time ktime_t *
#else
#define kprof_expire_time ktime_t
#endif

/* fprobe was rebuilt on the graph tracer in 6.14, where it needs no pool. */
#ifdef KPROF_HAVE_FPROBE_POOL
#define kprof_fprobe_regs pt_regs
#define kprof_fprobe_stack_pointer kernel_stack_pointer
#define kprof_fprobe_set_pool(fprobe, size) ((fprobe)->nr_maxactive = (size))
#else
#define kprof_fprobe_regs ftrace_regs
#define kprof_fprobe_stack_pointer ftrace_regs_get_stack_pointer
#define kprof_fprobe_set_pool(fprobe, size) ((void)(size))
#endif

/* Spares the sample path the clearing of a variable that it fills in itself. */
#if __has_attribute(__uninitialized__)
#define __kprof_unset __attribute__((__uninitialized__))
#else
#define __kprof_unset
#endif

struct kprof_span {
	unsigned long start, size;
};

static inline bool kprof_span_holds(const struct kprof_span *span, unsigned long address)
{
	return address - span->start < span->size;
}

/* struct module_memory replaced struct module_layout in 6.4. */
#ifdef KPROF_HAVE_MODULE_MEMORY
static inline struct kprof_span kprof_module_memory(const struct module *mod, int type)
{
	return (struct kprof_span){ (unsigned long)mod->mem[type].base, mod->mem[type].size };
}

#define kprof_module_text(mod) kprof_module_memory(mod, MOD_TEXT)
#define kprof_module_init_text(mod) kprof_module_memory(mod, MOD_INIT_TEXT)
#define kprof_module_rodata(mod) kprof_module_memory(mod, MOD_RODATA)
#else
static inline struct kprof_span kprof_layout_text(const struct module_layout *layout)
{
	return (struct kprof_span){ (unsigned long)layout->base, layout->text_size };
}

#define kprof_module_text(mod) kprof_layout_text(&(mod)->core_layout)
#define kprof_module_init_text(mod) kprof_layout_text(&(mod)->init_layout)

static inline struct kprof_span kprof_module_rodata(const struct module *mod)
{
	const struct module_layout *core = &mod->core_layout;

	return (struct kprof_span){ (unsigned long)core->base + core->text_size,
				    core->ro_size - core->text_size };
}
#endif

#ifdef CONFIG_ARM64
#include <asm/compiler.h>
/* Named ptrauth_clear_pac() before 6.4. */
#ifndef ptrauth_strip_kernel_insn_pac
#define ptrauth_strip_kernel_insn_pac ptrauth_clear_pac
#endif
#endif

/* x86, since 6.2: the bytes before each function, which have a symbol of their own. */
#if defined(CONFIG_CALL_PADDING) && !defined(CONFIG_CFI_CLANG) && !defined(CONFIG_CFI)
#define KPROF_FUNCTION_PADDING CONFIG_FUNCTION_PADDING_BYTES
#else
#define KPROF_FUNCTION_PADDING 0
#endif

#endif
