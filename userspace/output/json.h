/* SPDX-License-Identifier: GPL-2.0-only */
/* What the JSON for scripts and the page's data have in common. */
#ifndef KPROF_JSON_H
#define KPROF_JSON_H

#include <json.h>

#include "profile/profile.h"

json_object *json_of_facts(const struct profile *profile);
json_object *json_of_strings(const struct strings *strings);

#endif
