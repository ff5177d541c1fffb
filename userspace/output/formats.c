// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "output/file.h"
#include "output/flame.h"
#include "output/output.h"
#include "profile/listing.h"

static int print_functions(FILE *out, const struct profile *profile, typeof(print_text) *print)
{
	struct listing *listing = list_functions(profile);

	print(out, profile, listing);
	listing_free(listing);
	return 0;
}

static int output_csv(FILE *out, const struct profile *profile)
{
	return print_functions(out, profile, print_csv);
}

static int output_json(FILE *out, const struct profile *profile)
{
	return print_functions(out, profile, print_json);
}

static int output_text(FILE *out, const struct profile *profile)
{
	return print_functions(out, profile, print_text);
}

static const struct format formats[] = {
	{ "html", { ".html", ".htm" }, output_html, output_html_diff },
	{ "svg", { ".svg" }, output_svg, output_svg_diff },
	{ "folded", { ".folded", ".collapsed" }, output_folded, NULL },
	{ "pprof", { ".pb.gz", ".pprof" }, output_pprof, NULL },
	{ "csv", { ".csv" }, output_csv, NULL },
	{ "trace", { ".trace.json" }, output_trace, NULL }, /* must come before .json */
	{ "json", { ".json" }, output_json, NULL },
	{ "text", { ".txt" }, output_text, NULL },
	{ "kprof", { ".kprof" }, output_recording, NULL },
};

static bool format_has_path(const struct format *format, const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(format->suffixes) && format->suffixes[i]; i++)
		if (has_suffix(path, format->suffixes[i]))
			return true;
	return false;
}

const struct format *format_find(const char *name, const char *path)
{
	const struct format *format, *end = formats + ARRAY_SIZE(formats);

	for (format = formats; format < end; format++)
		if (name ? !strcasecmp(name, format->name) : format_has_path(format, path))
			return format;
	if (name)
		warnx("unknown format '%s'; choose from:", name);
	else
		warnx("cannot tell the format of '%s'; use one of these suffixes, or --format:",
		      path);
	for (format = formats; format < end; format++)
		fprintf(stderr, "  %-8s%s\n", format->name, format->suffixes[0]);
	return NULL;
}

int output_save(const char *path, const struct format *format, const struct profile *profile)
{
	FILE *out = output_open(path);

	return out ? output_close(out, path, format->write(out, profile)) : -1;
}
