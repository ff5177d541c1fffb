// SPDX-License-Identifier: GPL-2.0-only
/* Listings and comparisons for scripts. Names are escaped as everywhere else. */
#include <stdlib.h>
#include <string.h>

#include "output/json.h"
#include "output/output.h"
#include "profile/compare.h"
#include "profile/timeline.h"

#define FLAGS (JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE)

static void add(json_object *object, const char *key, json_object *value)
{
	json_object_object_add_ex(object, key, value,
				  JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
}

static json_object *new_real(double value)
{
	char text[32];

	snprintf(text, sizeof(text), "%.10g", value);
	return json_object_new_double_s(value, text);
}

static json_object *new_name(const struct profile *profile, uint32_t string)
{
	char *text = escape(profile_string(profile, string), "");
	json_object *name = json_object_new_string(text);

	free(text);
	return name;
}

json_object *json_of_strings(const struct strings *strings)
{
	json_object *array = json_object_new_array();

	for (uint32_t i = 1; i < strings->end; i++)
		json_object_array_add(array, json_object_new_string(strings->at[i]));
	return array;
}

/* Rows are printed one by one, since json-c takes kilobytes for each that it holds. */
static void open_rows(FILE *out, json_object *head)
{
	const char *text = json_object_to_json_string_ext(head, FLAGS);

	fprintf(out, "%.*s,\"rows\":[", (int)(strlen(text) - strlen("}")), text);
	json_object_put(head);
}

static void print_row(FILE *out, json_object *row, bool first)
{
	fprintf(out, "%s\n%s", first ? "" : ",", json_object_to_json_string_ext(row, FLAGS));
	json_object_put(row);
}

static void close_rows(FILE *out)
{
	fputs("\n]}\n", out);
}

json_object *json_of_facts(const struct profile *profile)
{
	json_object *facts = json_object_new_object();

	for (uint32_t i = 1; i < profile->facts.end; i++) {
		const struct fact *fact = &profile->facts.at[i];
		char *key = escape(profile_string(profile, fact->key), "");

		json_object_object_add(facts, key,
				       fact->text ? new_name(profile, fact->text) :
						    json_object_new_uint64(fact->number));
		free(key);
	}
	return facts;
}

static json_object *new_weight(const struct tally *tally, const struct listing *listing)
{
	struct share share = tally_share(tally, &listing->all);
	json_object *object = json_object_new_object();

	add(object, "weight", json_object_new_uint64(tally->weight));
	if (!listing->is_tree)
		add(object, "count", json_object_new_uint64(tally->count));
	add(object, "percent", new_real(share.value));
	if (listing->is_exact)
		return object;
	add(object, "low", new_real(share.low));
	add(object, "high", new_real(share.high));
	return object;
}

static json_object *new_entry(const struct profile *profile, const struct listing *listing,
			      const struct entry *entry)
{
	const struct symbol *symbol = &profile->symbols.at[entry->symbol];
	json_object *row = json_object_new_object();

	add(row, "name", json_object_new_string(entry->name));
	if (symbol->module_name)
		add(row, "module", new_name(profile, symbol->module_name));
	if (symbol->name)
		add(row, "function", new_name(profile, symbol->name));
	if (symbol->inlined)
		add(row, "inlined", json_object_new_boolean(true));
	if (symbol->file) {
		add(row, "file", new_name(profile, symbol->file));
		add(row, "line", json_object_new_uint64(symbol->line));
	}
	if (listing->is_tree)
		add(row, "depth", json_object_new_uint64(entry->depth));
	add(row, "self", new_weight(&entry->self, listing));
	add(row, "total", new_weight(&entry->total, listing));
	if (entry->max)
		add(row, "max", json_object_new_uint64(entry->max));
	for (int i = 0; listing->figures >> i; i++) {
		uint64_t value = entry_figure(listing, entry, i);

		if (listing->figures & BIT(i))
			add(row, figure_names[i],
			    value == FIGURE_UNKNOWN ? NULL : json_object_new_uint64(value));
	}
	return row;
}

static json_object *new_head(const struct profile *profile)
{
	json_object *head = json_object_new_object();
	struct strings notes;

	strings_init(&notes);
	profile_notes(profile, &notes);
	add(head, "event", json_object_new_string(profile_event(profile)));
	add(head, "unit", json_object_new_string(profile_unit(profile)));
	add(head, "weight", json_object_new_uint64(profile->weight));
	add(head, "count", json_object_new_uint64(profile->count));
	add(head, "facts", json_of_facts(profile));
	add(head, "notes", json_of_strings(&notes));
	strings_free(&notes);
	return head;
}

void print_json(FILE *out, const struct profile *profile, const struct listing *listing)
{
	json_object *head = new_head(profile);

	add(head, "by", json_object_new_string(listing->kind));
	add(head, "hidden", json_object_new_uint64(listing->hidden));
	open_rows(out, head);
	for (uint32_t i = 1; i < listing->end; i++)
		print_row(out, new_entry(profile, listing, &listing->at[i]), i == 1);
	close_rows(out);
}

static json_object *new_call(const struct profile *profile, const struct call *call,
			     uint64_t origin)
{
	json_object *row = json_object_new_object();
	struct call_names names;

	call_names_init(&names, profile, call);
	add(row, "name", json_object_new_string(names.function));
	add(row, "length_ns", json_object_new_uint64(call->end - call->begin));
	add(row, "began_ns", json_object_new_uint64(call->begin - origin));
	add(row, "cpu", json_object_new_uint64(call->enter->cpu));
	add(row, "task", json_object_new_string(names.task));
	add(row, "site", json_object_new_string(names.site));
	call_names_free(&names);
	return row;
}

void print_slowest_json(FILE *out, const struct profile *profile, const struct slowest *slowest)
{
	json_object *head = new_head(profile);

	add(head, "hidden", json_object_new_uint64(slowest->whole - (slowest->end - 1)));
	add(head, "partial", json_object_new_uint64(slowest->partial));
	open_rows(out, head);
	for (uint32_t i = 1; i < slowest->end; i++)
		print_row(out, new_call(profile, &slowest->at[i], slowest->origin), i == 1);
	close_rows(out);
}

static json_object *new_change(const struct change *change)
{
	json_object *row = json_object_new_object();

	add(row, "name", json_object_new_string(change->name));
	for (int side = 0; side < SIDES; side++) {
		json_object *figures = json_object_new_object();

		add(figures, "percent", new_real(change->share[side]));
		add(figures, "amount", new_real(change->amount[side]));
		add(row, side_names[side], figures);
	}
	add(row, "points", new_real(change->points));
	add(row, "p", new_real(change->p));
	add(row, "verdict", json_object_new_string(verdict_names[change->verdict]));
	return row;
}

void print_comparison_json(FILE *out, const struct comparison *comparison)
{
	const struct comparison_rules *rules = &comparison->rules;
	json_object *head = json_object_new_object();

	add(head, "unit", json_object_new_string(comparison->unit));
	add(head, "by", json_object_new_string(group_names[rules->by]));
	add(head, "judge", json_object_new_string(rules->by_amount ? "time" : "share"));
	add(head, "confidence", new_real(100 * (1 - rules->alpha)));
	for (int side = 0; side < SIDES; side++) {
		json_object *figures = json_object_new_object();

		add(figures, "runs", json_object_new_uint64(comparison->run_counts[side]));
		add(figures, "count", json_object_new_uint64(comparison->counts[side]));
		add(figures, "amount", new_real(comparison->all.amount[side]));
		add(head, side_names[side], figures);
	}
	add(head, "notes", json_of_strings(&comparison->notes));
	add(head, "changed", json_object_new_uint64(comparison->real));

	open_rows(out, head);
	for (uint32_t i = 1; i < comparison->changes.end; i++)
		print_row(out, new_change(&comparison->changes.at[i]), i == 1);
	close_rows(out);
}
