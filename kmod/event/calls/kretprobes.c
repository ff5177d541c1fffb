// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "probe_group.h"

/* At a function's entry. */
static __always_inline unsigned long return_address_in(struct pt_regs *regs)
{
#if defined(CONFIG_X86)
	return *(unsigned long *)kernel_stack_pointer(regs);
#elif defined(CONFIG_ARM64)
	return ptrauth_strip_kernel_insn_pac(procedure_link_pointer(regs));
#else
	return 0;
#endif
}

/* NULL once the probe is on its way out. */
static __always_inline struct kprof_probe *probe_of(struct kretprobe_instance *instance)
{
	BUILD_BUG_ON(offsetof(struct kprof_probe, kretprobe));
	return (struct kprof_probe *)get_kretprobe(instance);
}

static int kretprobe_entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kprof_probe *probe = probe_of(instance);

	if (unlikely(!probe))
		return 1;
	return kprof_probe_enter(probe->timing, (void *)instance->data,
				 (struct kprof_entry_point){
					 .key = (unsigned long)probe->kretprobe.kp.addr,
					 .sp = kernel_stack_pointer(regs),
					 .site = return_address_in(regs) });
}

static int kretprobe_returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kprof_probe *probe = probe_of(instance);

	if (likely(probe))
		kprof_probe_leave(probe->timing, (void *)instance->data);
	return 0;
}

/* A function that kprobes will not have is left out, and named. */
int kprof_kretprobes_arm(struct kprof_selection *selection, struct kprof_probe_group *group,
			 const unsigned long *addresses, unsigned int count, unsigned int pool)
{
	char name[KSYM_SYMBOL_LEN];
	int error;

	group->armed = kvcalloc(count, sizeof(*group->armed), GFP_KERNEL);
	if (!group->armed)
		return -ENOMEM;
	for (; count--; addresses++) {
		struct kprof_probe *probe = &group->probes[group->count];

		memset(probe, 0, sizeof(*probe));
		probe->timing = group->timing;
		probe->kretprobe.kp.addr = (void *)*addresses;
		probe->kretprobe.entry_handler = kretprobe_entered;
		probe->kretprobe.handler = kretprobe_returned;
		probe->kretprobe.data_size = sizeof(struct kprof_ticket);
		probe->kretprobe.maxactive = pool;
		error = fatal_signal_pending(current) ? -EINTR :
							register_kretprobe(&probe->kretprobe);
		if (error == -ENOMEM || error == -EINTR)
			return error;
		if (error) {
			sprint_symbol_no_offset(name, *addresses);
			kprof_selection_leave_out(selection, name);
		} else {
			group->armed[group->count++] = &probe->kretprobe;
		}
		cond_resched();
	}
	return 0;
}

static int kretprobe_declines(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	return 1;
}

/*
 * Disarming allocates, and the kernel cannot try twice. A probe that stays armed is made idle, and
 * keeps its memory and this module for good. Returns whether all are gone.
 */
bool kprof_kretprobes_disarm(struct kprof_probe_group *group)
{
	unsigned int i, gone = 0;

	for (i = 0; i < group->count; i++) {
		struct kretprobe *kretprobe = group->armed[i];

		if (disable_kretprobe(kretprobe)) {
			WRITE_ONCE(kretprobe->entry_handler, kretprobe_declines);
			WRITE_ONCE(kretprobe->handler, kretprobe_declines);
			__module_get(THIS_MODULE);
		} else {
			swap(group->armed[gone], group->armed[i]);
			gone++;
		}
	}
	unregister_kretprobes(group->armed, gone);
	return gone == group->count;
}
