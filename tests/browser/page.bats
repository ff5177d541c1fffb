#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The HTML page in Chromium. The cases of a file share one browser, which is slow to start.

load helper

in_browser() {
	node --test-reporter=spec "$BATS_TEST_DIRNAME/$1.test.js"
}

@test "page: the flame graph zooms, inverts, searches and has colours" {
	in_browser graph
}

@test "page: the table, callers and callees, selection and facts" {
	in_browser tables
}

@test "page: hostile names, flat and empty profiles, agreement with kprof report" {
	in_browser inputs
}

@test "page: the difference between two profiles" {
	in_browser diff
}

@test "page: the timing table and its histograms" {
	in_browser timing
}

@test "page: the time strip" {
	in_browser strip
}
