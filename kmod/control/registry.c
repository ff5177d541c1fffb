// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "command.h"
#include "files.h"
#include "parameters.h"
#include "registry.h"

static struct kprof_instance *top;
static LIST_HEAD(instances); /* all but the top one */
static unsigned int instance_count;
static bool loaded;

struct kprof_instance *kprof_registry_find(const char *name)
{
	struct kprof_instance *instance;

	lockdep_assert_held(&top->lock);
	list_for_each_entry(instance, &instances, link)
		if (!strcmp(instance->name, name))
			return instance;
	return NULL;
}

unsigned int kprof_registry_count(void)
{
	return instance_count;
}

static struct kprof_instance *create(const char *name)
{
	struct kprof_instance *instance = kprof_instance_new(name);

	if (instance && kprof_files_create(instance, top)) {
		kprof_instance_free(instance);
		return NULL;
	}
	return instance;
}

/* Waits for those who are inside its files, so the instance's own lock must be free. */
static void destroy(struct kprof_instance *instance)
{
	kprof_instance_close(instance);
	kprof_files_remove(instance);
	kprof_instance_free(instance);
}

int kprof_registry_add(const char *name, const void *owner, struct kprof_reply *reply)
{
	struct kprof_instance *instance;

	lockdep_assert_held(&top->lock);
	instance = create(name);
	if (!instance)
		return kprof_refuse_memory(reply);
	if (loaded)
		kprof_files_publish(instance, top);
	instance->owner = owner;
	list_add_tail(&instance->link, &instances);
	instance_count++;
	return 0;
}

void kprof_registry_remove(struct kprof_instance *instance)
{
	lockdep_assert_held(&top->lock);
	list_del(&instance->link);
	instance_count--;
	destroy(instance);
}

void kprof_registry_remove_owned(const void *owner)
{
	struct kprof_instance *instance, *next;

	list_for_each_entry_safe(instance, next, &instances, link)
		if (instance->owner == owner)
			kprof_registry_remove(instance);
}

static int __init run_at_load(void)
{
	struct kprof_reply *reply = kzalloc(sizeof(*reply), GFP_KERNEL);
	char *text = kprof_parameters_commands();
	int error = reply ? kprof_commands_run(top, text, strlen(text), NULL, reply) : -ENOMEM;

	kfree(reply);
	/* insmod and modprobe read these as faults of the module file, or as "already loaded". */
	return error == -ESRCH || error == -ENOENT || error == -EEXIST ? -EINVAL : error;
}

/* A load that fails frees the module even if a debugfs file is open, so those come last. */
static void __init publish_all(void)
{
	struct kprof_instance *instance;

	mutex_lock(&top->lock);
	loaded = true;
	kprof_files_publish(top, NULL);
	list_for_each_entry(instance, &instances, link)
		kprof_files_publish(instance, top);
	mutex_unlock(&top->lock);
}

int __init kprof_registry_init(void)
{
	int error;

	top = kprof_instance_new("");
	if (!top)
		return -ENOMEM;
	error = kprof_files_create(top, NULL);
	if (error) {
		kprof_instance_free(top);
		return error;
	}
	error = run_at_load();
	if (error)
		kprof_registry_exit();
	else
		publish_all();
	return error;
}

void kprof_registry_exit(void)
{
	kprof_instance_close(top);
	mutex_lock(&top->lock);
	while (!list_empty(&instances))
		kprof_registry_remove(list_first_entry(&instances, struct kprof_instance, link));
	mutex_unlock(&top->lock);
	destroy(top);
}
