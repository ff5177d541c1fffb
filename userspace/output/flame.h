/* SPDX-License-Identifier: GPL-2.0-only */
/* Flame graphs: the HTML page and the SVG picture, of one profile or of the change between two. */
#ifndef KPROF_FLAME_H
#define KPROF_FLAME_H

#include <stdio.h>

#include "profile/wall.h"

int output_html(FILE *out, const struct profile *profile);
int output_html_diff(FILE *out, const struct profile *old, const struct profile *new);
int output_svg(FILE *out, const struct profile *profile);
int output_svg_diff(FILE *out, const struct profile *old, const struct profile *new);

#define FLAME_SIDES_MAX 2

/* A frame's text. A heading is no function: it is the root, or a module in a flat profile. */
struct flame_name {
	uint32_t module; /* 0 for a marker and for the root */
	uint32_t text;
	uint32_t is_heading;
	uint32_t state; /* enum wall_state, if it is the root of one */
};

struct flame_colour {
	int hue; /* in degrees */
	int saturation; /* in percent */
};

extern const struct flame_colour flame_state_colours[WALL_STATES];

struct flame_module {
	uint32_t text;
	struct flame_colour colour;
	double share; /* of the weight that fell in it, summed over the sides */
};

struct flame_node {
	uint32_t depth, name;
};

struct flame_side {
	const struct profile *profile;
	uint32_t *node_of_stack;
};

/*
 * What both formats draw: the call trees of all sides, joined by name. Nodes are in preorder, node
 * 0 being the root. Texts are numbers in @texts, and safe to show.
 */
struct flame {
	struct flame_side sides[FLAME_SIDES_MAX];
	uint32_t side_count;
	bool has_stacks, has_states;
	char *title;
	struct strings texts;

	TABLE(struct flame_module) modules; /* heaviest first */
	TABLE(struct flame_name) names;
	TABLE(struct flame_node) nodes;
};

/* @new is NULL unless two profiles are compared. */
struct flame *flame_new(const struct profile *old, const struct profile *new);
void flame_free(struct flame *flame);

#endif
