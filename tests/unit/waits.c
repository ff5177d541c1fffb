// SPDX-License-Identifier: GPL-2.0-only
/* Simulated waits, whose lengths have a long tail: log-normal, with this deviation of the log. */
#include <math.h>
#include <string.h>

#include "unit.h"

#include "profile/compare.h"

#define FUNCTIONS 30
#define TRIALS 200

struct workload {
	double tail;
	int waits, runs;
	double slowdown; /* of m.f0 */
};

/* Function i has a share of the waits in proportion to 1 / (i + 1). */
static double true_share(int function)
{
	double sum = 0;

	for (int i = 0; i < FUNCTIONS; i++)
		sum += 1.0 / (i + 1);
	return 1 / sum / (function + 1);
}

static struct profile *simulate(const struct workload *workload)
{
	struct profile *profile = profile_new();

	profile_set_text(profile, "event", "offcpu");
	profile_set_text(profile, "unit", "ns");
	for (int i = 0; i < FUNCTIONS; i++) {
		struct stack stack = { .frame = add_frame(profile, i, 0) };
		struct row row = { .stack = table_append(&profile->stacks.table, &stack) };
		double left = true_share(i) * workload->waits;

		/* They arrive by Poisson's law. */
		while ((left += log(1 - drand48())) > 0) {
			uint64_t ns = 1e6 * exp(workload->tail * normal()) *
				      (i ? 1 : workload->slowdown);

			row.weight += ns;
			row.count++;
			row.max = ns > row.max ? ns : row.max;
		}
		table_append(&profile->rows.table, &row);
	}
	profile_sum_rows(profile);
	return profile;
}

/* Of TRIALS comparisons, how many report a change; after a slowdown, in m.f0. */
static int reported(struct workload new, bool by_amount)
{
	const struct comparison_rules rules = { .by_amount = by_amount, .alpha = 0.01 };
	struct workload old = new;
	int count = 0;

	old.slowdown = 1;
	srand48(1);
	for (int trial = 0; trial < TRIALS; trial++) {
		struct comparison *comparison = comparison_new(&rules);
		bool found = false;

		for (int run = 0; run < 2 * new.runs; run++) {
			struct profile *profile = simulate(run < new.runs ? &old : &new);

			assert_int_equal(
				comparison_add_run(comparison, run >= new.runs, profile, "run"), 0);
			profile_free(profile);
		}
		comparison_judge(comparison);
		for (size_t i = 1; i <= comparison->real; i++)
			found |= new.slowdown == 1 ||
				 !strcmp(comparison->changes.at[i].name, "m.f0");
		count += found;
		comparison_free(comparison);
	}
	print_message("%d runs of %d, tail %g, slowdown %g, by %s: %d of %d\n", new.runs, new.waits,
		      new.tail, new.slowdown, by_amount ? "time" : "share", count, TRIALS);
	return count;
}

TEST(identical_runs_rarely_differ)
{
	for (int runs = 1; runs <= 3; runs++)
		for (int tail = 0; tail <= 3; tail++)
			for (int waits = 30; waits <= 3000; waits *= 100)
				for (int by_amount = 0; by_amount <= 1; by_amount++)
					assert_in_range(reported((struct workload){ tail, waits,
										    runs, 1 },
								 by_amount),
							0, TRIALS / 20);
}

TEST(waits_that_double_are_found)
{
	for (int runs = 1; runs <= 3; runs += 2)
		assert_in_range(reported((struct workload){ 1, 5000, runs, 2 }, true),
				TRIALS * 3 / 4, TRIALS);
}

TEST(intervals_hold_the_true_share_unless_the_tail_is_unseen)
{
	srand48(1);
	for (int tail = 1; tail <= 3; tail++) {
		double truth = 100 * true_share(0);
		int held = 0;

		for (int trial = 0; trial < 1000; trial++) {
			struct profile *profile = simulate(&(struct workload){ tail, 1000, 1, 1 });
			struct listing *listing = list_groups(profile, GROUP_FUNCTION);

			for (uint32_t i = 1; i < listing->end; i++) {
				struct share share = tally_share(&listing->at[i].self,
								 &listing->all);

				if (!strcmp(listing->at[i].name, "m.f0"))
					held += share.low <= truth && truth <= share.high;
			}
			listing_free(listing);
			profile_free(profile);
		}
		print_message("tail %d: held %d of 1000\n", tail, held);
		/* At 3, most of the true weight is in waits too rare for one run to meet. */
		assert_in_range(held, tail < 3 ? 950 : 750, 1000);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(identical_runs_rarely_differ),
		cmocka_unit_test(waits_that_double_are_found),
		cmocka_unit_test(intervals_hold_the_true_share_unless_the_tail_is_unseen),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
