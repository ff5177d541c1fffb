// SPDX-License-Identifier: GPL-2.0-only
#include <linux/math64.h>
#include <linux/sizes.h>

#include "sort.h"
#include "text.h"

/* Each is printed after its count, if that is not 0. */
static const char *const loss_notes[KPROF_STATS] = {
	[KPROF_STAT_BLIND] =
		"samples are [blind]: interrupts were off, or the hypervisor had the CPU",
	[KPROF_STAT_TRUNCATED] = "stacks are [truncated]: deeper than depth=, or the unwinder lost its way",
	[KPROF_STAT_UNLABELLED] = "samples lost task or CPU labels to save memory; raise memory=",
	[KPROF_STAT_DROPPED] = "samples found no room and are [dropped]; raise memory=",
	[KPROF_STAT_MISSED] = "samples were missed and are in no row",
	[KPROF_STAT_UNWIND_DIFFERENCES] = "cached walks differed from the kernel's; use unwind=kernel",
};

static void show_notes(struct seq_file *seq, const struct kprof_facts *facts)
{
	const u64 *stats = facts->stats;
	unsigned int stat;

	if (!facts->empty && !facts->spec.counts_samples)
		seq_printf(seq, "# weight is %s of %s, %llu in all\n", facts->spec.unit,
			   facts->spec.event, stats[KPROF_STAT_WEIGHT]);
	if (facts->spec.bias)
		seq_printf(seq, "# %s\n", facts->spec.bias);
	for (stat = 0; stat < KPROF_STATS; stat++)
		if (loss_notes[stat] && stats[stat])
			seq_printf(seq, "# %llu %s\n", stats[stat], loss_notes[stat]);
	/* A few are always late, after a long timer interrupt. */
	if (stats[KPROF_STAT_LATE] > kprof_facts_samples(facts) / 100)
		seq_printf(seq,
			   "# %llu samples came late: the timer is blind while interrupts are off, and charges the code that turns them on\n",
			   stats[KPROF_STAT_LATE]);
	if (stats[KPROF_STAT_THROTTLED])
		seq_printf(seq, "# throttled to %llu Hz: %s\n", kprof_facts_achieved_hz(facts),
			   facts->spec.counts_samples ?
				   "samples are weighted to match; lower hz= or depth=" :
				   "perf did not count meanwhile; lower the rate or raise kernel.perf_event_max_sample_rate");
}

void kprof_show_summary(struct seq_file *seq, struct kprof_report *report)
{
	const struct kprof_facts *facts = &report->snapshot.facts;

	seq_printf(seq, "%llu samples, %llu unknown, %u ranges, %zuKB, %s\n",
		   kprof_facts_samples(facts), facts->stats[KPROF_STAT_UNKNOWN],
		   report->snapshot.names.modules.count, facts->memory_bytes / SZ_1K,
		   facts->times.running ? "running" : "not running");
	show_notes(seq, facts);
	seq_putc(seq, '\n');
}

static void show_function(struct seq_file *seq, const struct kprof_names *names,
			  const struct kprof_name *name)
{
	seq_puts(seq, kprof_text_of(names, name->function));
	if (name->ordinal)
		seq_put_decimal_ull(seq, "#", name->ordinal + 1);
}

/* MODULE.FUNCTION */
void kprof_show_name(struct seq_file *seq, const struct kprof_names *names, u32 id)
{
	const struct kprof_name *name = kprof_set_at(&names->names, id);

	if (name->module) {
		seq_puts(seq, kprof_text_of(names, name->module));
		seq_putc(seq, '.');
	}
	show_function(seq, names, name);
}

/* As the kernel's %ps has it. */
void kprof_show_frame_name(struct seq_file *seq, const struct kprof_names *names, u32 id)
{
	const struct kprof_name *name = kprof_set_at(&names->names, id);
	const char *module = kprof_text_of(names, name->module);

	show_function(seq, names, name);
	if (name->module && strcmp(module, "vmlinux") && strcmp(module, "bpf")) {
		seq_puts(seq, " [");
		seq_puts(seq, module);
		seq_putc(seq, ']');
	}
}

/* A blank, then the share as a percentage, with at least @width digits before the point. */
void kprof_show_share(struct seq_file *seq, int width, u64 part, u64 whole)
{
	u32 tenths = whole ? (mul_u64_u64_div_u64(part, 2000, whole) + 1) / 2 : 0;

	seq_printf(seq, " %*u.%u%%", width, tenths / 10, tenths % 10);
}

struct kprof_sums *kprof_sums_new(struct kprof_report *report)
{
	struct kprof_sums *sums = kprof_arena_alloc(&report->arena, 1, sizeof(*sums));

	if (!sums || kprof_set_init(&sums->set, &report->arena, sizeof(struct kprof_sum), 2))
		return NULL;
	return sums;
}

void kprof_sums_add(struct kprof_sums *sums, u32 first, u32 second, u64 weight)
{
	struct kprof_sum *sum = kprof_set_at(&sums->set, kprof_set_key(&sums->set, first, second));

	sum->weight += weight;
}

static int heaviest_first(const void *left, const void *right)
{
	return kprof_compare(((const struct kprof_sum *)right)->weight,
			     ((const struct kprof_sum *)left)->weight);
}

/* Makes each sum a line of @report. */
void kprof_sums_rank(struct kprof_sums *sums, struct kprof_report *report)
{
	sums->order = kprof_set_sort(&sums->set, heaviest_first);
	report->lines = sums->set.count;
}
