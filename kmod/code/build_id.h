/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_CODE_BUILD_ID_H
#define KPROF_CODE_BUILD_ID_H

struct module;

struct kprof_build_id {
	char hex[2 * 20 + 1]; /* empty if there is none */
};

int kprof_build_id_of_kernel(struct kprof_build_id *id);
void kprof_build_id_of_module(struct kprof_build_id *id, const struct module *mod);

#endif
