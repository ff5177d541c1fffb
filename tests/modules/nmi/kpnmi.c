// SPDX-License-Identifier: GPL-2.0-only
/*
 * A PMU for x86 guests, which have none. "echo COUNT >/sys/module/kpnmi/parameters/send" sends so
 * many NMIs to CPU 1. Each is one count of every raw event there, and passes through a scope.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <asm/apic.h>
#include <asm/nmi.h>
#include <kprof/scope.h>

#define TARGET 1
#define COUNTERS 16

static DEFINE_PER_CPU(struct perf_event *[COUNTERS], counters);
static bool pending;

static int take_nmi(unsigned int type, struct pt_regs *regs)
{
	unsigned int i;

	if (smp_processor_id() != TARGET || !READ_ONCE(pending))
		return NMI_DONE;
	for (i = 0; i < COUNTERS; i++) {
		struct perf_event *event = this_cpu_read(counters[i]);

		if (event) {
			local64_inc(&event->count);
			event->overflow_handler(event, NULL, regs);
		}
	}
	kprof_begin("in nmi");
	kprof_end("in nmi");
	WRITE_ONCE(pending, false);
	return NMI_HANDLED;
}

static int send(const char *text, const struct kernel_param *parameter)
{
	unsigned int count;

	if (kstrtouint(text, 10, &count))
		return -EINVAL;
	cpus_read_lock();
	while (cpu_online(TARGET) && count--) {
		WRITE_ONCE(pending, true);
		local_irq_disable();
		apic->send_IPI(TARGET, NMI_VECTOR);
		local_irq_enable();
		while (READ_ONCE(pending))
			usleep_range(20, 200);
		usleep_range(20, 200);
	}
	cpus_read_unlock();
	return 0;
}

module_param_call(send, send, NULL, NULL, 0200);

static int init_event(struct perf_event *event)
{
	return event->attr.type == PERF_TYPE_RAW ? 0 : -ENOENT;
}

static int add_event(struct perf_event *event, int flags)
{
	for (event->hw.idx = 0; event->hw.idx < COUNTERS; event->hw.idx++)
		if (!this_cpu_cmpxchg(counters[event->hw.idx], NULL, event))
			return 0;
	return -EAGAIN;
}

static void delete_event(struct perf_event *event, int flags)
{
	this_cpu_write(counters[event->hw.idx], NULL);
}

static void start_or_stop(struct perf_event *event, int flags)
{
}

static void read_event(struct perf_event *event)
{
}

static struct pmu pmu = {
	.module = THIS_MODULE,
	.task_ctx_nr = perf_invalid_context,
	.event_init = init_event,
	.add = add_event,
	.del = delete_event,
	.start = start_or_stop,
	.stop = start_or_stop,
	.read = read_event,
};

static int __init kpnmi_init(void)
{
	int error = perf_pmu_register(&pmu, "kpnmi", PERF_TYPE_RAW);

	if (error)
		return error;
	error = register_nmi_handler(NMI_LOCAL, take_nmi, 0, "kpnmi");
	if (error)
		perf_pmu_unregister(&pmu);
	return error;
}

static void __exit kpnmi_exit(void)
{
	unregister_nmi_handler(NMI_LOCAL, "kpnmi");
	perf_pmu_unregister(&pmu);
}

module_init(kpnmi_init);
module_exit(kpnmi_exit);
MODULE_DESCRIPTION("A PMU whose counts are NMIs on demand");
MODULE_LICENSE("GPL");
