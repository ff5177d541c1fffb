// SPDX-License-Identifier: GPL-2.0-only
/* Properties of random profiles. */
#include <endian.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "unit.h"

#include "output/output.h"
#include "profile/listing.h"

#define ROUNDS 200

/* Few functions, so that recursion and repeated stacks are common. */
static struct profile *random_profile(unsigned int seed)
{
	struct profile *profile = profile_new();

	srandom(seed);
	profile_set_text(profile, "event", "cpu");
	for (int rows = 1 + random() % 60; rows; rows--) {
		struct task task = { strings_add(&profile->strings, random() % 2 ? "a" : "b"), 1, 2,
				     0 };
		struct row row = { .task = table_intern(&profile->tasks.table, &task) };

		for (int depth = 1 + random() % 8; depth; depth--) {
			struct stack stack = { row.stack,
					       add_frame(profile, random() % 6, random() % 2) };

			row.stack = table_append(&profile->stacks.table, &stack);
		}
		row.context = KPROF_CONTEXT_TASK;
		row.count = 1 + random() % 9;
		row.weight = row.count << random() % 40;
		table_append(&profile->rows.table, &row);
	}
	profile_sum_rows(profile);
	return profile;
}

static uint64_t recount(const struct profile *profile, uint32_t symbol, unsigned int depth)
{
	uint64_t weight = 0;

	for (uint32_t i = 1; i < profile->rows.end; i++) {
		uint32_t stack = profile->rows.at[i].stack;
		bool found = false;

		for (unsigned int left = depth; stack && left; left--) {
			found |= profile_frame_symbol(profile, profile->stacks.at[stack].frame) ==
				 symbol;
			stack = profile->stacks.at[stack].parent;
		}
		weight += found ? profile->rows.at[i].weight : 0;
	}
	return weight;
}

static void check_function(const struct profile *profile, const struct entry *entry)
{
	assert_int_equal(entry->self.weight, recount(profile, entry->symbol, 1));
	assert_int_equal(entry->total.weight, recount(profile, entry->symbol, PROFILE_DEPTH_MAX));
}

TEST(tables_and_callers_agree_with_a_recount)
{
	for (int seed = 1; seed <= ROUNDS; seed++) {
		struct profile *profile = random_profile(seed);
		struct listing *table = list_groups(profile, GROUP_FUNCTION);

		assert_int_equal(table->end, profile->symbols.end);
		for (uint32_t i = 1; i < table->end; i++) {
			bool wanted[8] = {};
			struct listing *callers;

			check_function(profile, &table->at[i]);
			wanted[table->at[i].symbol] = true;
			callers = list_callers(profile, wanted, 0);
			check_function(profile, &callers->at[1]);
			listing_free(callers);
		}
		listing_free(table);
		profile_free(profile);
	}
}

TEST(each_tree_node_is_its_self_and_its_children)
{
	for (int seed = 1; seed <= ROUNDS; seed++) {
		struct profile *profile = random_profile(seed);
		struct listing *tree = list_tree(profile, 0);
		uint64_t at_depth[10] = {};

		for (const struct entry *entry = tree->at + tree->end - 1; entry > tree->at;
		     entry--) {
			assert_int_equal(entry->total.weight,
					 entry->self.weight + at_depth[entry->depth + 1]);
			at_depth[entry->depth + 1] = 0;
			at_depth[entry->depth] += entry->total.weight;
		}
		assert_int_equal(at_depth[0], profile->weight);
		listing_free(tree);
		profile_free(profile);
	}
}

static char *written(const struct profile *profile, typeof(output_folded) *write, size_t *size)
{
	char *bytes;
	FILE *out = open_memstream(&bytes, size);

	assert_int_equal(write(out, profile), 0);
	fclose(out);
	return bytes;
}

static struct profile *load(const char *bytes, size_t size, int copies)
{
	int fd = memfd_create("recording", 0);
	struct profile *profile;

	while (copies--)
		assert_int_equal(write(fd, bytes, size), size);
	lseek(fd, 0, SEEK_SET);
	profile = profile_load_fd(fd, "recording");
	close(fd);
	return profile;
}

TEST(copies_of_a_recording_read_back_as_its_multiple)
{
	for (int seed = 1; seed <= ROUNDS; seed++) {
		struct profile *profile = random_profile(seed), *loaded;
		char *recording, *expected, *actual;
		int copies = 1 + seed % 3;
		size_t size;

		recording = written(profile, output_recording, &size);
		loaded = load(recording, size, copies);
		assert_int_equal(loaded->count, copies * profile->count);
		for (uint32_t i = 1; i < profile->rows.end; i++)
			profile->rows.at[i].weight *= copies;
		expected = written(profile, output_folded, &size);
		actual = written(loaded, output_folded, &size);
		assert_string_equal(actual, expected);
		free(recording);
		free(expected);
		free(actual);
		profile_free(loaded);
		profile_free(profile);
	}
}

/* Changes a few bytes, and mends the checksums so that the parser gets to see them. */
static void damage(char *bytes, size_t size)
{
	struct kprof_chunk_header header;

	for (size_t at = sizeof(struct kprof_file_header); at < size;) {
		char *payload = bytes + at + sizeof(header);
		uint32_t length, crc;

		memcpy(&header, bytes + at, sizeof(header));
		length = le32toh(header.size);
		if (length && random() % 4 == 0)
			payload[random() % length] = random() % 2 ? random() : random() % 8;
		crc = crc32(0, (void *)&header, offsetof(struct kprof_chunk_header, crc));
		header.crc = htole32(crc32(crc, (void *)payload, length));
		memcpy(bytes + at, &header, sizeof(header));
		at += sizeof(header) + length;
	}
}

static void check_adds_up(const struct profile *profile)
{
	size_t size;

	for (int by = 0; by < GROUP_KINDS; by++) {
		struct listing *listing = list_groups(profile, by);
		uint64_t sum = 0;

		for (uint32_t i = 1; i < listing->end; i++)
			sum += listing->at[i].self.weight;
		assert_int_equal(sum, profile->weight);
		listing_free(listing);
	}
	free(written(profile, output_folded, &size));
	free(written(profile, output_pprof, &size));
}

TEST(a_damaged_recording_is_refused_or_adds_up)
{
	int accepted = 0, rounds = 3000, messages = dup(STDERR_FILENO);

	assert_non_null(freopen("/dev/null", "w", stderr));
	for (int seed = 1; seed <= rounds; seed++) {
		struct profile *profile = random_profile(seed), *loaded;
		size_t size;
		char *recording = written(profile, output_recording, &size);

		damage(recording, size);
		loaded = load(recording, seed % 4 ? size : random() % size, 1 + seed % 2);
		if (loaded) {
			check_adds_up(loaded);
			accepted++;
		}
		free(recording);
		profile_free(loaded);
		profile_free(profile);
	}
	fflush(stderr);
	dup2(messages, STDERR_FILENO);
	assert_in_range(accepted, rounds / 10, rounds - rounds / 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tables_and_callers_agree_with_a_recount),
		cmocka_unit_test(each_tree_node_is_its_self_and_its_children),
		cmocka_unit_test(copies_of_a_recording_read_back_as_its_multiple),
		cmocka_unit_test(a_damaged_recording_is_refused_or_adds_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
