/* SPDX-License-Identifier: GPL-2.0-only */
/* From locations to named frames. The records' keys are those of the recording's tables. */
#ifndef KPROF_REPORT_NAMES_H
#define KPROF_REPORT_NAMES_H

#include <kprof/format.h>

#include "set.h"
#include "store/generated.h"

struct kprof_string {
	u32 hash, attempt;
	const char *text;
};

/* What reports call one function: the same for all builds of a module. */
struct kprof_name {
	u32 module, function; /* strings */
	u32 ordinal;
	bool is_scope; /* and so any text at all */
	bool is_tagged; /* with its module, by %ps */
};

struct kprof_function {
	u32 fields[KPROF_FUNCTION_FIELDS];
	u32 name;
	u32 loc; /* where it was last found */
	bool is_scaffolding; /* of the profiler or a tracer, and so not shown as a caller */
};

struct kprof_frame {
	u32 function, offset;
};

struct kprof_names {
	struct kprof_set strings, modules, functions, names, frames;
	u32 markers[KPROF_LOC_MARKERS]; /* their frames, once used */

	/* For resolving. */
	struct kprof_generated *source;
	struct kprof_set generated; /* of struct kprof_symbol */
	u32 *generated_order;
	u32 *recent; /* functions, by a hash of each block of their code */
	u32 latest;
	u32 kernel; /* its number among the modules, once used */
	struct kprof_kallsym scratch;
};

int kprof_names_init(struct kprof_names *names, struct kprof_arena *arena);
u32 kprof_names_frame(struct kprof_names *names, u32 loc);
u32 kprof_names_string(struct kprof_names *names, const char *text);

static inline const char *kprof_text_of(const struct kprof_names *names, u32 string)
{
	return string ? ((struct kprof_string *)kprof_set_at(&names->strings, string))->text : "";
}

static inline struct kprof_frame *kprof_frame_at(const struct kprof_names *names, u32 frame)
{
	return kprof_set_at(&names->frames, frame);
}

static inline struct kprof_function *kprof_function_of(const struct kprof_names *names, u32 frame)
{
	return kprof_set_at(&names->functions, kprof_frame_at(names, frame)->function);
}

#endif
