/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats that a profile can be saved in. */
#ifndef KPROF_OUTPUT_H
#define KPROF_OUTPUT_H

#include <stdio.h>

#include "profile/profile.h"

/* Writers return 0, or -1 after a message. They need not check for write errors on @out. */
struct format {
	const char *name;
	const char *suffixes[3];
	int (*write)(FILE *out, const struct profile *profile);
	int (*write_diff)(FILE *out, const struct profile *old, const struct profile *new);
};

/* The format called @name, or if that is NULL the one for @path's suffix. NULL after a message. */
const struct format *format_find(const char *name, const char *path);

/* Writes @path, "-" being standard output. Returns 0, or -1 after a message. */
int output_save(const char *path, const struct format *format, const struct profile *profile);

int output_folded(FILE *out, const struct profile *profile);
int output_pprof(FILE *out, const struct profile *profile);
int output_recording(FILE *out, const struct profile *profile);
int output_trace(FILE *out, const struct profile *profile);

/* These print a listing of @profile, or a comparison. The text and JSON include the notes. */
struct listing;
struct comparison;
void print_text(FILE *out, const struct profile *profile, const struct listing *listing);
void print_json(FILE *out, const struct profile *profile, const struct listing *listing);
void print_csv(FILE *out, const struct profile *profile, const struct listing *listing);
void print_comparison_text(FILE *out, const struct comparison *comparison, size_t limit);
void print_comparison_json(FILE *out, const struct comparison *comparison);

/* The slowest calls of a timeline. */
struct slowest;
void print_slowest_text(FILE *out, const struct profile *profile, const struct slowest *slowest);
void print_slowest_json(FILE *out, const struct profile *profile, const struct slowest *slowest);
void print_slowest_csv(FILE *out, const struct profile *profile, const struct slowest *slowest);

/* timing.c, for print_text(): the rows of an exact listing, under their titles. */
void print_exact_rows(FILE *out, const struct listing *listing);

/* Ends a row with its name, indented by its depth. */
struct entry;
void print_entry_name(FILE *out, const struct entry *entry);

/* The lines that open a text report: the total, where it was recorded, and the notes. */
void print_heading(FILE *out, const struct profile *profile);

/* A weight for people: 5021, 1.204 s, 3.5 MiB. */
struct amount {
	char text[32];
};

struct amount format_amount(double weight, const char *unit);

#endif
