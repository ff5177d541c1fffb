// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "kernel.h"

long allocations, allocations_until_failure;
__thread unsigned int this_cpu;
void (*interrupt_point)(void);
struct pid_namespace init_pid_ns;

void *kvcalloc(size_t count, size_t size, gfp_t gfp)
{
	void *memory;

	if (allocations_until_failure && !--allocations_until_failure)
		return NULL;
	memory = calloc(count, size);
	assert(memory);
	__sync_add_and_fetch(&allocations, 1);
	return memory;
}

void kfree(const void *memory)
{
	__sync_sub_and_fetch(&allocations, !!memory);
	free((void *)memory);
}

void list_add_tail(struct list_head *item, struct list_head *head)
{
	*item = (struct list_head){ head, head->prev };
	item->prev->next = item;
	item->next->prev = item;
}

void list_del(struct list_head *item)
{
	item->prev->next = item->next;
	item->next->prev = item->prev;
	*item = (struct list_head){};
}

void strscpy(char *to, const char *from, size_t size)
{
	*(char *)mempcpy(to, from, strnlen(from, size - 1)) = '\0';
}

void strreplace(char *text, char old, char new)
{
	while ((text = strchr(text, old)))
		*text++ = new;
}

char *strim(char *text)
{
	for (size_t end = strlen(text); end && isspace(text[end - 1]); end--)
		text[end - 1] = '\0';
	while (isspace(*text))
		text++;
	return text;
}

const void *memchr_inv(const void *bytes, int byte, size_t size)
{
	for (const u8 *at = bytes; size--; at++)
		if (*at != byte)
			return at;
	return NULL;
}

int kstrtou64(const char *text, unsigned int base, u64 *number)
{
	char *end;
	u64 value;

	errno = 0;
	value = strtoull(text, &end, base);
	if (end == text || *end || *text == '-' || isspace(*text))
		return -EINVAL;
	if (!errno)
		*number = value;
	return -errno;
}

int kstrtou32(const char *text, unsigned int base, u32 *number)
{
	u64 value;
	int error = kstrtou64(text, base, &value);

	if (error || value > UINT32_MAX)
		return error ?: -ERANGE;
	*number = value;
	return 0;
}

/* Takes numbers and ranges, but no strides. */
int bitmap_parselist(const char *text, unsigned long *bits, int count)
{
	*bits = 0;
	while (*(text += strspn(text, ", "))) {
		unsigned long first, last;
		char *end;

		if (!isdigit(*text))
			return -EINVAL;
		first = strtoul(text, &end, 10);
		last = *end == '-' && isdigit(end[1]) ? strtoul(end + 1, &end, 10) : first;
		if (first > last || last >= count)
			return first > last ? -EINVAL : -ERANGE;
		*bits |= GENMASK(last, first);
		text = end;
	}
	return 0;
}

bool glob_match(const char *glob, const char *text)
{
	return !fnmatch(glob, text, 0);
}
