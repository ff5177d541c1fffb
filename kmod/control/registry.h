/* SPDX-License-Identifier: GPL-2.0-only */
/* The instances that exist. All but init and exit are called under the top instance's lock. */
#ifndef KPROF_CONTROL_REGISTRY_H
#define KPROF_CONTROL_REGISTRY_H

#include "instance.h"

#define KPROF_INSTANCES_MAX 64

int kprof_registry_init(void);
void kprof_registry_exit(void);

struct kprof_instance *kprof_registry_find(const char *name);
unsigned int kprof_registry_count(void);
int kprof_registry_add(const char *name, const void *owner, struct kprof_reply *reply);
void kprof_registry_remove(struct kprof_instance *instance);
void kprof_registry_remove_owned(const void *owner);

#endif
