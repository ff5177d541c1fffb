/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_CONTROL_FILES_H
#define KPROF_CONTROL_FILES_H

#include "instance.h"

int kprof_files_create(struct kprof_instance *instance, struct kprof_instance *top);
void kprof_files_publish(struct kprof_instance *instance, struct kprof_instance *top);
void kprof_files_remove(struct kprof_instance *instance);

#endif
