// SPDX-License-Identifier: GPL-2.0-only
/* The format's round trip and merge, on random profiles that use every table and field. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "unit.h"

#include "output/output.h"

#define ROUNDS 150
#define TWO_CHUNKS 6000 /* rows */

static uint64_t any_below(unsigned int bits)
{
	return ((uint64_t)random() << 31 | random()) >> (62 - bits) >> random() % bits;
}

static uint32_t any_frame(struct profile *profile)
{
	return add_frame(profile, random() % 4, random() % 2 ? 0 : UINT32_MAX);
}

static uint32_t any_task(struct profile *profile)
{
	static const char *const names[] = { "dd", "\xff;\n" };
	struct task task = { strings_add(&profile->strings, names[random() % 2]), 1, INT32_MAX,
			     strings_add(&profile->strings, "/a") };

	return random() % 2 ? table_intern(&profile->tasks.table, &task) : 0;
}

static void add_row(struct profile *profile)
{
	struct call_sums sums = { any_below(45), any_below(45), any_below(45), any_below(45),
				  random() % 3 };
	struct row row = {
		.task = any_task(profile),
		.waker = any_task(profile),
		.cpu = random() % 2 * 4096,
		.context = random() % 4,
		.sums = random() % 2 ? table_append(&profile->sums.table, &sums) : 0,
		.weight = any_below(45),
		.count = 1 + any_below(30),
		.max = any_below(62),
	};

	do {
		row.stack = table_append(&profile->stacks.table,
					 &(struct stack){ row.stack, any_frame(profile) });
	} while (random() % 2);
	table_append(&profile->rows.table, &row);
}

static void add_timing(struct profile *profile)
{
	uint64_t low = 8 << random() % 3;
	struct extremes extremes = { any_frame(profile), 1 + random() % 99, 100 + random() % 99,
				     any_below(62) };
	struct step step = { low, 2 * low - 1, any_frame(profile), any_below(40) };
	struct timeline_event event = {
		.ns = any_below(62),
		.value = any_below(62),
		.frame = any_frame(profile),
		.site = random() % 2 ? any_frame(profile) : 0,
		.task = any_task(profile),
		.cpu = random(),
		.kind = random() % 2,
		.context = random() % 4,
	};

	table_append(&profile->extremes.table, &extremes);
	table_append(&profile->steps.table, &step);
	table_append(&profile->events.table, &event);
}

static struct profile *random_profile(unsigned int seed)
{
	struct profile *profile = profile_new();

	srandom(seed);
	profile_set_text(profile, "event", "calls");
	profile_set_text(profile, "unit", "ns");
	profile_set_number(profile, "begin_ns", 1 + any_below(60));
	profile_set_number(profile, "end_ns", any_below(62));
	profile_set_number(profile, "dropped", any_below(40));
	for (int rows = seed % 100 ? 1 + random() % 60 : TWO_CHUNKS; rows; rows--) {
		add_row(profile);
		add_timing(profile);
	}
	profile_sum_rows(profile);
	return profile;
}

/* The reference: for each key, spelt out in full, how its values add up. */

enum combination {
	SUM,
	MOST,
	LEAST
};

struct ledger {
	struct strings keys;

	TABLE(uint64_t) values;
};

static void enter(struct ledger *ledger, const char *place, const char *field,
		  enum combination combination, uint64_t value)
{
	uint32_t key = strings_take(&ledger->keys, xasprintf("%s: %s", place, field));
	uint64_t *old = &ledger->values.at[key];

	if (key == ledger->values.end)
		table_append(&ledger->values.table, &value);
	else if (combination == SUM)
		*old += value;
	else
		*old = combination == MOST ? MAX(*old, value) : MIN(*old, value);
}

static void spell_frame(char **text, const struct profile *profile, uint32_t frame)
{
	char *name = profile_symbol_name(profile, profile_frame_symbol(profile, frame));

	append(text, " %s+%u", name, profile->frames.at[frame].offset);
	free(name);
}

static void spell_task(char **text, const struct profile *profile, uint32_t number)
{
	const struct task *task = &profile->tasks.at[number];

	append(text, " (%s %u %u %s)", profile_string(profile, task->comm), task->pid, task->tid,
	       profile_string(profile, task->cgroup));
}

#define ENTER(record, field, combination) enter(ledger, place, #field, combination, (record)->field)

static void enter_row(struct ledger *ledger, const struct profile *profile, const struct row *row)
{
	const struct call_sums *sums = &profile->sums.at[row->sums];
	char *place = xasprintf("row %u %u", row->cpu, row->context);

	spell_task(&place, profile, row->task);
	spell_task(&place, profile, row->waker);
	for (uint32_t stack = row->stack; stack; stack = profile->stacks.at[stack].parent)
		spell_frame(&place, profile, profile->stacks.at[stack].frame);
	ENTER(row, weight, SUM);
	ENTER(row, count, SUM);
	ENTER(row, max, MOST);
	ENTER(sums, total, SUM);
	ENTER(sums, sleep, SUM);
	ENTER(sums, allocated, SUM);
	ENTER(sums, freed, SUM);
	ENTER(sums, open, SUM);
	free(place);
}

static void enter_timing(struct ledger *ledger, const struct profile *profile)
{
	char *place;

	for (uint32_t i = 1; i < profile->extremes.end; i++, free(place)) {
		place = xstrdup("extremes");
		spell_frame(&place, profile, profile->extremes.at[i].frame);
		ENTER(&profile->extremes.at[i], min, LEAST);
		ENTER(&profile->extremes.at[i], stack_min, LEAST);
		ENTER(&profile->extremes.at[i], stack_max, MOST);
	}
	for (uint32_t i = 1; i < profile->steps.end; i++, free(place)) {
		const struct step *step = &profile->steps.at[i];

		place = xasprintf("step %" PRIu64 " %" PRIu64, step->low, step->high);
		spell_frame(&place, profile, step->frame);
		ENTER(step, count, SUM);
	}
	for (uint32_t i = 1; i < profile->events.end; i++, free(place)) {
		const struct timeline_event *event = &profile->events.at[i];

		place = xasprintf("event %" PRIu64 " %u %u %u", event->ns, event->cpu, event->kind,
				  event->context);
		spell_frame(&place, profile, event->frame);
		spell_frame(&place, profile, event->site);
		spell_task(&place, profile, event->task);
		ENTER(event, value, SUM);
	}
}

/* These take lists of profiles that end with NULL. */

static struct ledger ledger_of(struct profile **profiles)
{
	struct ledger ledger;

	strings_init(&ledger.keys);
	TABLE_INIT(&ledger.values, 0);
	for (const struct profile *profile; (profile = *profiles); profiles++) {
		enter(&ledger, "all", "weight", SUM, profile->weight);
		enter(&ledger, "all", "count", SUM, profile->count);
		enter(&ledger, "fact", "dropped", SUM, profile_number(profile, "dropped"));
		enter(&ledger, "fact", "begin_ns", LEAST, profile_number(profile, "begin_ns"));
		enter(&ledger, "fact", "end_ns", MOST, profile_number(profile, "end_ns"));
		for (uint32_t i = 1; i < profile->rows.end; i++)
			enter_row(&ledger, profile, &profile->rows.at[i]);
		enter_timing(&ledger, profile);
	}
	return ledger;
}

static struct profile *write_and_read(struct profile **profiles)
{
	FILE *file = fdopen(memfd_create("recordings", 0), "w");
	struct profile *merged;

	while (*profiles)
		assert_int_equal(output_recording(file, *profiles++), 0);
	rewind(file);
	merged = profile_load_fd(fileno(file), "recordings");
	assert_non_null(merged);
	fclose(file);
	return merged;
}

#define LIST(...) ((struct profile *[]){ __VA_ARGS__, NULL })

/* Frees @whole. */
static void check_is_sum(struct profile *whole, struct profile **parts)
{
	struct ledger actual = ledger_of(LIST(whole)), expected = ledger_of(parts);

	assert_int_equal(actual.keys.end, expected.keys.end);
	for (uint32_t i = 1; i < actual.keys.end; i++) {
		uint32_t key = strings_add(&expected.keys, actual.keys.at[i]);

		if (key >= expected.values.end || expected.values.at[key] != actual.values.at[i])
			errx(EXIT_FAILURE, "wrong: %s", actual.keys.at[i]);
	}
	strings_free(&actual.keys);
	strings_free(&expected.keys);
	table_free(&actual.values.table);
	table_free(&expected.values.table);
	profile_free(whole);
}

TEST(each_field_reads_back)
{
	for (int seed = 1; seed <= ROUNDS; seed++) {
		struct profile *profile = random_profile(seed);

		check_is_sum(write_and_read(LIST(profile)), LIST(profile));
		profile_free(profile);
	}
}

TEST(a_merge_is_the_sum_in_any_order_and_grouping)
{
	for (int seed = 1; seed <= ROUNDS; seed += 3) {
		struct profile *a = random_profile(seed), *b = random_profile(seed + 1);
		struct profile *c = random_profile(seed + 2);
		struct profile *ab = write_and_read(LIST(a, b)), *bc = write_and_read(LIST(b, c));

		check_is_sum(write_and_read(LIST(c, b, a)), LIST(a, b, c));
		check_is_sum(write_and_read(LIST(ab, c)), LIST(a, b, c));
		check_is_sum(write_and_read(LIST(a, bc)), LIST(a, b, c));
		check_is_sum(ab, LIST(a, b));
		check_is_sum(bc, LIST(b, c));
		profile_free(a);
		profile_free(b);
		profile_free(c);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_field_reads_back),
		cmocka_unit_test(a_merge_is_the_sum_in_any_order_and_grouping),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
