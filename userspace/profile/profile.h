/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one model: weights on call stacks, from any number of recordings.
 *
 *   row -> stack -> frame -> function -> module
 *     \-> task                      \-> symbol
 *
 * Records refer to each other by number, and 0 means none; see util/table.h. Names are numbers in
 * @strings. They are raw and untrusted: pass them through escape() before showing them.
 *
 * Only rows say what is in the profile. The other tables may hold records that no row leads to, and
 * rows and stacks may repeat. Timed calls add extremes and steps for each function, and events.
 */
#ifndef KPROF_PROFILE_H
#define KPROF_PROFILE_H

#include <kprof/format.h>

#include "profile/period.h"
#include "util/strings.h"
#include "util/util.h"

#define CHUNK_TYPES (KPROF_CHUNK_INTERVALS + 1)

/* One build of the kernel or of a module. */
struct module {
	uint32_t name, build_id;
};

/* A function as users know it: the same in every build, and on every host. */
struct symbol {
	uint32_t module_name; /* 0 for a marker such as [user] */
	uint32_t name;
	uint32_t ordinal;
	uint32_t inlined, file, line; /* 0 until symbols/ adds what debug information says */
};

/* A function in one build. */
struct function {
	uint32_t module, symbol;
	uint64_t start, size;
};

struct frame {
	uint32_t function, offset;
};

/* A frame and its callers. A parent's number is always lower than its children's. */
struct stack {
	uint32_t parent, frame;
};

/* The most frames in a stack: the callers, and the frame where the weight fell. */
#define PROFILE_DEPTH_MAX (KPROF_STACK_DEPTH_MAX + 1)

struct task {
	uint32_t comm, pid, tid, cgroup;
};

struct row {
	uint32_t stack; /* never 0; its innermost frame is where the weight fell */
	uint32_t task;
	uint32_t cpu; /* its number plus 1 */
	uint16_t context; /* enum kprof_context */
	uint16_t slot; /* when; 0 unless the reader was asked to keep that */
	uint32_t waker; /* a task */
	uint32_t sums; /* this row's own; 0 unless calls were timed */
	uint64_t weight; /* in profile_unit() */
	uint64_t count; /* observations; estimated if the recording has none */
	uint64_t max;
};

/* Of a row's calls, callees included. They stand apart to keep the rows of samples small. */
struct call_sums {
	uint64_t total, sleep, allocated, freed;
	uint64_t open; /* calls that had not returned, and are in no other figure */
};

/* Of all calls of one function or scope. Stack use is 0 if it only ran in interrupts. */
struct extremes {
	uint32_t frame;
	uint32_t stack_min, stack_max;
	uint64_t min;
};

/* Of a histogram: @count calls took from @low to @high ns. */
struct step {
	uint64_t low, high;
	uint32_t frame;
	uint64_t count;
};

#define EVENT_CPU_MAX UINT16_MAX

/* Of a timeline. They are not in time order; see timeline.h. */
struct timeline_event {
	uint64_t ns; /* since 1970 */
	uint64_t value; /* bytes allocated so far, or events lost */
	uint32_t frame, site, task;
	uint16_t cpu;
	uint8_t kind; /* enum kprof_event_kind */
	uint8_t context;
};

/* A picture of one interval of one profile, taken when @elapsed_ns of it had passed. */
struct interval {
	uint64_t number;
	uint32_t profile; /* a string */
	uint32_t is_cut_off;
	uint64_t elapsed_ns;
};

#define INTERVAL_KEY_SIZE offsetof(struct interval, is_cut_off)

struct fact {
	uint32_t key;
	uint32_t text; /* 0 if the fact is a number */
	uint64_t number;
};

struct profile {
	struct strings strings;

	TABLE(struct fact) facts;
	TABLE(struct module) modules;
	TABLE(struct symbol) symbols;
	TABLE(struct function) functions;
	TABLE(struct frame) frames;
	TABLE(struct stack) stacks;
	TABLE(struct task) tasks;
	TABLE(struct row) rows;
	TABLE(struct call_sums) sums;
	TABLE(struct extremes) extremes;
	TABLE(struct step) steps;
	TABLE(struct timeline_event) events;
	TABLE(struct interval) intervals; /* those that the rows hold, if they have names */
	struct slots slots;
	uint64_t weight, count; /* of all rows */
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);

/* All zeroes reads everything, and adds up equal rows whatever their time. */
struct reading {
	struct period period;
	bool keeps_time; /* in the rows' slots, if there would be several */
};

/*
 * load.c: reads and merges the recordings in these files and directories; "-" is standard input.
 * No file needs a size or has to be seekable. On failure they tell the user why and return NULL.
 */
struct profile *profile_load(char *const *paths, size_t count);
struct profile *profile_load_as(char *const *paths, size_t count, const struct reading *reading);
struct profile *profile_load_fd(int fd, const char *name);

/* Sets @weight and @count after a change to the rows. */
void profile_sum_rows(struct profile *profile);

void call_sums_add(struct call_sums *sums, const struct call_sums *more);
void extremes_add(struct extremes *extremes, const struct extremes *more);

/* For each stack, whether a row leads to it. The caller frees the array. */
bool *profile_used_stacks(const struct profile *profile);

static inline const char *profile_string(const struct profile *profile, uint32_t string)
{
	return profile->strings.at[string];
}

static inline uint32_t profile_frame_symbol(const struct profile *profile, uint32_t frame)
{
	return profile->functions.at[profile->frames.at[frame].function].symbol;
}

/* names.c: names that are safe to show. The caller frees them. */
char *profile_symbol_name(const struct profile *profile, uint32_t symbol); /* mod.fn#2 */
char *profile_function_name(const struct profile *profile, uint32_t symbol); /* fn#2 */
char *profile_folded_name(const struct profile *profile, uint32_t symbol); /* fn#2 [mod] */
char *profile_task_name(const struct profile *profile, uint32_t task); /* also for task 0 */
char *profile_waker_name(const struct profile *profile, uint32_t task);

const char *context_name(enum kprof_context context);

/* facts.c. An absent fact is "" or 0. Texts are raw. */
const char *profile_text(const struct profile *profile, const char *key);
uint64_t profile_number(const struct profile *profile, const char *key);
void profile_set_text(struct profile *profile, const char *key, const char *text);
void profile_set_number(struct profile *profile, const char *key, uint64_t number);
void profile_remove_fact(struct profile *profile, const char *key);

/* "samples", "events", "ns", "bytes", ... The reader admits only plain words for these two. */
const char *profile_unit(const struct profile *profile);
const char *profile_event(const struct profile *profile);

/* From the beginning of its first interval to the end of its last; zeroes if that is not known. */
struct period profile_period(const struct profile *profile);

/* Whether the rows are timed calls, and so exact. */
bool profile_is_timed(const struct profile *profile);

/* Whether it was started with an option such as "allocs". */
bool profile_has_flag(const struct profile *profile, const char *name);

/* The time that a weight of 1 stands for, or 0 if the weight is not time. */
double profile_ns_per_weight(const struct profile *profile);

/* The bytes that a flat profile's offsets are rounded down to; 1 where they are exact. */
unsigned int profile_bucket_size(const struct profile *profile);

/*
 * notes.c: adds to @notes what a reader must know to trust the figures: losses with their
 * remedies, throttling, a selection, a cut-off file. Each is one line that is safe to show.
 */
void profile_notes(const struct profile *profile, struct strings *notes);

#endif
