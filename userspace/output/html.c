// SPDX-License-Identifier: GPL-2.0-only
/* The self-contained page: the files in viewer/, and the profile as viewer/data.js reads it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/json.h"
#include "output/page_rows.h"
#include "output/viewer.h"
#include "profile/listing.h"

#define DIGIT_BITS 5
#define DIGIT_BASE (1 << DIGIT_BITS)
#define FIRST_DIGIT '?'

/*
 * The long tables are numbers in base 32, least digit first, as characters that mean nothing in
 * HTML. That is half the size of JSON, and several times faster to write.
 */
static void put_number(FILE *out, uint64_t number)
{
	for (; number >= DIGIT_BASE; number >>= DIGIT_BITS)
		putc_unlocked(FIRST_DIGIT + DIGIT_BASE + number % DIGIT_BASE, out);
	putc_unlocked(FIRST_DIGIT + number, out);
}

static void begin_table(FILE *out, const char *name, uint32_t side, uint32_t records)
{
	fprintf(out, "<script type=\"text/plain\" id=\"%s%" PRIu32 "\">", name, side);
	put_number(out, records);
}

static void end_script(FILE *out)
{
	fputs("</script>\n", out);
}

static void put_nodes(FILE *out, const struct flame *flame)
{
	begin_table(out, "stacks", 0, flame->nodes.end);
	for (uint32_t i = 0; i < flame->nodes.end; i++) {
		put_number(out, flame->nodes.at[i].depth);
		put_number(out, flame->nodes.at[i].name - 1);
	}
	end_script(out);
}

static void put_rows(FILE *out, const struct page_rows *page, uint32_t side)
{
	begin_table(out, "rows", side, page->rows.end - 1);
	for (uint32_t i = 1; i < page->rows.end; i++) {
		put_number(out, page->rows.at[i].node);
		put_number(out, page->rows.at[i].weight);
		put_number(out, page->rows.at[i].origin - 1);
	}
	end_script(out);

	begin_table(out, "origins", side, page->origins.end - 1);
	for (uint32_t i = 1; i < page->origins.end; i++)
		for (int label = 0; label < PAGE_LABELS; label++)
			put_number(out, (page->origins.at[i].values[label] ?: 1) - 1);
	end_script(out);

	begin_table(out, "bars", side, page->bars.end > 1 ? page->rows.end - 1 : 0);
	for (uint32_t i = 1; i < page->rows.end && page->bars.end > 1; i++)
		put_number(out, page->rows.at[i].bar - 1);
	end_script(out);
}

static json_object *add(json_object *object, const char *key, json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

static json_object *append_object(json_object *array)
{
	json_object *object = json_object_new_object();

	json_object_array_add(array, object);
	return object;
}

/* Frees @strings. */
static json_object *take_strings(struct strings *strings)
{
	json_object *array = json_of_strings(strings);

	strings_free(strings);
	return array;
}

static void describe_bars(json_object *side, const struct slots *bars)
{
	json_object *array = add(side, "bars", json_object_new_array());

	for (const struct slot *bar = bars->at + 1; bar < bars->at + bars->end; bar++) {
		json_object *object = append_object(array);

		add(object, "begin", json_object_new_uint64(bar->period.begin / NSEC_PER_MSEC));
		add(object, "end", json_object_new_uint64(bar->period.end / NSEC_PER_MSEC));
		add(object, "elapsed", json_object_new_uint64(bar->elapsed_ns / NSEC_PER_MSEC));
	}
}

static void describe_side(json_object *side, const struct profile *profile, const char *note)
{
	struct strings notes;

	add(side, "facts", json_of_facts(profile));
	strings_init(&notes);
	profile_notes(profile, &notes);
	strings_add(&notes, note ?: "");
	add(side, "notes", take_strings(&notes));
	add(side, "unit", json_object_new_string(profile_unit(profile)));
	add(side, "nsPerWeight", json_object_new_double(profile_ns_per_weight(profile)));
}

static void describe_calls(json_object *object, const struct listing *listing,
			   const struct entry *entry)
{
	json_object *figures = add(object, "figures", json_object_new_object());
	json_object *steps = add(object, "steps", json_object_new_array());
	const struct times *times = &listing->times.at[entry->times];

	for (int i = 0; i < FIGURES; i++)
		if (listing->figures & BIT(i) && times->figures[i] != FIGURE_UNKNOWN)
			add(figures, figure_names[i], json_object_new_uint64(times->figures[i]));
	for (uint32_t i = times->first_step; i < times->end_step; i++) {
		json_object *step = json_object_new_array_ext(3);

		json_object_array_add(step, json_object_new_uint64(listing->steps.at[i].low));
		json_object_array_add(step, json_object_new_uint64(listing->steps.at[i].high));
		json_object_array_add(step, json_object_new_uint64(listing->steps.at[i].count));
		json_object_array_add(steps, step);
	}
}

static void describe_times(json_object *object, const struct flame *flame,
			   const struct flame_side *side)
{
	json_object *array = add(object, "times", json_object_new_array());
	const struct profile *profile = side->profile;
	struct listing *listing;
	uint32_t *names;

	if (!profile_is_timed(profile))
		return;
	names = xcalloc(profile->symbols.end, sizeof(*names));
	for (uint32_t i = 1; i < profile->rows.end; i++) {
		uint32_t stack = profile->rows.at[i].stack;

		names[profile_frame_symbol(profile, profile->stacks.at[stack].frame)] =
			flame->nodes.at[side->node_of_stack[stack]].name;
	}
	listing = list_times(profile);
	for (uint32_t i = 1; i < listing->end; i++) {
		json_object *times = append_object(array);

		add(times, "fn", json_object_new_int(names[listing->at[i].symbol] - 1));
		describe_calls(times, listing, &listing->at[i]);
	}
	listing_free(listing);
	free(names);
}

static void add_colour(json_object *array, const char *name, struct flame_colour colour)
{
	json_object *object = append_object(array);

	add(object, "name", json_object_new_string(name));
	add(object, "hue", json_object_new_int(colour.hue));
	add(object, "saturation", json_object_new_int(colour.saturation));
}

static void describe_colours(json_object *data, const struct flame *flame)
{
	json_object *modules = add(data, "modules", json_object_new_array());
	json_object *states = add(data, "states", json_object_new_array());

	for (uint32_t i = 0; i < flame->modules.end; i++)
		add_colour(modules, flame->texts.at[flame->modules.at[i].text],
			   flame->modules.at[i].colour);
	for (int state = 0; flame->has_states && state < WALL_STATES; state++)
		add_colour(states, wall_parts[state].marker ?: "", flame_state_colours[state]);
}

/* Within a script, "</script" and "<!--" are markup even inside a string. */
static void put_json(FILE *out, json_object *value, size_t left_off)
{
	size_t length;
	const char *text = json_object_to_json_string_length(value, JSON_C_TO_STRING_PLAIN,
							     &length);
	const char *end, *bracket;

	if (!text)
		errx(EXIT_FAILURE, "out of memory");
	end = text + length - left_off;
	for (; (bracket = memchr(text, '<', end - text)); text = bracket + 1) {
		fwrite_unlocked(text, 1, bracket - text, out);
		fputs_unlocked("\\u003c", out);
	}
	fwrite_unlocked(text, 1, end - text, out);
}

/* One by one, since an object for each would take more memory than the whole profile. */
static void put_functions(FILE *out, const struct flame *flame)
{
	json_object *text = json_object_new_string("");

	for (uint32_t i = 1; i < flame->names.end; i++) {
		const struct flame_name *name = &flame->names.at[i];

		json_object_set_string(text, flame->texts.at[name->text]);
		fputs_unlocked(i > 1 ? ",{\"name\":" : "{\"name\":", out);
		put_json(out, text, 0);
		fprintf(out, ",\"module\":%" PRIu32, name->module);
		if (name->state)
			fprintf(out, ",\"state\":%" PRIu32, name->state);
		fputs_unlocked(name->is_heading ? ",\"isHeading\":true}" : "}", out);
	}
	json_object_put(text);
}

static void put_data(FILE *out, const struct flame *flame)
{
	json_object *data = json_object_new_object();
	json_object *sides = add(data, "sides", json_object_new_array());
	json_object *menus = add(data, "labels", json_object_new_array());
	struct strings values[PAGE_LABELS];

	for (int label = 0; label < PAGE_LABELS; label++)
		strings_init(&values[label]);
	put_nodes(out, flame);
	for (uint32_t side = 0; side < flame->side_count; side++) {
		json_object *object = append_object(sides);
		struct page_rows page;

		page_rows_init(&page, &flame->sides[side], values);
		put_rows(out, &page, side);
		describe_side(object, flame->sides[side].profile, page.note);
		describe_bars(object, &page.bars);
		page_rows_free(&page);
		describe_times(object, flame, &flame->sides[side]);
	}
	for (int label = 0; label < PAGE_LABELS; label++) {
		json_object *menu = append_object(menus);

		add(menu, "name", json_object_new_string(page_label_title(label)));
		add(menu, "values", take_strings(&values[label]));
	}
	describe_colours(data, flame);
	add(data, "title", json_object_new_string(flame->title));
	add(data, "hasStacks", json_object_new_boolean(flame->has_stacks));
	fputs("<script type=\"application/json\" id=\"data\">", out);
	put_json(out, data, strlen("}"));
	json_object_put(data);
	fputs(",\"functions\":[", out);
	put_functions(out, flame);
	fputs("]}", out);
	end_script(out);
}

int output_html_diff(FILE *out, const struct profile *old, const struct profile *new)
{
	struct flame *flame = flame_new(old, new);

	fprintf(out, "%s<style>\n%s</style>\n", viewer_page, viewer_style);
	put_data(out, flame);
	fprintf(out, "<script>\n%s", viewer_script);
	end_script(out);
	flame_free(flame);
	return 0;
}

int output_html(FILE *out, const struct profile *profile)
{
	return output_html_diff(out, profile, NULL);
}
