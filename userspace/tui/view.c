// SPDX-License-Identifier: GPL-2.0-only
#include <curses.h>
#include <stdlib.h>
#include <string.h>

#include "profile/event.h"
#include "tui/view.h"

#define CALLERS_THRESHOLD 1
#define ESCAPE '\033'
#define DELETE '\177'

/* The row's place from 0, or -1. Numbers differ from one profile to the next, names do not. */
static int find_row(const struct listing *listing, const char *name)
{
	for (uint32_t i = 1; name && i < listing->end; i++)
		if (!strcmp(listing->at[i].name, name))
			return i - 1;
	return -1;
}

static struct listing *list_callers_by_name(const struct profile *profile, const char *name)
{
	bool *wanted = xcalloc(profile->symbols.end, sizeof(*wanted));
	struct listing *listing;

	for (uint32_t i = 1; i < profile->symbols.end; i++) {
		char *candidate = profile_symbol_name(profile, i);

		wanted[i] = !strcmp(candidate, name);
		free(candidate);
	}
	listing = list_callers(profile, wanted, CALLERS_THRESHOLD);
	free(wanted);
	return listing;
}

static int compare_names(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return strverscmp(a->name, b->name);
}

static struct listing *list_table(const struct view *view)
{
	struct listing *listing = list_groups(view->profile, view->by);
	uint32_t kept = 1;

	for (uint32_t i = 1; i < listing->end; i++)
		if (strcasestr(listing->at[i].name, view->search))
			listing->at[kept++] = listing->at[i];
	listing->end = kept;
	if (view->order == ORDER_NAME)
		qsort(listing->at + 1, listing->end - 1, sizeof(*listing->at), compare_names);
	else if (view->order == ORDER_TOTAL)
		listing_sort(listing, true);
	return listing;
}

static void place_cursor(struct view *view, long row)
{
	if (row >= (long)view_rows(view))
		row = (long)view_rows(view) - 1;
	view->cursor = row > 0 ? row : 0;
}

static void update_rows(struct view *view)
{
	int picked = -1;

	if (!view->profile)
		return;
	listing_free(view->listing);
	if (view->callers_of) {
		view->listing = list_callers_by_name(view->profile, view->callers_of);
	} else {
		view->listing = list_table(view);
		picked = find_row(view->listing, view->picked);
	}
	place_cursor(view, picked < 0 ? (long)view->cursor : picked);
}

void view_show(struct view *view, struct profile *profile)
{
	profile_free(view->profile);
	view->profile = profile;
	update_rows(view);
}

void view_free(struct view *view)
{
	listing_free(view->listing);
	profile_free(view->profile);
	free(view->callers_of);
	free(view->picked);
}

static void set_name(char **field, const char *name)
{
	free(*field);
	*field = name ? xstrdup(name) : NULL;
}

static const char *current_name(const struct view *view)
{
	return view_rows(view) ? view->listing->at[view->cursor + 1].name : NULL;
}

/* In the first row the cursor follows nothing, so that the heaviest rows stay in sight. */
static void move_cursor(struct view *view, long rows)
{
	place_cursor(view, view->cursor + rows);
	if (!view->callers_of)
		set_name(&view->picked, view->cursor ? current_name(view) : NULL);
}

/* Shows the callers of @function, or with NULL the table. */
static void turn_to(struct view *view, const char *function)
{
	set_name(&view->callers_of, function);
	view->cursor = 0;
	update_rows(view);
}

static void restart_table(struct view *view)
{
	set_name(&view->picked, NULL);
	turn_to(view, NULL);
}

static void edit_search(struct view *view, int key)
{
	size_t length = strlen(view->search);

	if (key == '\n' || key == ESCAPE)
		view->searching = false;
	if (key == ESCAPE) {
		length = 0;
	} else if (key == KEY_BACKSPACE) {
		while (length && (view->search[--length] & 0xc0) == 0x80)
			;
	} else if (key >= ' ' && key < KEY_MIN && length + 1 < sizeof(view->search)) {
		view->search[length++] = key;
	}
	view->search[length] = '\0';
	restart_table(view);
}

/* Terminals disagree about some keys. */
static int usual_key(int key)
{
	if (key == '\r' || key == KEY_ENTER)
		return '\n';
	return key == '\b' || key == DELETE ? KEY_BACKSPACE : key;
}

static bool is_motion(struct view *view, int key, int page)
{
	const struct {
		int key, letter;
		long rows;
	} motions[] = {
		{ KEY_UP, 'k', -1 },
		{ KEY_DOWN, 'j', 1 },
		{ KEY_PPAGE, 'b', -page },
		{ KEY_NPAGE, 'f', page },
		{ KEY_HOME, '<', -(long)view_rows(view) },
		{ KEY_END, '>', view_rows(view) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(motions); i++) {
		if (key == motions[i].key || (key == motions[i].letter && !view->searching)) {
			move_cursor(view, motions[i].rows);
			return true;
		}
	}
	return false;
}

/* Lines take debug information, and samples have neither kind nor waker. */
static bool can_group(const struct view *view)
{
	if (view->by == GROUP_KIND || view->by == GROUP_WAKER)
		return view->profile && event_of(view->profile)->is_uneven;
	return view->by != GROUP_LINE;
}

bool view_key(struct view *view, int key, int page)
{
	key = usual_key(key);
	if (key == KEY_RESIZE || is_motion(view, key, page))
		return true;
	if (view->searching) {
		edit_search(view, key);
		return true;
	}
	switch (key) {
	case '\n':
	case KEY_RIGHT:
		if (view->by == GROUP_FUNCTION && view_rows(view))
			turn_to(view, current_name(view));
		break;
	case ESCAPE:
	case KEY_LEFT:
	case KEY_BACKSPACE:
		if (!view->callers_of)
			*view->search = '\0';
		turn_to(view, NULL);
		break;
	case '/':
		view->searching = true;
		*view->search = '\0';
		restart_table(view);
		break;
	case 's':
		view->order = (view->order + 1) % ORDERS;
		restart_table(view);
		break;
	case 'g':
		do {
			view->by = (view->by + 1) % GROUP_KINDS;
		} while (!can_group(view));
		restart_table(view);
		break;
	case 'a':
		view->accumulates = !view->accumulates;
		break;
	case 'p':
	case ' ':
		view->paused = !view->paused;
		break;
	}
	return key != 'q' && key != 'Q';
}
