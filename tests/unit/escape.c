// SPDX-License-Identifier: GPL-2.0-only
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "unit.h"

TEST(known_names)
{
	static const char *const cases[][2] = {
		{ "plain name", "plain name" },
		{ "a;b\\c\n\x7f", "a\\x3bb\\x5cc\\x0a\\x7f" },
		{ "é日\U0001f525", "é日\U0001f525" },
		{ "\xc0\xaf", "\\xc0\\xaf" }, /* overlong */
		{ "\xed\xa0\x80", "\\xed\\xa0\\x80" }, /* a surrogate */
		{ "\xe6\x97", "\\xe6\\x97" }, /* cut short, as task names are */
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *escaped = escape(cases[i][0], ";");

		assert_string_equal(escaped, cases[i][1]);
		free(escaped);
	}
}

static void unescape(char *text)
{
	char *to = text;

	for (; *text; text++) {
		if (*text == '\\') {
			*to++ = strtoul((char[]){ text[2], text[3], '\0' }, NULL, 16);
			text += 3;
		} else {
			*to++ = *text;
		}
	}
	*to = '\0';
}

TEST(any_bytes_become_printable_and_can_be_restored)
{
	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	srandom(1);
	for (int round = 0; round < 100000; round++) {
		char name[9] = "", *escaped;
		wchar_t wide[64];

		for (size_t i = 0; i < sizeof(name) - 1; i++)
			name[i] = random() % 2 ? 0x80 + random() % 64 : 1 + random() % 255;
		escaped = escape(name, "");
		assert_in_range(mbstowcs(wide, escaped, ARRAY_SIZE(wide)), 1, ARRAY_SIZE(wide) - 1);
		for (wchar_t *each = wide; *each; each++)
			assert_false(iswcntrl(*each));
		unescape(escaped);
		assert_string_equal(escaped, name);
		free(escaped);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(known_names),
		cmocka_unit_test(any_bytes_become_printable_and_can_be_restored),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
