// SPDX-License-Identifier: GPL-2.0-only
#include <curses.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output/output.h"
#include "profile/event.h"
#include "tui/screen.h"

#define ESCAPE_DELAY_MS 100
#define WIDE_COLUMNS 100

static SCREEN *screen;
static int real_stderr;
static int page; /* the rows that fitted last time */

/* The alternate screen would take messages with it. */
static void hold_messages(void)
{
	int held = memfd_create("messages", MFD_CLOEXEC);

	real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	if (held < 0 || real_stderr < 0 || dup2(held, STDERR_FILENO) < 0)
		err(EXIT_FAILURE, "cannot set standard error aside");
	close(held);
}

static void release_messages(void)
{
	char text[4096];
	ssize_t size;

	lseek(STDERR_FILENO, 0, SEEK_SET);
	do {
		size = read(STDERR_FILENO, text, sizeof(text));
	} while (size > 0 && write(real_stderr, text, size) > 0);
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);
}

void screen_close(void)
{
	if (!screen)
		return;
	endwin();
	delscreen(screen);
	screen = NULL;
	release_messages();
}

int screen_open(void)
{
	setlocale(LC_CTYPE, "");
	hold_messages();
	screen = newterm(NULL, stdout, stdin);
	if (!screen) {
		release_messages();
		return fail("this kind of terminal is unknown; set TERM, for one to xterm");
	}
	atexit(screen_close);
	if (!tigetstr("cup")) {
		screen_close();
		return fail(
			"this terminal cannot move its cursor; set TERM, or use 'kprof record'");
	}
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	nodelay(stdscr, TRUE);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	return 0;
}

/* Frees @text. Inserting cuts a line at the edge, where adding would wrap it. */
static void draw_line(int y, attr_t look, char *text)
{
	mvinsstr(y, 0, text);
	mvchgat(y, 0, -1, look, 0, NULL);
	free(text);
}

static char *describe_view(const struct view *view)
{
	static const char *const orders[ORDERS] = { "self", "total", "name" };
	char *text = xstrdup(view->paused ? "kprof top, PAUSED: " : "kprof top: ");
	char *search = escape(view->search, "");

	if (view->callers_of)
		append(&text, "callers of %s", view->callers_of);
	else
		append(&text, "by %s, sorted by %s", group_names[view->by], orders[view->order]);
	if (!view->callers_of && *search)
		append(&text, ", matching '%s'", search);
	if (view->accumulates)
		append(&text, ", adding up");
	free(search);
	return text;
}

static char *describe_keys(const struct view *view)
{
	char *text, *search;

	if (view->callers_of)
		return xstrdup("Esc back  Enter its callers  a add up  p pause  q quit");
	if (!view->searching)
		return xasprintf("%s/ search  s sort  g group  a add up  p pause  q quit",
				 view->by == GROUP_FUNCTION ? "Enter callers  " : "");
	search = escape(view->search, "");
	text = xasprintf("Search: %s_  Enter keeps it, Esc drops it", search);
	free(search);
	return text;
}

/* The same lines as a report's. Returns the next free line. */
static int draw_heading(int y, const struct profile *profile)
{
	char *text, *rest;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		err(EXIT_FAILURE, "cannot draw");
	print_heading(out, profile);
	fclose(out);
	for (rest = trim(text); rest && y < LINES / 2;)
		draw_line(y++, A_NORMAL, xstrdup(strsep(&rest, "\n")));
	free(text);
	return y;
}

static void append_weight(char **text, const struct view *view, const struct tally *tally)
{
	append(text, "%9s %5.1f%%  ",
	       format_amount(tally->weight, profile_unit(view->profile)).text,
	       tally_share(tally, &view->listing->all).value);
}

/* NULL if there is no such column, or no room for it. */
static const char *max_title(const struct view *view)
{
	if (view->listing->is_tree || (view->listing->has_total && COLS < WIDE_COLUMNS))
		return NULL;
	return event_of(view->profile)->max_title;
}

static char *describe_row(const struct view *view, const struct entry *entry)
{
	char *text = xstrdup("");
	int indent = entry->depth < (uint32_t)COLS / 4 ? (int)entry->depth : COLS / 4;

	append_weight(&text, view, &entry->self);
	if (max_title(view))
		append(&text, "%8" PRIu64 " %9s  ", entry->self.count,
		       format_amount(entry->max, profile_unit(view->profile)).text);
	if (view->listing->has_total)
		append_weight(&text, view, &entry->total);
	append(&text, "%*s%s", indent, "", entry->name);
	return text;
}

static void scroll_to_cursor(struct view *view, uint32_t height)
{
	if (view->first_shown + height > view_rows(view))
		view->first_shown = view_rows(view) > height ? view_rows(view) - height : 0;
	if (view->first_shown > view->cursor)
		view->first_shown = view->cursor;
	if (view->first_shown + height <= view->cursor)
		view->first_shown = view->cursor + 1 - height;
}

static void draw_rows(int y, struct view *view)
{
	const struct listing *listing = view->listing;
	char *titles = xasprintf("%9s %6s  ", "self", "share");

	if (max_title(view))
		append(&titles, "%8s %9s  ", "count", max_title(view));
	if (listing->has_total)
		append(&titles, "%9s %6s  ", "total", "share");
	append(&titles, "%s", listing->kind);
	draw_line(y++, A_BOLD, titles);

	page = LINES - 1 > y ? LINES - 1 - y : 1;
	scroll_to_cursor(view, page);
	if (!view_rows(view))
		draw_line(y, A_NORMAL, xstrdup("No such samples in this interval."));
	for (uint32_t row = view->first_shown; row < view_rows(view) && y < LINES - 1; row++)
		draw_line(y++, row == view->cursor ? A_REVERSE : A_NORMAL,
			  describe_row(view, &listing->at[row + 1]));
}

void screen_draw(struct view *view)
{
	erase();
	draw_line(0, A_BOLD, describe_view(view));
	if (view->profile)
		draw_rows(draw_heading(1, view->profile) + 1, view);
	else
		draw_line(1, A_NORMAL, xstrdup("Sampling..."));
	move(LINES - 1, 0);
	clrtoeol();
	draw_line(LINES - 1, A_BOLD, describe_keys(view));
	refresh();
}

bool screen_read_keys(struct view *view)
{
	for (int key; (key = getch()) != ERR;)
		if (!view_key(view, key, page))
			return false;
	return true;
}
