// SPDX-License-Identifier: GPL-2.0-only
/* Simulated runs, whose true shares are known. */
#include <math.h>
#include <string.h>

#include "unit.h"

#include "profile/compare.h"

#define FUNCTIONS 300
#define TRIALS 200

struct workload {
	double share; /* of m.f0; the others get the rest by Zipf's law */
	int samples, runs;
	double wobble; /* each function's cost varies by this fraction from run to run */
	int weight; /* every other sample is this heavy; 0 means 1 */
};

static struct profile *simulate(const struct workload *workload)
{
	struct profile *profile = profile_new();
	uint64_t counts[FUNCTIONS][2] = {};
	double below[FUNCTIONS], zipf = 0, sum = 0;

	for (int i = 1; i < FUNCTIONS; i++)
		zipf += 1.0 / i;
	for (int i = 0; i < FUNCTIONS; i++) {
		double share = i ? (1 - workload->share) / zipf / i : workload->share;

		sum += share * exp(workload->wobble * normal());
		below[i] = sum;
	}
	for (int left = round(sum * (workload->samples + sqrt(workload->samples) * normal())); left;
	     left--) {
		double draw = drand48() * sum;
		int i = 0;

		while (below[i] < draw)
			i++;
		counts[i][left % 2]++;
	}
	for (int i = 0; i < FUNCTIONS; i++) {
		struct stack stack = { .frame = add_frame(profile, i, 0) };
		struct row row = { .stack = table_append(&profile->stacks.table, &stack) };

		for (int heavy = 0; heavy <= 1; heavy++) {
			row.count = counts[i][heavy];
			row.weight = row.count * (heavy && workload->weight ? workload->weight : 1);
			table_append(&profile->rows.table, &row);
		}
	}
	profile_sum_rows(profile);
	return profile;
}

/* Of 100 comparisons, how many report a rise in @name, or with NULL any change. */
static int percent_reported(struct workload old, struct workload new, bool by_amount,
			    const char *name)
{
	const struct comparison_rules rules = { .by_amount = by_amount, .alpha = 0.01 };
	int reported = 0;

	srand48(1);
	for (int trial = 0; trial < TRIALS; trial++) {
		struct comparison *comparison = comparison_new(&rules);
		bool found = false;

		for (int run = 0; run < old.runs + new.runs; run++) {
			struct profile *profile = simulate(run < old.runs ? &old : &new);

			assert_int_equal(
				comparison_add_run(comparison, run >= old.runs, profile, "run"), 0);
			profile_free(profile);
		}
		comparison_judge(comparison);
		for (size_t i = 1; i <= comparison->real; i++)
			found |= !name || (!strcmp(comparison->changes.at[i].name, name) &&
					   comparison->changes.at[i].verdict == VERDICT_MORE);
		reported += found;
		comparison_free(comparison);
	}
	print_message("%d against %d runs of %d, wobble %g, by %s: %d of %d\n", old.runs, new.runs,
		      old.samples, old.wobble, by_amount ? "time" : "share", reported, TRIALS);
	return ceil(100.0 * reported / TRIALS);
}

TEST(identical_runs_rarely_differ)
{
	static const struct workload workloads[] = {
		{ 0.3, 5000, 1, 0, 0 },	  { 0.3, 100, 1, 0, 0 },    { 0.3, 5000, 1, 0, 20 },
		{ 0.3, 5000, 2, 0.1, 0 }, { 0.3, 5000, 3, 0.2, 0 },
	};
	const struct workload brief = { 0.3, 200, 1, 0, 0 };

	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		for (int by_amount = 0; by_amount <= 1; by_amount++)
			assert_in_range(percent_reported(workloads[i], workloads[i], by_amount,
							 NULL),
					0, 5);
	assert_in_range(percent_reported(brief, workloads[0], false, NULL), 0, 5);
}

TEST(six_points_in_5000_samples_are_found)
{
	for (int runs = 1; runs <= 3; runs++) {
		struct workload old = { 0.30, 5000, runs, 0, 0 }, new = { 0.36, 5000, runs, 0, 0 };

		assert_in_range(percent_reported(old, new, false, "m.f0"), 95, 100);
	}
}

TEST(intervals_hold_the_true_share_19_times_in_20)
{
	static const struct workload workloads[] = {
		{ 0.3, 1000, 1, 0, 0 },
		{ 0.01, 1000, 1, 0, 0 },
		{ 0.3, 1000, 1, 0, 20 },
	};

	srand48(1);
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++) {
		double truth = 100 * workloads[i].share;
		int held = 0;

		for (int trial = 0; trial < 1000; trial++) {
			struct profile *profile = simulate(&workloads[i]);
			struct listing *listing = list_groups(profile, GROUP_FUNCTION);

			for (uint32_t j = 1; j < listing->end; j++) {
				struct share share = tally_share(&listing->at[j].self,
								 &listing->all);

				if (!strcmp(listing->at[j].name, "m.f0"))
					held += share.low <= truth && truth <= share.high;
			}
			listing_free(listing);
			profile_free(profile);
		}
		assert_in_range(held, 930, 975);
	}
}

TEST(student_matches_the_printed_tables)
{
	static const double five_percent[][2] = {
		{ 1, 12.706 }, { 2, 4.303 },   { 3, 3.182 },	    { 4, 2.776 },
		{ 9, 2.262 },  { 120, 1.980 }, { INFINITY, 1.960 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(five_percent); i++)
		assert_float_equal(student_tails(five_percent[i][1], five_percent[i][0]), 0.05,
				   1e-4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(identical_runs_rarely_differ),
		cmocka_unit_test(six_points_in_5000_samples_are_found),
		cmocka_unit_test(intervals_hold_the_true_share_19_times_in_20),
		cmocka_unit_test(student_matches_the_printed_tables),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
