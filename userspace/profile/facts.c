// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "profile/profile.h"

/* For recordings without the "divisor" fact; "options" leaves defaults out. */
#define DEFAULT_DIVISOR 4

static struct fact *find_fact(const struct profile *profile, const char *key)
{
	for (uint32_t i = 1; i < profile->facts.end; i++)
		if (!strcmp(profile_string(profile, profile->facts.at[i].key), key))
			return &profile->facts.at[i];
	return &profile->facts.at[0];
}

const char *profile_text(const struct profile *profile, const char *key)
{
	return profile_string(profile, find_fact(profile, key)->text);
}

uint64_t profile_number(const struct profile *profile, const char *key)
{
	return find_fact(profile, key)->number;
}

static void set_fact(struct profile *profile, const char *key, uint32_t text, uint64_t number)
{
	struct fact fact = { strings_add(&profile->strings, key), text, number };
	uint32_t place = table_intern(&profile->facts.table, &fact);

	profile->facts.at[place] = fact;
}

void profile_set_text(struct profile *profile, const char *key, const char *text)
{
	set_fact(profile, key, strings_add(&profile->strings, text), 0);
}

void profile_set_number(struct profile *profile, const char *key, uint64_t number)
{
	set_fact(profile, key, 0, number);
}

void profile_remove_fact(struct profile *profile, const char *key)
{
	struct fact *fact = find_fact(profile, key);

	if (fact == profile->facts.at)
		return;
	profile->facts.end--;
	memmove(fact, fact + 1, (profile->facts.at + profile->facts.end - fact) * sizeof(*fact));
	table_drop_index(&profile->facts.table);
}

const char *profile_unit(const struct profile *profile)
{
	const char *unit = profile_text(profile, "unit");

	return *unit ? unit : "samples";
}

const char *profile_event(const struct profile *profile)
{
	const char *event = profile_text(profile, "event");

	return *event ? event : "cpu";
}

struct period profile_period(const struct profile *profile)
{
	return (struct period){ profile_number(profile, "begin_ns"),
				profile_number(profile, "end_ns") };
}

bool profile_is_timed(const struct profile *profile)
{
	return !strcmp(profile_event(profile), "calls");
}

bool profile_has_flag(const struct profile *profile, const char *name)
{
	const char *options = profile_text(profile, "options");

	/* Merged recordings list their options with commas. */
	for (const char *at = options; (at = strstr(at, name)); at++)
		if ((at == options || at[-1] == ' ') && strchr(" ,", at[strlen(name)]))
			return true;
	return false;
}

double profile_ns_per_weight(const struct profile *profile)
{
	uint64_t hz = profile_number(profile, "hz");

	if (!strcmp(profile_unit(profile), "ns"))
		return 1;
	return hz && !strcmp(profile_unit(profile), "samples") ? (double)NSEC_PER_SEC / hz : 0;
}

unsigned int profile_bucket_size(const struct profile *profile)
{
	const char *option = strstr(profile_text(profile, "options"), "divisor=");

	if (profile_number(profile, "stacks"))
		return 1;
	if (profile_number(profile, "divisor"))
		return profile_number(profile, "divisor");
	return option ? strtoul(option + strlen("divisor="), NULL, 10) : DEFAULT_DIVISOR;
}
