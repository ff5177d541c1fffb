// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loads the module, writes to ctl, and unloads it. A line that starts with '@' ends a write, and
 * its next character says something about the one that follows:
 *
 *   0 to 9	it goes to that instance
 *   a to h	its first to eighth allocation fails
 *   x		the file is closed and opened again before it
 *   L		it has no open file, as at load
 */
#include "control/command.h"
#include "fuzz.h"
#include "machine.h"

static const int open_file;

static unsigned int count_lines(const struct kprof_reply *reply)
{
	unsigned int lines = 0;

	for (const char *at = reply->text; *at; at++) {
		assert(*at == '\n' || (*at >= ' ' && *at <= '~' && at[1]));
		lines += *at == '\n';
	}
	return lines;
}

static void check_refusal(const struct kprof_reply *reply)
{
	const char *remedy = strstr(reply->text, "; ");

	assert(remedy && remedy > reply->text && remedy[2] != '\n');
}

static void write_ctl(const char *bytes, size_t size, char manner)
{
	struct kprof_instance *instance =
		instances[isdigit(manner) ? (manner - '0') % instance_count : 0];
	size_t length = min(size, KPROF_WRITE_MAX + 1);
	char *text = memcpy(calloc(length + 1, 1), bytes, length);
	bool fails = is_within(manner, 'a', 'h');
	struct kprof_view view = instance->view;
	unsigned long changes_before = changes;
	long allocations_before = allocations;
	struct kprof_reply reply;
	unsigned int lines;
	int error;

	allocations_until_failure = fails ? 1 + manner - 'a' : 0;
	error = kprof_commands_run(instance, text, length, manner == 'L' ? NULL : &open_file,
				   &reply);
	assert(error <= 0 && (error == -ENOMEM) == (fails && !allocations_until_failure));
	allocations_until_failure = 0;
	free(text);

	lines = count_lines(&reply);
	assert(!instance->lock.held && instance_count == kprof_registry_count() + 1);
	if (error)
		check_refusal(&reply);
	/* Memory can run out after earlier commands have run, and the reply then lists those. */
	if (error == -ENOMEM && lines > 1)
		return;
	assert(!error || lines == 1);
	if (error || !lines) {
		assert(changes == changes_before && allocations == allocations_before);
		assert(!memcmp(&view, &instance->view, sizeof(view)));
	}
}

static void close_ctl(void)
{
	mutex_lock(&instances[0]->lock);
	kprof_registry_remove_owned(&open_file);
	mutex_unlock(&instances[0]->lock);
	for (unsigned int i = 0; i < instance_count; i++)
		assert(!instances[i]->owner);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *at = (const char *)data, *end = at + size, *mark;
	char manner = 0;

	assert(!kprof_registry_init());
	while ((mark = memmem(at, end - at, "\n@", 2)) && mark + 2 < end) {
		write_ctl(at, mark - at, manner);
		manner = mark[2];
		at = mark + 3;
		if (manner == 'x')
			close_ctl();
	}
	write_ctl(at, end - at, manner);
	kprof_registry_exit();
	assert(!instance_count && !allocations);
	return 0;
}
