/* SPDX-License-Identifier: GPL-2.0-only */
/* What lies behind the module's commands: files, sessions and code, modelled to check their use. */
#ifndef KPROF_FUZZ_MACHINE_H
#define KPROF_FUZZ_MACHINE_H

#include "control/registry.h"

/* Those that have files, the top one first. */
extern struct kprof_instance *instances[KPROF_INSTANCES_MAX + 1];
extern unsigned int instance_count;

/* Rises with each call that a user could notice. */
extern unsigned long changes;

#endif
