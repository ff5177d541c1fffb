/* SPDX-License-Identifier: GPL-2.0-only */
/* One directory of files: the top one, or instances/NAME. */
#ifndef KPROF_CONTROL_INSTANCE_H
#define KPROF_CONTROL_INSTANCE_H

#include <linux/mutex.h>

#include "event/session.h"
#include "report/report.h"

#define KPROF_INSTANCE_NAME_MAX 48

struct kprof_instance {
	char name[KPROF_INSTANCE_NAME_MAX + 1]; /* empty for the top one */
	struct work_struct expiry_work;

	/* Under the top instance's lock, which is taken before any other's. */
	struct list_head link;
	const void *owner;
	struct kprof_directory *directory;

	struct mutex lock; /* for the rest */
	bool closed;
	struct kprof_session *session; /* NULL if there are no counts */
	struct kprof_profile *previous;
	struct kprof_view view;
	struct kprof_reply last_reply;
};

struct kprof_instance *kprof_instance_new(const char *name);
void kprof_instance_close(struct kprof_instance *instance);
void kprof_instance_free(struct kprof_instance *instance);
int kprof_instance_lock(struct kprof_instance *instance);
void kprof_instance_unlock(struct kprof_instance *instance);

/* Under the lock. */
int kprof_instance_start(struct kprof_instance *instance, struct kprof_session *session,
			 struct kprof_reply *reply);
int kprof_instance_continue(struct kprof_instance *instance, struct kprof_reply *reply);
void kprof_instance_reset(struct kprof_instance *instance);
int kprof_instance_rotate(struct kprof_instance *instance);

static inline bool kprof_instance_is_running(const struct kprof_instance *instance)
{
	return instance->session && instance->session->running;
}

#endif
