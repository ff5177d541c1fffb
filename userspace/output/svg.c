// SPDX-License-Identifier: GPL-2.0-only
/* The flame graph as a picture. It has no script, so it shows in any document or bug report. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/flame.h"
#include "output/output.h"

/* In pixels. */
#define MARGIN 10
#define GRAPH_WIDTH 1200
#define ROW_HEIGHT 18
#define BASELINE 13
#define LABEL_MARGIN 3
#define THINNEST 0.1
#define CHARACTER_WIDTH 6.7 /* of an 11-pixel monospace font */

/* A change of this share has the strongest colour, as on the page. */
#define STRONGEST_CHANGE 0.1

struct box {
	uint32_t depth, name;
	uint64_t weights[FLAME_SIDES_MAX]; /* with those of its descendants */
	double width;
	uint32_t first_child, next_sibling; /* the widest comes first */
};

struct picture {
	TABLE(struct box) boxes; /* the nodes that are wide enough to see, the root last */
	struct flame *flame;
	FILE *out;
	uint32_t rows;
	uint32_t y; /* the top of the next line of text */
};

static bool is_diff(const struct picture *picture)
{
	return picture->flame->side_count > 1;
}

static double share_of(const struct picture *picture, const struct box *box, uint32_t side)
{
	uint64_t whole = picture->flame->sides[side].profile->weight;

	return whole ? (double)box->weights[side] / whole : 0;
}

static double change_of(const struct picture *picture, const struct box *box)
{
	return share_of(picture, box, 1) - share_of(picture, box, 0);
}

/* In a comparison each side has half the say, so what vanished shows as well as what is new. */
static double width_of(const struct picture *picture, const struct box *box)
{
	uint32_t sides = 0;
	double sum = 0;

	for (uint32_t side = 0; side < picture->flame->side_count; side++) {
		sum += share_of(picture, box, side);
		sides += picture->flame->sides[side].profile->weight != 0;
	}
	return sides ? GRAPH_WIDTH * sum / sides : 0;
}

static void keep_box(struct picture *picture, const struct box *box, struct box *parent)
{
	uint32_t number = table_append(&picture->boxes.table, box);
	uint32_t *link = &parent->first_child;

	while (*link && picture->boxes.at[*link].width >= box->width)
		link = &picture->boxes.at[*link].next_sibling;
	picture->boxes.at[number].next_sibling = *link;
	*link = number;
	if (picture->rows <= box->depth)
		picture->rows = box->depth + 1;
}

/* Adds up the subtree at @node into @parent, and returns the node after it. */
static uint32_t measure(struct picture *picture, uint64_t *const *selves, uint32_t node,
			struct box *parent)
{
	const struct flame *flame = picture->flame;
	struct box box = { .depth = flame->nodes.at[node].depth,
			   .name = flame->nodes.at[node].name };
	uint32_t next = node + 1;

	while (next < flame->nodes.end && flame->nodes.at[next].depth > box.depth)
		next = measure(picture, selves, next, &box);
	for (uint32_t side = 0; side < flame->side_count; side++) {
		box.weights[side] += selves[side][node];
		parent->weights[side] += box.weights[side];
	}
	box.width = width_of(picture, &box);
	if (box.width >= THINNEST)
		keep_box(picture, &box, parent);
	return next;
}

static void make_boxes(struct picture *picture)
{
	const struct flame *flame = picture->flame;
	uint64_t *selves[FLAME_SIDES_MAX];

	for (uint32_t side = 0; side < flame->side_count; side++) {
		const struct profile *profile = flame->sides[side].profile;
		const uint32_t *node_of_stack = flame->sides[side].node_of_stack;

		selves[side] = xcalloc(flame->nodes.end, sizeof(uint64_t));
		for (uint32_t i = 1; i < profile->rows.end; i++)
			selves[side][node_of_stack[profile->rows.at[i].stack]] +=
				profile->rows.at[i].weight;
	}
	TABLE_INIT(&picture->boxes, 0);
	measure(picture, selves, 0, &(struct box){});
	for (uint32_t side = 0; side < flame->side_count; side++)
		free(selves[side]);
}

static bool begins_character(char byte)
{
	return (byte & 0xc0) != 0x80;
}

/* Writes text that went through escape(), at most @room characters of it. */
static void put_text(FILE *out, const char *text, size_t room)
{
	size_t length = 0;

	for (const char *byte = text; *byte; byte++)
		length += begins_character(*byte);
	for (size_t written = 0; *text; text++) {
		if (begins_character(*text) && ++written == room && length > room) {
			fputs("&#8230;", out);
			return;
		}
		if (strchr("<>&", *text))
			fprintf(out, "&#%d;", *text);
		else
			putc(*text, out);
	}
}

/* Not every reader of SVG knows hsl(). */
static void put_fill(FILE *out, double hue, double saturation, double lightness)
{
	static const int offsets[] = { 0, 8, 4 };

	fputs(" fill=\"#", out);
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		double sector = fmod(offsets[i] + hue / 30, 12);
		double ramp = fmax(-1, fmin(fmin(sector - 3, 9 - sector), 1));

		fprintf(out, "%02lx",
			lround(255 * (lightness - saturation * (1 - lightness) * ramp)));
	}
	putc('"', out);
}

static void put_module_fill(FILE *out, struct flame_colour colour, double tint)
{
	put_fill(out, colour.hue + 18 * (tint - 0.5), colour.saturation / 100.0, 0.7 + 0.09 * tint);
}

static void put_change_fill(FILE *out, double change)
{
	double strength = sqrt(fmin(1, fabs(change) / STRONGEST_CHANGE));

	put_fill(out, change > 0 ? 6 : 214, 0.9 * strength, 0.9 - 0.22 * strength);
}

static char *spell_weight(const struct profile *profile, uint64_t weight)
{
	const char *unit = profile_unit(profile);
	struct amount amount = format_amount(weight, unit);

	return strchr(amount.text, ' ') ? xstrdup(amount.text) :
					  xasprintf("%s %s", amount.text, unit);
}

static void put_weights(const struct picture *picture, const struct box *box)
{
	for (uint32_t side = 0; side < picture->flame->side_count; side++) {
		char *weight = spell_weight(picture->flame->sides[side].profile,
					    box->weights[side]);

		fprintf(picture->out, "%s%s, %.1f%%", side ? " to " : "", weight,
			100 * share_of(picture, box, side));
		free(weight);
	}
	if (is_diff(picture))
		fprintf(picture->out, "; %+.1f points", 100 * change_of(picture, box));
}

static void put_box(const struct picture *picture, const struct box *box, double x,
		    enum wall_state state)
{
	const struct flame *flame = picture->flame;
	const struct flame_name *name = &flame->names.at[box->name];
	const struct flame_module *module = &flame->modules.at[name->module];
	uint32_t y = picture->y + (picture->rows - 1 - box->depth) * ROW_HEIGHT;
	double room = (box->width - 2 * LABEL_MARGIN) / CHARACTER_WIDTH;
	FILE *out = picture->out;

	state = state ?: name->state;
	fputs("<g><title>", out);
	if (name->module && !name->is_heading) {
		put_text(out, flame->texts.at[module->text], SIZE_MAX);
		putc('.', out);
	}
	put_text(out, flame->texts.at[name->text], SIZE_MAX);
	fputs(" (", out);
	put_weights(picture, box);
	fprintf(out, ")</title><rect x=\"%.2f\" y=\"%" PRIu32 "\" width=\"%.2f\" height=\"%d\"", x,
		y, box->width > 2 ? box->width - 0.5 : box->width, ROW_HEIGHT - 1);
	if (is_diff(picture))
		put_change_fill(out, change_of(picture, box));
	else
		put_module_fill(out,
				flame->has_states ? flame_state_colours[state] : module->colour,
				fmod(box->name * 0.618, 1));
	fputs("/>", out);
	if (room >= 3) {
		fprintf(out, "<text x=\"%.2f\" y=\"%" PRIu32 "\">", x + LABEL_MARGIN, y + BASELINE);
		put_text(out, flame->texts.at[name->text], room);
		fputs("</text>", out);
	}
	fputs("</g>\n", out);

	for (uint32_t i = box->first_child; i; i = picture->boxes.at[i].next_sibling) {
		put_box(picture, &picture->boxes.at[i], x, state);
		x += picture->boxes.at[i].width;
	}
}

static void put_line(struct picture *picture, const char *class, const char *text)
{
	fprintf(picture->out, "<text class=\"%s\" x=\"%d\" y=\"%" PRIu32 "\">", class, MARGIN,
		picture->y + BASELINE);
	put_text(picture->out, text, GRAPH_WIDTH / CHARACTER_WIDTH);
	fputs("</text>\n", picture->out);
	picture->y += ROW_HEIGHT;
}

/* Leaves a swatch open for its fill, and returns the place of the next. */
static double begin_key(const struct picture *picture, double x, const char *text)
{
	fprintf(picture->out, "<text x=\"%.2f\" y=\"%" PRIu32 "\">", x + 14, picture->y + BASELINE);
	put_text(picture->out, text, SIZE_MAX);
	fprintf(picture->out,
		"</text><rect x=\"%.2f\" y=\"%" PRIu32 "\" width=\"10\" height=\"10\"", x,
		picture->y + 4);
	return x + 28 + strlen(text) * CHARACTER_WIDTH;
}

static void put_change_legend(const struct picture *picture)
{
	static const double parts[] = { -1, -0.5, -0.1, 0, 0.1, 0.5, 1 };
	double x = MARGIN;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		char *text = xasprintf("%+g%s", 100 * parts[i] * STRONGEST_CHANGE,
				       parts[i] == 1 ? " points of share" : "");

		x = begin_key(picture, x, parts[i] ? text : "0");
		put_change_fill(picture->out, parts[i] * STRONGEST_CHANGE);
		fputs("/>\n", picture->out);
		free(text);
	}
}

static void put_module_legend(const struct picture *picture)
{
	const struct flame *flame = picture->flame;
	double x = MARGIN;

	for (uint32_t i = 1; i < flame->modules.end && x < 0.8 * GRAPH_WIDTH; i++) {
		x = begin_key(picture, x, flame->texts.at[flame->modules.at[i].text]);
		put_module_fill(picture->out, flame->modules.at[i].colour, 0.5);
		fputs("/>\n", picture->out);
	}
}

static void put_state_legend(const struct picture *picture)
{
	double x = MARGIN;

	for (int state = WALL_RUNNING; state < WALL_STATES; state++) {
		x = begin_key(picture, x, wall_parts[state].marker);
		put_module_fill(picture->out, flame_state_colours[state], 0.5);
		fputs("/>\n", picture->out);
	}
}

static void describe_side(struct strings *lines, const char *prefix, const struct profile *profile)
{
	char *host = escape(profile_text(profile, "host"), "");
	char *release = escape(profile_text(profile, "release"), "");
	char *weight = spell_weight(profile, profile->weight);
	struct strings notes;

	strings_take(lines,
		     xasprintf("%s%s in %.1f s%s%s%s%s", prefix, weight,
			       (double)profile_number(profile, "elapsed_ns") / NSEC_PER_SEC,
			       *host ? " on " : "", host, *release ? ", Linux " : "", release));
	strings_init(&notes);
	profile_notes(profile, &notes);
	for (uint32_t i = 1; i < notes.end; i++)
		strings_take(lines, xasprintf("%s%s", prefix, notes.at[i]));
	strings_free(&notes);
	free(host);
	free(release);
	free(weight);
}

static void put_picture(struct picture *picture, const struct strings *lines)
{
	/* Besides the lines and the rows: the title, a gap and the legend. */
	uint32_t height = 2 * MARGIN + (lines->end - 1 + picture->rows + 3) * ROW_HEIGHT;
	uint32_t width = 2 * MARGIN + GRAPH_WIDTH;

	fprintf(picture->out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" xml:space=\"preserve\"\n"
		" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\"\n"
		" font-family=\"Menlo, DejaVu Sans Mono, monospace\" font-size=\"11\">\n"
		"<style>\n"
		".title { font-size: 14px; font-weight: bold }\n"
		".note { fill: #555 }\n"
		"g:hover rect { stroke: #000 }\n"
		"</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		width, height, width, height);
	picture->y = MARGIN;
	put_line(picture, "title", picture->flame->title);
	for (uint32_t i = 1; i < lines->end; i++)
		put_line(picture, "note", lines->at[i]);
	picture->y += ROW_HEIGHT / 2;
	if (picture->rows)
		put_box(picture, &picture->boxes.at[picture->boxes.end - 1], MARGIN, WALL_NONE);
	picture->y += picture->rows * ROW_HEIGHT + ROW_HEIGHT / 2;
	if (!picture->rows)
		put_line(picture, "note", "No samples to show.");
	else if (is_diff(picture))
		put_change_legend(picture);
	else if (picture->flame->has_states)
		put_state_legend(picture);
	else
		put_module_legend(picture);
	fputs("</svg>\n", picture->out);
}

int output_svg_diff(FILE *out, const struct profile *old, const struct profile *new)
{
	struct picture picture = { .out = out, .flame = flame_new(old, new) };
	struct strings lines;

	strings_init(&lines);
	describe_side(&lines, new ? "Old: " : "", old);
	if (new)
		describe_side(&lines, "New: ", new);
	make_boxes(&picture);
	put_picture(&picture, &lines);

	strings_free(&lines);
	table_free(&picture.boxes.table);
	flame_free(picture.flame);
	return 0;
}

int output_svg(FILE *out, const struct profile *profile)
{
	return output_svg_diff(out, profile, NULL);
}
