// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "output/flame.h"

const struct flame_colour flame_state_colours[WALL_STATES] = {
	[WALL_NONE] = { 220, 10 },
	[WALL_RUNNING] = { 28, 84 },
	[WALL_RUNNABLE] = { 125, 44 },
	[WALL_BLOCKED] = { 208, 80 },
};

/* A stack, on its way to becoming part of a node. */
struct member {
	uint32_t name, side, stack;
};

/* Leads downwards from a stack. Only stacks that a row leads to are linked. */
struct link {
	uint32_t name, first_child, next_sibling;
};

struct builder {
	TABLE(struct member) pending; /* the children of each node on the current path */
	struct link *links[FLAME_SIDES_MAX];
	struct flame *flame;
};

static uint32_t stack_symbol(const struct profile *profile, uint32_t stack)
{
	return profile_frame_symbol(profile, profile->stacks.at[stack].frame);
}

/* @known has a place for each of the profile's strings, and spares spelling a module again. */
static uint32_t add_module(struct flame *flame, const struct profile *profile, uint32_t symbol,
			   uint32_t *known)
{
	uint32_t name = profile->symbols.at[symbol].module_name;

	if (name && !known[name]) {
		struct flame_module module = {
			.text = strings_take(&flame->texts,
					     escape(profile_string(profile, name), "")),
		};

		known[name] = table_intern(&flame->modules.table, &module);
	}
	return known[name];
}

static void weigh_modules(struct flame *flame, const struct profile *profile)
{
	uint64_t *weights = xcalloc(profile->symbols.end, sizeof(*weights));
	uint32_t *modules = xcalloc(profile->strings.end, sizeof(*modules));

	for (uint32_t i = 1; i < profile->rows.end; i++)
		weights[stack_symbol(profile, profile->rows.at[i].stack)] +=
			profile->rows.at[i].weight;
	for (uint32_t symbol = 1; symbol < profile->symbols.end; symbol++) {
		uint32_t module = add_module(flame, profile, symbol, modules);

		if (weights[symbol])
			flame->modules.at[module].share += 1.0 * weights[symbol] / profile->weight;
	}
	free(weights);
	free(modules);
}

static int compare_modules(const void *left, const void *right)
{
	const struct flame_module *a = left, *b = right;

	return COMPARE(b->share, a->share) ?: COMPARE(a->text, b->text);
}

/* Hues go by rank, not by a hash of the name, so that the modules that matter never share one. */
static void colour_modules(struct flame *flame)
{
	static const struct flame_colour kernel = { 28, 84 }, grey = { 220, 10 },
					 palette[] = {
						 { 208, 80 }, { 125, 44 }, { 272, 66 }, { 174, 48 },
						 { 332, 70 }, { 70, 52 },  { 238, 70 }, { 300, 36 },
					 };
	uint32_t used = 0;

	qsort(flame->modules.at + 1, flame->modules.end - 1, sizeof(*flame->modules.at),
	      compare_modules);
	table_drop_index(&flame->modules.table);
	flame->modules.at[0].colour = grey;
	for (uint32_t i = 1; i < flame->modules.end; i++) {
		struct flame_module *module = &flame->modules.at[i];
		bool is_kernel = !strcmp(flame->texts.at[module->text], "vmlinux");

		module->colour = is_kernel ? kernel : palette[used++ % ARRAY_SIZE(palette)];
	}
}

static uint32_t add_name(struct flame *flame, const struct profile *profile, uint32_t symbol,
			 uint32_t module)
{
	struct flame_name name = {
		.module = module,
		.text = strings_take(&flame->texts, profile_function_name(profile, symbol)),
	};

	if (!module)
		name.state = wall_state_of(flame->texts.at[name.text]);
	return table_intern(&flame->names.table, &name);
}

static uint32_t add_heading(struct flame *flame, uint32_t module, uint32_t text)
{
	return table_intern(&flame->names.table,
			    &(struct flame_name){ module, text, true, WALL_NONE });
}

static struct link *link_stacks(struct flame *flame, const struct profile *profile)
{
	uint32_t *name_of_symbol = xcalloc(profile->symbols.end, sizeof(*name_of_symbol));
	uint32_t *modules = xcalloc(profile->strings.end, sizeof(*modules));
	struct link *links = xcalloc(profile->stacks.end, sizeof(*links));
	bool *used = profile_used_stacks(profile);

	for (uint32_t stack = profile->stacks.end - 1; stack; stack--) {
		uint32_t parent = flame->has_stacks ? profile->stacks.at[stack].parent : 0;
		uint32_t symbol = stack_symbol(profile, stack);

		if (!used[stack])
			continue;
		if (!name_of_symbol[symbol])
			name_of_symbol[symbol] =
				add_name(flame, profile, symbol,
					 add_module(flame, profile, symbol, modules));
		links[stack].name = name_of_symbol[symbol];
		links[stack].next_sibling = links[parent].first_child;
		links[parent].first_child = stack;
	}
	free(name_of_symbol);
	free(modules);
	free(used);
	return links;
}

/* A flat profile's stack is a member twice: of its module's heading, then of its function. */
static void queue_children(struct builder *builder, struct member member)
{
	const struct link *links = builder->links[member.side];
	struct flame *flame = builder->flame;

	if (member.stack && flame->names.at[member.name].is_heading) {
		member.name = links[member.stack].name;
		table_append(&builder->pending.table, &member);
		return;
	}
	for (member.stack = links[member.stack].first_child; member.stack;
	     member.stack = links[member.stack].next_sibling) {
		uint32_t module;

		member.name = links[member.stack].name;
		module = flame->names.at[member.name].module;
		if (module && !flame->has_stacks)
			member.name = add_heading(flame, module, flame->modules.at[module].text);
		table_append(&builder->pending.table, &member);
	}
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return COMPARE(a->name, b->name);
}

/* Fills @node with the pending members @first to @end - 1, and adds its descendants. */
static void fill_node(struct builder *builder, uint32_t node, uint32_t first, uint32_t end)
{
	struct flame *flame = builder->flame;
	struct flame_node child = { .depth = flame->nodes.at[node].depth + 1 };
	uint32_t children = builder->pending.end, children_end;

	for (uint32_t i = first; i < end; i++) {
		struct member member = builder->pending.at[i];

		flame->sides[member.side].node_of_stack[member.stack] = node;
		queue_children(builder, member);
	}
	children_end = builder->pending.end;
	if (children_end - children > 1)
		qsort(builder->pending.at + children, children_end - children,
		      sizeof(struct member), compare_members);
	for (first = children; first < children_end; first = end) {
		child.name = builder->pending.at[first].name;
		for (end = first; end < children_end; end++)
			if (builder->pending.at[end].name != child.name)
				break;
		fill_node(builder, table_append(&flame->nodes.table, &child), first, end);
	}
	builder->pending.end = children;
}

static void add_nodes(struct flame *flame)
{
	uint32_t root = add_heading(flame, 0, strings_add(&flame->texts, "all"));
	struct builder builder = { .flame = flame };

	TABLE_INIT(&builder.pending, 0);
	for (uint32_t side = 0; side < flame->side_count; side++) {
		const struct profile *profile = flame->sides[side].profile;

		builder.links[side] = link_stacks(flame, profile);
		flame->sides[side].node_of_stack = xcalloc(profile->stacks.end, sizeof(uint32_t));
		table_append(&builder.pending.table, &(struct member){ root, side, 0 });
	}
	flame->nodes.at[0].name = root;
	fill_node(&builder, 0, 1, builder.pending.end);

	for (uint32_t side = 0; side < flame->side_count; side++)
		free(builder.links[side]);
	table_free(&builder.pending.table);
}

struct flame *flame_new(const struct profile *old, const struct profile *new)
{
	struct flame *flame = xcalloc(1, sizeof(*flame));

	flame->sides[0].profile = old;
	flame->sides[1].profile = new;
	flame->side_count = new ? 2 : 1;
	flame->title = xasprintf("Kernel profile: %s%s", profile_event(old),
				 new ? ", old to new" : "");
	strings_init(&flame->texts);
	TABLE_INIT(&flame->modules, offsetof(struct flame_module, colour));
	TABLE_INIT(&flame->names, sizeof(struct flame_name));
	TABLE_INIT(&flame->nodes, 0);

	/* Beside a flat profile, only the functions in which the weight fell can be compared. */
	flame->has_stacks = true;
	flame->has_states = !strcmp(profile_event(old), WALL_EVENT);
	for (uint32_t side = 0; side < flame->side_count; side++) {
		const struct profile *profile = flame->sides[side].profile;

		if (profile->weight && !profile_number(profile, "stacks"))
			flame->has_stacks = false;
		weigh_modules(flame, profile);
	}
	colour_modules(flame);
	add_nodes(flame);
	return flame;
}

void flame_free(struct flame *flame)
{
	for (uint32_t side = 0; side < flame->side_count; side++)
		free(flame->sides[side].node_of_stack);
	free(flame->title);
	strings_free(&flame->texts);
	table_free(&flame->modules.table);
	table_free(&flame->names.table);
	table_free(&flame->nodes.table);
	free(flame);
}
