// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "profile/event.h"
#include "profile/stats.h"

#define Z_95 1.959964

/* Beyond this, Student's distribution is the normal one for our purposes. */
#define NORMAL_DEGREES 2000

struct weighing weighing_of(const struct profile *profile)
{
	return (struct weighing){ event_of(profile)->is_uneven, profile_number(profile, "period") };
}

double tally_grain(const struct tally *tally)
{
	if (!tally->weight)
		return 1;
	return fmax(tally->squares / tally->weight, (double)tally->weight / (tally->count ?: 1));
}

/* How many equally heavy observations would give share @p with the same variance. */
static double effective_count(double p, const struct tally *part, const struct tally *all)
{
	double weight = all->weight, others = fmax(all->squares - part->squares, 0);
	double variance = ((1 - p) * (1 - p) * part->squares + p * p * others) / (weight * weight);

	if (p <= 0 || p >= 1 || !variance)
		return weight / tally_grain(all);
	return fmin(p * (1 - p) / variance, all->count ?: 1);
}

/* Wilson's score interval, which holds for rare functions too. */
struct share tally_share(const struct tally *part, const struct tally *all)
{
	double p, n, pull, centre, radius;

	if (!all->weight)
		return (struct share){ 0, 0, 100 };
	p = (double)part->weight / all->weight;
	n = effective_count(p, part, all);
	pull = Z_95 * Z_95 / n;
	centre = (p + pull / 2) / (1 + pull);
	radius = sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
	return (struct share){ 100 * p, 100 * fmax(centre - radius, 0),
			       100 * fmin(centre + radius, 1) };
}

/* The distribution has a finite series for whole degrees of freedom; rounding down errs safely. */
double student_tails(double t, double degrees)
{
	double angle, cosine, term, sum = 0;
	int whole;

	if (degrees > NORMAL_DEGREES)
		return erfc(fabs(t) / M_SQRT2);
	whole = fmax(degrees + 1e-6, 1);
	angle = atan(fabs(t) / sqrt(whole));
	cosine = cos(angle);
	term = whole % 2 ? cosine : 1;
	for (int power = whole % 2; power <= whole - 2; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	sum *= sin(angle);
	return fmax(1 - (whole % 2 ? M_2_PI * (angle + sum) : sum), 0);
}
