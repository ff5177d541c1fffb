// SPDX-License-Identifier: GPL-2.0-only
#include "control/files.h"
#include "control/options.h"
#include "control/parameters.h"
#include "control/words.h"
#include "event/calls/selection.h"
#include "machine.h"

#define SOURCE(name, groups, is_hooked) \
	const struct kprof_source kprof_##name##_source = { .takes = groups, .hooked = is_hooked }

SOURCE(timer, KPROF_TAKES_HZ | KPROF_TAKES_WALKS, false);
SOURCE(tick, KPROF_TAKES_HZ | KPROF_TAKES_WALKS, false);
SOURCE(perf, KPROF_TAKES_HZ | KPROF_TAKES_PERIOD | KPROF_TAKES_WALKS, false);
SOURCE(offcpu, KPROF_TAKES_MIN | KPROF_TAKES_WALKS, true);
SOURCE(runq, KPROF_TAKES_MIN | KPROF_TAKES_WALKS, true);
SOURCE(lock, KPROF_TAKES_MIN | KPROF_TAKES_WALKS, true);
SOURCE(irqoff, KPROF_TAKES_HZ | KPROF_TAKES_WALKS, true);
SOURCE(alloc, KPROF_TAKES_PERIOD | KPROF_TAKES_WALKS, true);
SOURCE(inuse, KPROF_TAKES_PERIOD | KPROF_TAKES_WALKS, true);
SOURCE(calls, KPROF_TAKES_CALLS | KPROF_TAKES_MIN, false);

struct kprof_instance *instances[KPROF_INSTANCES_MAX + 1];
unsigned int instance_count;
unsigned long changes;

char *kprof_parameters_commands(void)
{
	static char none[1];

	return none;
}

int kprof_files_create(struct kprof_instance *instance, struct kprof_instance *top)
{
	assert(instance_count < ARRAY_SIZE(instances));
	assert(!top == !instance->name[0]);
	assert(instance->name[0] != '.' && !strchr(instance->name, '/'));
	for (unsigned int i = 0; i < instance_count; i++)
		assert(strcmp(instances[i]->name, instance->name));
	instances[instance_count++] = instance;
	changes++;
	return 0;
}

void kprof_files_publish(struct kprof_instance *instance, struct kprof_instance *top)
{
}

void kprof_files_remove(struct kprof_instance *instance)
{
	unsigned int i = 0;

	assert(instance->closed && !instance->lock.held);
	while (instances[i] != instance)
		i++;
	instances[i] = instances[--instance_count];
	changes++;
}

static int visit_all(const struct kprof_symbol *symbols, kprof_function_fn *visit, void *data)
{
	int result = 0;

	for (unsigned long i = 0; symbols[i].name && !result; i++)
		result = visit(data, &symbols[i], i);
	return result;
}

int kprof_kernel_visit(kprof_function_fn *visit, void *data)
{
	static char longest[KSYM_NAME_LEN];
	static const struct kprof_symbol symbols[] = {
		{ "vmlinux", .name = "vfs_read" },
		{ "vmlinux", .name = "untraced" },
		{ "vmlinux", .name = "show", .ordinal = 1 },
		{ "vmlinux", .name = "vfs_read.cold" },
		{ "vmlinux", .name = "__do_sys_sync" },
		{ "vmlinux", .name = longest },
		{},
	};

	memset(longest, 'a', sizeof(longest) - 1);
	return visit_all(symbols, visit, data);
}

int kprof_modules_visit(const struct module *only, kprof_function_fn *visit, void *data)
{
	static const struct kprof_symbol symbols[] = { { "my_drv", .name = "poll.isra.0" }, {} };

	return visit_all(symbols, visit, data);
}

/* The limits that the help file states, on which the rest of the module relies. */
static void check_limits(const struct kprof_options *options)
{
	assert(options->event.source && options->event.name[0]);
	assert(options->hz >= 1 && options->hz <= 50000);
	assert(options->depth >= 1 && options->depth <= 1000);
	assert(options->divisor && 16 % options->divisor == 0);
	assert(options->unwind <= KPROF_UNWIND_CHECK && options->maxactive <= 4096);
	assert(!options->memory || (options->memory >= SZ_128K && options->memory <= SZ_2G));
	assert(options->duration <= S64_MAX / 2 && options->period <= 1ULL << 40);
	assert(options->pids.count <= KPROF_IDS_MAX && options->tids.count <= KPROF_IDS_MAX);
	for (unsigned int i = 0; i < options->pids.count; i++)
		assert(options->pids.ids[i] && options->pids.ids[i] <= PID_MAX_LIMIT);
}

static bool is_same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

/* What the status file shows must start the same profile again. */
static void check_text_parses_back(const struct kprof_options *options)
{
	char *copy = strdup(options->text), *text = copy, *words;
	size_t numbers = offsetof(struct kprof_options, hz);
	long failure = allocations_until_failure;
	struct kprof_reply reply = {};
	struct kprof_options *again;

	allocations_until_failure = 0;
	assert(kprof_next_command(&text, &words, &reply) == 1 && !*text);
	again = kprof_options_parse(words, &reply);
	assert(!IS_ERR(again));
	assert(is_same_text(again->text, options->text));
	assert(is_same_text(again->event.name, options->event.name));
	assert(is_same_text(again->comm, options->comm));
	assert(is_same_text(again->cgroup, options->cgroup));
	assert(is_same_text(again->functions, options->functions));
	assert(!memcmp((char *)again + numbers, (char *)options + numbers,
		       sizeof(*options) - numbers));
	kfree(again);
	free(copy);
	allocations_until_failure = failure;
}

static int select_functions(const char *patterns, struct kprof_reply *reply)
{
	struct kprof_selection selection = {};
	struct kprof_hook_facts facts = {};
	int error = kprof_selection_init(&selection, patterns, &facts, reply);

	assert(error || selection.count || selection.waits);
	kprof_selection_destroy(&selection);
	return error;
}

struct kprof_session *kprof_session_new(const struct kprof_options *options,
					struct kprof_reply *reply)
{
	int error = options->functions ? select_functions(options->functions, reply) : 0;

	check_limits(options);
	check_text_parses_back(options);
	if (error)
		return ERR_PTR(error);
	return kzalloc(sizeof(struct kprof_session), GFP_KERNEL) ?:
		       ERR_PTR(kprof_refuse_memory(reply));
}

void kprof_session_free(struct kprof_session *session)
{
	/* Only one that has been started has counts to lose. */
	changes += session && session->on_expiry;
	kfree(session);
}

int kprof_session_start(struct kprof_session *session, struct work_struct *on_expiry,
			struct kprof_reply *reply)
{
	assert(!session->running);
	session->running = true;
	session->on_expiry = on_expiry;
	changes++;
	return 0;
}

void kprof_session_stop(struct kprof_session *session)
{
	session->running = false;
	changes++;
}

struct kprof_profile *kprof_session_rotate(struct kprof_session *session)
{
	struct kprof_profile *closed = kzalloc(1, GFP_KERNEL);

	assert(session->on_expiry);
	changes += !!closed;
	return closed;
}

void kprof_profile_put(struct kprof_profile *profile)
{
	changes += !!profile;
	kfree(profile);
}
