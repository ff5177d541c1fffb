// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows modules as they come and go, for as long as any profile exists.
 *
 * Each build of a module is an image, with a range of locations: its text, then its init text.
 * Names are copied from the module when a report needs them, or at the last moment: the notifier
 * call before the text is freed. An image that was hit stays until every profile that may refer to
 * it is gone, and is taken up again if the same build returns.
 *
 * The notifier takes images_lock, so a module that an image points to cannot go while it is held.
 * Text without an image is not lost: it is named when it is hit, like generated code.
 */
#include <linux/init.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "build_id.h"
#include "map.h"
#include "modules.h"
#include "symtab.h"

struct image {
	struct list_head link;
	struct module *mod; /* NULL once it has gone */
	u64 departure;
	u32 loc, text_size, init_size;
	bool in_init;
	struct kprof_text_use text_use, init_use;
	struct kprof_symtab *symtab;
	struct kprof_build_id build_id; /* set with symtab */
	char name[MODULE_NAME_LEN];
};

static DEFINE_MUTEX(notifier_lock); /* outside the notifier chain's lock and images_lock */
static DEFINE_MUTEX(images_lock);
static LIST_HEAD(images); /* in order of location */
static LIST_HEAD(users); /* oldest first; changed under both locks */
static u64 departures;

static u32 image_end(const struct image *image)
{
	return image->loc + image->text_size + image->init_size;
}

static struct image *image_of(const struct module *mod)
{
	struct image *image;

	list_for_each_entry(image, &images, link)
		if (image->mod == mod)
			return image;
	return NULL;
}

static void free_image(struct image *image)
{
	list_del(&image->link);
	kvfree(image->symtab);
	kfree(image);
}

static struct image *earlier_image(const struct module *mod, u32 text_size, u32 init_size)
{
	struct kprof_build_id build_id = {};
	struct image *image;

	list_for_each_entry(image, &images, link) {
		if (image->mod || image->text_size != text_size || image->init_size != init_size ||
		    !image->build_id.hex[0] || strcmp(image->name, mod->name))
			continue;
		if (!build_id.hex[0])
			kprof_build_id_of_module(&build_id, mod);
		if (!strcmp(image->build_id.hex, build_id.hex))
			return image;
	}
	return NULL;
}

static struct image *new_image(const struct module *mod, u32 text_size, u32 init_size)
{
	u32 loc = PAGE_ALIGN(KPROF_LOC_CORE + kprof_kernel_text.size), size = text_size + init_size;
	struct image *image, *next;

	list_for_each_entry(next, &images, link) {
		if (next->loc - loc >= size)
			break;
		loc = PAGE_ALIGN(image_end(next));
	}
	if (KPROF_LOC_GENERATED - loc < size)
		return NULL;
	image = kzalloc(sizeof(*image), GFP_KERNEL);
	if (!image)
		return NULL;
	image->loc = loc;
	image->text_size = text_size;
	image->init_size = init_size;
	image->init_use.transient = true;
	strscpy(image->name, mod->name, sizeof(image->name));
	list_add_tail(&image->link, &next->link);
	return image;
}

static int add_module(struct module *mod, bool in_init)
{
	struct kprof_span text = kprof_module_text(mod), init = {};
	struct image *image;

	if (in_init)
		init = kprof_module_init_text(mod);
	if (image_of(mod) || !(text.size + init.size))
		return 0;
	image = earlier_image(mod, text.size, init.size) ?: new_image(mod, text.size, init.size);
	if (!image)
		return -ENOMEM;
	image->mod = mod;
	image->in_init = in_init;
	return kprof_map_add(text, image->loc, &image->text_use) ?:
		       kprof_map_add(init, image->loc + text.size, &image->init_use);
}

static int copy_names(struct image *image)
{
	struct kprof_symtab *symtab = kprof_symtab_copy(image->mod, image->in_init);

	if (!symtab)
		return -ENOMEM;
	kvfree(image->symtab);
	image->symtab = symtab;
	kprof_build_id_of_module(&image->build_id, image->mod);
	return 0;
}

static bool was_hit(const struct image *image)
{
	return READ_ONCE(image->text_use.hit) || READ_ONCE(image->init_use.hit);
}

static void end_init(struct image *image)
{
	if (!image->in_init)
		return;
	kprof_map_remove(&image->init_use);
	if (READ_ONCE(image->init_use.hit))
		copy_names(image);
	image->in_init = false;
}

static void remove_module(struct image *image)
{
	kprof_map_remove(&image->text_use);
	synchronize_rcu();
	if (!was_hit(image)) {
		free_image(image);
		return;
	}
	if (!image->symtab)
		copy_names(image);
	image->mod = NULL;
	image->departure = ++departures;
}

static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	struct image *image;

	mutex_lock(&images_lock);
	image = image_of(mod);
	if (image && state != MODULE_STATE_COMING)
		end_init(image);
	if (state != MODULE_STATE_GOING && add_module(mod, state == MODULE_STATE_COMING))
		pr_warn("out of memory: functions= may miss %s; start again\n",
			((struct module *)mod)->name);
	if (state == MODULE_STATE_GOING && image)
		remove_module(image);
	mutex_unlock(&images_lock);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = {
	.notifier_call = module_changed,
	.priority = KPROF_MODULES_PRIORITY,
};

/*
 * The next module in the kernel's ring, which is walked from our own. The ring's head is no
 * module: it is the one node in the kernel's image, between the text and a variable in its bss.
 */
static struct module *next_module(const struct module *mod)
{
	struct list_head *node = rcu_dereference_raw(list_next_rcu(&mod->list));
	unsigned long base = kprof_kernel_text.start;

	if ((unsigned long)node - base < (unsigned long)&reset_devices - base)
		node = rcu_dereference_raw(list_next_rcu(node));
	return list_entry(node, struct module, list);
}

/* Any context with preemption off. */
bool kprof_code_in_module(unsigned long address)
{
	struct module *mod = THIS_MODULE;

	do {
		if (mod->state != MODULE_STATE_UNFORMED && within_module(address, mod))
			return true;
		mod = next_module(mod);
	} while (mod != THIS_MODULE);
	return false;
}

/* Only a live module is sure to call the notifier again; the rest are added if they get there. */
static int add_live_modules(void)
{
	struct module *mod = THIS_MODULE;
	int error = 0;

	rcu_read_lock();
	do {
		if (READ_ONCE(mod->state) == MODULE_STATE_LIVE) {
			rcu_read_unlock();
			error = add_module(mod, false);
			cond_resched();
			rcu_read_lock();
		}
		mod = next_module(mod);
	} while (!error && mod != THIS_MODULE);
	rcu_read_unlock();
	return error;
}

static void remove_user(struct kprof_code_user *user)
{
	struct kprof_code_user *oldest;
	struct image *image, *next;

	lockdep_assert_held(&notifier_lock);
	if (list_is_singular(&users))
		unregister_module_notifier(&notifier);
	mutex_lock(&images_lock);
	list_del(&user->link);
	oldest = list_first_entry_or_null(&users, struct kprof_code_user, link);
	if (!oldest)
		kprof_map_clear();
	list_for_each_entry_safe(image, next, &images, link)
		if (!oldest || (!image->mod && image->departure <= oldest->since))
			free_image(image);
	mutex_unlock(&images_lock);
}

int kprof_code_get(struct kprof_code_user *user)
{
	bool first;
	int error;

	mutex_lock(&notifier_lock);
	first = list_empty(&users);
	if (first)
		register_module_notifier(&notifier);
	mutex_lock(&images_lock);
	user->since = departures;
	list_add_tail(&user->link, &users);
	error = first ? add_live_modules() : 0;
	mutex_unlock(&images_lock);
	if (error)
		remove_user(user);
	mutex_unlock(&notifier_lock);
	return error;
}

/* The user no longer looks anything up in the map. */
void kprof_code_put(struct kprof_code_user *user)
{
	mutex_lock(&notifier_lock);
	remove_user(user);
	mutex_unlock(&notifier_lock);
}

size_t kprof_code_bytes(void)
{
	struct image *image;
	size_t bytes = 0;

	mutex_lock(&images_lock);
	list_for_each_entry(image, &images, link)
		bytes += sizeof(*image) + sizeof(struct kprof_mapping) +
			 (image->symtab ? image->symtab->bytes : 0);
	mutex_unlock(&images_lock);
	return bytes;
}

void kprof_code_lock(void)
{
	mutex_lock(&images_lock);
}

void kprof_code_unlock(void)
{
	mutex_unlock(&images_lock);
}

static int describe_in_image(struct image *image, u32 loc, struct kprof_symbol *symbol)
{
	const struct kprof_symtab_entry *entry = NULL;

	if (!image->symtab && image->mod && copy_names(image))
		return -ENOMEM;
	if (image->symtab)
		entry = kprof_symtab_find(image->symtab, loc - image->loc);
	*symbol = (struct kprof_symbol){
		.module = image->name,
		.build_id = image->build_id.hex,
		.name = "[unknown]",
		.owner = image->mod,
		.loc = image->loc,
	};
	if (!entry)
		return 0;
	symbol->name = image->symtab->names + entry->name;
	symbol->loc += entry->offset;
	symbol->size = entry->size;
	symbol->is_init = entry->offset >= image->text_size;
	symbol->start = entry->offset - (symbol->is_init ? image->text_size : 0);
	symbol->ordinal = entry->ordinal;
	return 0;
}

/* Under kprof_code_lock(), which keeps the strings valid. -ENOENT if @loc has no name. */
int kprof_code_describe(u32 loc, struct kprof_symbol *symbol, struct kprof_kallsym *scratch)
{
	struct image *image;

	lockdep_assert_held(&images_lock);
	if (loc - KPROF_LOC_CORE < kprof_kernel_text.size)
		return kprof_kernel_describe(loc, symbol, scratch) ? 0 : -ENOENT;
	list_for_each_entry(image, &images, link)
		if (loc >= image->loc && loc < image_end(image))
			return describe_in_image(image, loc, symbol);
	return -ENOENT;
}

static int visit_image(struct image *image, kprof_function_fn *visit, void *data)
{
	bool borrowed = !image->symtab;
	struct kprof_symbol symbol;
	struct kprof_span text;
	int result = 0;
	u32 i;

	/* An earlier load of this build may have left names without those of the init text. */
	if (borrowed || image->in_init)
		result = copy_names(image);
	for (i = 0; !result && i < image->symtab->count; i++) {
		describe_in_image(image, image->loc + image->symtab->entries[i].offset, &symbol);
		if (symbol.is_init && !image->in_init)
			break;
		text = symbol.is_init ? kprof_module_init_text(image->mod) :
					kprof_module_text(image->mod);
		result = visit(data, &symbol, text.start + symbol.start);
		cond_resched();
	}
	if (borrowed && !was_hit(image)) {
		kvfree(image->symtab);
		image->symtab = NULL;
	}
	return result;
}

/* Visits the functions of @only, or of all loaded modules. For a user of the code map. */
int kprof_modules_visit(const struct module *only, kprof_function_fn *visit, void *data)
{
	struct image *image;
	int result = 0;

	mutex_lock(&images_lock);
	list_for_each_entry(image, &images, link)
		if (!result && image->mod && image->mod != THIS_MODULE &&
		    (!only || image->mod == only))
			result = visit_image(image, visit, data);
	mutex_unlock(&images_lock);
	return result;
}
