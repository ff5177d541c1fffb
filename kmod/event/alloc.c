// SPDX-License-Identifier: GPL-2.0-only
/*
 * event=alloc and event=inuse. The bytes that a CPU allocates are cut into stretches of one period,
 * each with one sample at a random byte, so every byte is equally likely. An allocation of a period
 * or more is simply taken. inuse remembers what it has charged, and takes it back at the free.
 */
#include <linux/random.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <trace/events/kmem.h>

#include "capture.h"
#include "store/live.h"
#include "tracepoint.h"

#define DEFAULT_PERIOD SZ_64K
#define BULK_IS_UNSEEN "bulk allocations, which are most of vmalloc(), pass no tracepoint"

struct alloc_cpu {
	long until_sample; /* bytes */
	u32 after_sample; /* the rest of its stretch */
	u32 random;
};

struct object {
	unsigned long key;
	struct kprof_profile *profile; /* NULL once someone has begun to remove it */
	struct kprof_charge charge;
};

struct alloc {
	struct kprof_live objects; /* inuse */
	size_t memory;
};

static struct kprof_live *objects_of(struct kprof_session *session)
{
	return &((struct alloc *)session->source_state)->objects;
}

static struct alloc_cpu __percpu *cpu_of(struct kprof_session *session)
{
	return session->source_cpu;
}

/* Returns how many samples fall in the bytes that have just been counted off. */
static u32 draw_samples(struct alloc_cpu *cpu, u32 period)
{
	u32 samples = 0, offset;

	for (; cpu->until_sample < 0; samples++) {
		cpu->random = cpu->random * 1664525 + 1013904223; /* a full-period LCG */
		offset = reciprocal_scale(cpu->random, period);
		cpu->until_sample += cpu->after_sample + offset;
		cpu->after_sample = period - offset;
	}
	return samples;
}

static noinline void forget(struct kprof_session *session, struct object *object)
{
	struct kprof_profile *profile;

	preempt_disable_notrace();
	profile = xchg(&object->profile, NULL);
	if (profile) {
		if (!READ_ONCE(session->expired))
			kprof_uncharge(profile, &object->charge);
		kprof_live_remove(objects_of(session), object);
	}
	preempt_enable_notrace();
}

static __always_inline void freed(struct kprof_session *session, const void *key)
{
	struct object *object = kprof_live_find(objects_of(session), (unsigned long)key);

	if (unlikely(object))
		forget(session, object);
}

static void charge_object(struct kprof_session *session, const struct kprof_capture *capture,
			  const void *key, u64 weight, size_t bytes)
{
	u32 count = max_t(u64, div_u64(weight + bytes / 2, bytes), 1);
	struct object *object;

	if (!objects_of(session)->slots) {
		kprof_charge(capture, weight, count, bytes);
		return;
	}
	object = kprof_live_claim(objects_of(session), (unsigned long)key);
	if (!object) {
		kprof_count(session, KPROF_STAT_MISSED);
		return;
	}
	object->charge = kprof_charge(capture, weight, count, bytes);
	/* Pairs with the exchange by whoever removes it. */
	smp_store_release(&object->profile, capture->profile);
	kprof_live_publish(objects_of(session), object);
}

/* @call_site is 0 for pages. */
static noinline void sample(struct kprof_session *session, const void *key, size_t bytes,
			    unsigned long call_site)
{
	const struct kprof_origin origin = {
		.task = current,
		.context = kprof_interrupted_context(0),
		.kind = call_site ? KPROF_LOC_SLAB : KPROF_LOC_PAGES,
		.trim = call_site ? KPROF_TRIM_TO_CALL_SITE : KPROF_TRIM_PAGE_ALLOCATOR,
		.call_site = call_site,
	};
	struct kprof_capture capture;
	unsigned long flags;
	u64 weight = bytes;

	if (bytes < session->period) {
		local_irq_save(flags);
		weight = session->period *
			 draw_samples(this_cpu_ptr(cpu_of(session)), session->period);
		local_irq_restore(flags);
	}
	if (weight && kprof_capture(session, &origin, &capture))
		charge_object(session, &capture, key, weight, bytes);
}

static noinline void admitted(struct kprof_session *session, const void *key, size_t bytes,
			      unsigned long call_site)
{
	preempt_disable_notrace();
	if (!ZERO_OR_NULL_PTR(key) && kprof_hook_admits(session, current) &&
	    (bytes >= session->period ||
	     unlikely(this_cpu_sub_return(cpu_of(session)->until_sample, bytes) < 0)))
		sample(session, key, bytes, call_site);
	preempt_enable_notrace();
}

/* Bulk frees have no tracepoint. An address that is handed out again has been freed. */
static noinline void reused(struct kprof_session *session, const void *key, size_t bytes,
			    unsigned long call_site)
{
	freed(session, key);
	admitted(session, key, bytes, call_site);
}

/* Whatever is not turned away here ends in a tail call, so that this saves no registers. */
static __always_inline void allocated(struct kprof_session *session, const void *key, size_t bytes,
				      unsigned long call_site)
{
	if (objects_of(session)->slots && key &&
	    kprof_live_may_have(objects_of(session), (unsigned long)key)) {
		reused(session, key, bytes, call_site);
	} else if (kprof_filter_rejects_quickly(&session->filter, current)) {
		preempt_disable_notrace();
		kprof_count(session, KPROF_STAT_FILTERED);
		preempt_enable_notrace();
	} else {
		admitted(session, key, bytes, call_site);
	}
}

static void on_kmalloc(void *data, unsigned long call_site, const void *object, size_t asked,
		       size_t bytes, gfp_t flags, int node)
{
	allocated(data, object, bytes, call_site);
}

static void on_cache_alloc(void *data, unsigned long call_site, const void *object,
			   struct kmem_cache *cache, gfp_t flags, int node)
{
	allocated(data, object, kmem_cache_size(cache), call_site);
}

static void on_page_alloc(void *data, struct page *page, unsigned int order, gfp_t flags, int type)
{
	allocated(data, page, PAGE_SIZE << order, 0);
}

static void on_kfree(void *data, unsigned long call_site, const void *object)
{
	if (object)
		freed(data, object);
}

static void on_cache_free(void *data, unsigned long call_site, const void *object,
			  const struct kmem_cache *cache)
{
	on_kfree(data, call_site, object);
}

static void on_page_free(void *data, struct page *page, unsigned int order)
{
	freed(data, page);
}

static const struct kprof_hook inuse_hooks[] = {
	KPROF_HOOK(kfree, on_kfree),
	KPROF_HOOK(kmem_cache_free, on_cache_free),
	KPROF_HOOK(mm_page_free, on_page_free),
	KPROF_HOOK(kmalloc, on_kmalloc),
	KPROF_HOOK(kmem_cache_alloc, on_cache_alloc),
	KPROF_HOOK(mm_page_alloc, on_page_alloc),
	{},
};

static const struct kprof_hook *const alloc_hooks = inuse_hooks + 3;

static int alloc_check(struct kprof_session *session, const struct kprof_options *options,
		       struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	int cpu;

	if (options->period > SZ_1G)
		return kprof_refuse(reply, -ERANGE, "period= is too large; give at most 1G");
	session->period = options->period ?: DEFAULT_PERIOD;
	for_each_possible_cpu(cpu) {
		struct alloc_cpu *state = per_cpu_ptr(cpu_of(session), cpu);

		*state = (struct alloc_cpu){ -1, 1, get_random_u32() };
		draw_samples(state, session->period);
	}
	return 0;
}

static int alloc_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	return kprof_hooks_attach(alloc_hooks, session, reply);
}

static void alloc_detach(struct kprof_session *session)
{
	kprof_hooks_detach(alloc_hooks, session);
}

const struct kprof_source kprof_alloc_source = {
	.unit = "bytes",
	.bias = BULK_IS_UNSEEN,
	.takes = KPROF_TAKES_PERIOD | KPROF_TAKES_WALKS,
	.hooked = true,
	.size = sizeof(struct alloc),
	.cpu_size = sizeof(struct alloc_cpu),
	.check = alloc_check,
	.attach = alloc_attach,
	.detach = alloc_detach,
};

static int inuse_check(struct kprof_session *session, const struct kprof_options *options,
		       struct kprof_profile_spec *spec, struct kprof_reply *reply)
{
	struct alloc *alloc = session->source_state;

	alloc->memory = spec->memory / 5 * 2;
	kprof_spec_set_aside(spec, alloc->memory,
			     kprof_live_bytes(alloc->memory, sizeof(struct object)));
	return alloc_check(session, options, spec, reply);
}

static int inuse_attach(struct kprof_session *session, struct kprof_reply *reply)
{
	struct alloc *alloc = session->source_state;
	int error;

	if (kprof_live_init(&alloc->objects, alloc->memory, sizeof(struct object)))
		error = kprof_refuse_memory(reply);
	else
		error = kprof_hooks_attach(inuse_hooks, session, reply);
	if (error)
		kprof_live_destroy(&alloc->objects);
	return error;
}

/* What is in use now stays counted: its free will not be seen. */
static void inuse_detach(struct kprof_session *session)
{
	kprof_hooks_detach(inuse_hooks, session);
	kprof_live_destroy(objects_of(session));
}

static void inuse_rotated(struct kprof_session *session, struct kprof_profile *closed)
{
	struct object *object;
	size_t slot;

	kprof_live_for_each(objects_of(session), object, slot)
		if (cmpxchg(&object->profile, closed, NULL) == closed)
			kprof_live_remove(objects_of(session), object);
	/* For the frees that got there first. */
	synchronize_rcu();
}

const struct kprof_source kprof_inuse_source = {
	.unit = "bytes",
	.bias = BULK_IS_UNSEEN
	"; what is freed in bulk, as by kfree_rcu(), counts until it is reused",
	.takes = KPROF_TAKES_PERIOD | KPROF_TAKES_WALKS,
	.hooked = true,
	.size = sizeof(struct alloc),
	.cpu_size = sizeof(struct alloc_cpu),
	.check = inuse_check,
	.attach = inuse_attach,
	.detach = inuse_detach,
	.rotated = inuse_rotated,
};
