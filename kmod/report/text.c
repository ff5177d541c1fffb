// SPDX-License-Identifier: GPL-2.0-only
#include <linux/math64.h>
#include <linux/sizes.h>
#include <linux/string_helpers.h>

#include "sort.h"
#include "text.h"

/* Each is printed after its count, if that is not 0. */
static const char *const loss_notes[KPROF_STATS] = {
	[KPROF_STAT_BLIND] =
		"samples are [blind]: interrupts were off, or the hypervisor had the CPU",
	[KPROF_STAT_TRUNCATED] =
		"stacks are [truncated]: deeper than depth=, or the unwinder lost its way",
	[KPROF_STAT_UNLABELLED] = "samples lost task or CPU labels to save memory; raise memory=",
	[KPROF_STAT_DROPPED] = "samples found no room and are [dropped]; raise memory=",
	[KPROF_STAT_MISSED] =
		"were missed and are in no row; raise memory=, or maxactive= if it is given",
	[KPROF_STAT_OPEN] = "calls have not returned, and are not counted yet",
	[KPROF_STAT_UNBALANCED] = "scopes were unbalanced, or began before the start",
	[KPROF_STAT_TIMELINE_LOST] =
		"timeline events were lost; read faster, or raise memory= or min=",
	[KPROF_STAT_UNWIND_DIFFERENCES] =
		"cached walks differed from the kernel's; use unwind=kernel",
};

static void show_notes(struct seq_file *seq, const struct kprof_facts *facts)
{
	const u64 *stats = facts->stats;
	unsigned int stat;

	if (!facts->empty && !facts->spec.counts_samples)
		seq_printf(seq, "# weight is %s of %s, %llu in all\n", facts->spec.unit,
			   facts->spec.event, stats[KPROF_STAT_WEIGHT]);
	if (facts->hooks.untimed)
		seq_printf(seq, "# %u functions cannot be timed safely, among them: %s\n",
			   facts->hooks.untimed, facts->hooks.untimed_names);
	if (facts->hooks.probe_outer_ns && !facts->hooks.timed)
		seq_puts(seq,
			 "# nothing is timed by name: no module of functions= has been loaded\n");
	if (facts->spec.bias)
		seq_printf(seq, "# %s\n", facts->spec.bias);
	for (stat = 0; stat < KPROF_STATS; stat++)
		if (loss_notes[stat] && stats[stat])
			seq_printf(seq, "# %llu %s\n", stats[stat], loss_notes[stat]);
	/* A few are always late, after a long timer interrupt. */
	if (stats[KPROF_STAT_LATE] * 100 > kprof_facts_samples(facts))
		seq_printf(
			seq,
			"# %llu samples came late: the timer is blind while interrupts are off, and charges the code that turns them on\n",
			stats[KPROF_STAT_LATE]);
	if (stats[KPROF_STAT_THROTTLED])
		seq_printf(
			seq, "# throttled to %llu Hz: %s\n", kprof_facts_achieved_hz(facts),
			strcmp(facts->spec.unit, "events") ?
				"samples are weighted to match; lower hz= or depth=" :
				"perf did not count meanwhile; lower the rate or raise kernel.perf_event_max_sample_rate");
}

/* The first line and the notes. */
void kprof_show_totals(struct seq_file *seq, struct kprof_report *report)
{
	const struct kprof_facts *facts = &report->snapshot.facts;

	seq_printf(seq, "%llu samples, %llu unknown, %u ranges, %zuKB, %s\n",
		   kprof_facts_samples(facts), facts->stats[KPROF_STAT_UNKNOWN],
		   report->snapshot.names.modules.count, facts->memory_bytes / SZ_1K,
		   facts->times.running ? "running" : "not running");
	show_notes(seq, facts);
}

void kprof_show_summary(struct seq_file *seq, struct kprof_report *report)
{
	kprof_show_totals(seq, report);
	seq_putc(seq, '\n');
}

/* It must stay one frame on one line, and cannot pass for a marker. */
void kprof_show_untrusted(struct seq_file *seq, const char *text)
{
	seq_escape_str(seq, text, ESCAPE_HEX | ESCAPE_NAP | ESCAPE_APPEND, ";\\[");
}

static void show_function(struct seq_file *seq, const struct kprof_names *names,
			  const struct kprof_name *name)
{
	if (name->is_scope)
		kprof_show_untrusted(seq,
				     name->function ? kprof_text_of(names, name->function) : "-");
	else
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

	show_function(seq, names, name);
	if (name->is_tagged) {
		seq_puts(seq, " [");
		seq_puts(seq, kprof_text_of(names, name->module));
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
