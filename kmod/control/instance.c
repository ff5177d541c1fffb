// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "instance.h"

static void stop_if_expired(struct kprof_instance *instance)
{
	if (instance->session && READ_ONCE(instance->session->expired))
		kprof_session_stop(instance->session);
}

static void expire(struct work_struct *work)
{
	struct kprof_instance *instance = container_of(work, struct kprof_instance, expiry_work);

	mutex_lock(&instance->lock);
	stop_if_expired(instance);
	mutex_unlock(&instance->lock);
}

struct kprof_instance *kprof_instance_new(const char *name)
{
	struct kprof_instance *instance = kzalloc(sizeof(*instance), GFP_KERNEL);

	if (!instance)
		return NULL;
	strscpy(instance->name, name, sizeof(instance->name));
	/* Two calls make two classes for lockdep: other instances are deleted under the top's lock. */
	if (name[0]) {
		mutex_init(&instance->lock);
		INIT_WORK(&instance->expiry_work, expire);
	} else {
		mutex_init(&instance->lock);
		INIT_WORK(&instance->expiry_work, expire);
	}
	return instance;
}

/* Ends the profile for good, which also lets a reader of its timeline return. */
void kprof_instance_close(struct kprof_instance *instance)
{
	mutex_lock(&instance->lock);
	instance->closed = true;
	kprof_instance_reset(instance);
	mutex_unlock(&instance->lock);
}

/* It is closed, or has never had files. */
void kprof_instance_free(struct kprof_instance *instance)
{
	cancel_work_sync(&instance->expiry_work);
	kfree(instance);
}

/* Whoever comes after the duration finds the profile stopped, even if the work has not run. */
int kprof_instance_lock(struct kprof_instance *instance)
{
	if (mutex_lock_killable(&instance->lock))
		return -EINTR;
	if (instance->closed) {
		mutex_unlock(&instance->lock);
		return -EIO;
	}
	stop_if_expired(instance);
	return 0;
}

void kprof_instance_unlock(struct kprof_instance *instance)
{
	mutex_unlock(&instance->lock);
}

/* Takes @session over on success. The old one goes on until the new one is known to run. */
int kprof_instance_start(struct kprof_instance *instance, struct kprof_session *session,
			 struct kprof_reply *reply)
{
	int error = kprof_session_start(session, &instance->expiry_work, reply);

	if (error)
		return error;
	kprof_instance_reset(instance);
	instance->session = session;
	return 0;
}

int kprof_instance_continue(struct kprof_instance *instance, struct kprof_reply *reply)
{
	return kprof_session_start(instance->session, &instance->expiry_work, reply);
}

void kprof_instance_reset(struct kprof_instance *instance)
{
	kprof_session_free(instance->session);
	kprof_profile_put(instance->previous);
	instance->session = NULL;
	instance->previous = NULL;
}

int kprof_instance_rotate(struct kprof_instance *instance)
{
	struct kprof_profile *closed = kprof_session_rotate(instance->session);

	if (!closed)
		return -ENOMEM;
	kprof_profile_put(instance->previous);
	instance->previous = closed;
	return 0;
}
