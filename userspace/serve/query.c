// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "serve/query.h"

#define PROFILES "/debug/pprof/"
#define METRICS "/metrics"
#define DEFAULT_SECONDS 30 /* as in Go, whose clients allow for that */

/* A store makes a series of each set of labels, so those with many values are on request. */
#define DEFAULT_LABELS (BIT(ORDER_COMM) | BIT(ORDER_CONTEXT))

static const char *const label_names[ORDER_LABELS] = {
	[ORDER_COMM] = "comm",	 [ORDER_CONTEXT] = "context", [ORDER_CGROUP] = "cgroup",
	[ORDER_CPU] = "cpu",	 [ORDER_PID] = "pid",	      [ORDER_TID] = "tid",
	[ORDER_WAKER] = "waker",
};

bool query_init(struct query *query, const char *path, uint32_t hz)
{
	struct order *order = &query->order;

	memset(query, 0, sizeof(*query));
	if (!strcasecmp(path, METRICS)) {
		order->kind = ORDER_METRICS;
		return true;
	}
	if (strncasecmp(path, PROFILES, strlen(PROFILES)))
		return false;
	path += strlen(PROFILES);
	if (!strcasecmp(path, "profile"))
		path = "cpu";
	order->kind = ORDER_PROFILE;
	order->seconds = DEFAULT_SECONDS;
	order->hz = hz;
	order->labels = DEFAULT_LABELS;
	for (; served_events[order->event].name; order->event++)
		if (!strcasecmp(path, served_events[order->event].name))
			return true;
	return false;
}

/* The remedy is to be appended to what this returns. */
static char **refuse(struct query *query, const char *what, const char *text)
{
	char *shown = escape(text, "");

	query->problem = xasprintf("bad %s '%.64s'; ", what, shown);
	free(shown);
	return &query->problem;
}

static uint32_t parse_number(struct query *query, const char *name, char *text, uint32_t most)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (*end || number < 1 || number > (long)most)
		append(refuse(query, name, text), "give a whole number from 1 to %u", most);
	return number;
}

static uint32_t parse_label(struct query *query, const char *word)
{
	if (!strcasecmp(word, "all"))
		return BIT(ORDER_LABELS) - 1;
	if (!*word || !strcasecmp(word, "none"))
		return 0;
	for (int i = 0; i < ORDER_LABELS; i++)
		if (!strcasecmp(word, label_names[i]))
			return BIT(i);
	append(refuse(query, "label", word), "choose from all, none");
	for (int i = 0; i < ORDER_LABELS; i++)
		append(&query->problem, ", %s", label_names[i]);
	return 0;
}

static void set_filter(struct query *query, const char *name, const char *value)
{
	for (int i = 0; i < ORDER_FILTERS; i++) {
		if (strcasecmp(name, order_filters[i]))
			continue;
		if (*value && strlen(value) < ORDER_FILTER_SIZE)
			strcpy(query->order.filters[i], value);
		else
			append(refuse(query, order_filters[i], value), "give 1 to %d characters",
			       ORDER_FILTER_SIZE - 1);
		return;
	}
	append(refuse(query, "parameter", name), "choose from seconds, hz, labels");
	for (int i = 0; i < ORDER_FILTERS; i++)
		append(&query->problem, ", %s", order_filters[i]);
}

void query_add(struct query *query, const char *name, const char *value)
{
	struct order *order = &query->order;
	char *copy, *text;

	if (query->problem || order->kind != ORDER_PROFILE || !*name)
		return;
	copy = xstrdup(value);
	text = trim(copy);
	if (!strcasecmp(name, "seconds")) {
		order->seconds = parse_number(query, "seconds", text, ORDER_SECONDS_MAX);
	} else if (!strcasecmp(name, "hz")) {
		order->hz = parse_number(query, "hz", text, ORDER_HZ_MAX);
	} else if (!strcasecmp(name, "labels")) {
		for (order->labels = 0; text && !query->problem;)
			order->labels |= parse_label(query, strsep(&text, ", "));
	} else {
		set_filter(query, name, text);
	}
	free(copy);
}

bool query_is_for_index(const char *path)
{
	return !strcmp(path, "/") || !strcasecmp(path, PROFILES) ||
	       !strcasecmp(path, "/debug/pprof");
}

char *query_index(void)
{
	char *text = xstrdup("kprof serves these paths:\n" METRICS "\n" PROFILES
			     "profile?seconds=N");

	for (const struct served_event *event = served_events; event->name; event++)
		append(&text, "\n" PROFILES "%s?seconds=N", event->name);
	return text;
}
