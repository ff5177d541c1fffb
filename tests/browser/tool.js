// SPDX-License-Identifier: GPL-2.0-only
// Makes recordings, and pages from them, with the built tool or with $KPROF and $MKRECORDING.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const top = join(import.meta.dirname, '../..');

const kprof = process.env.KPROF ?? join(top, 'userspace/kprof');
const mkrecording = process.env.MKRECORDING ?? join(top, 'build/tool/tests/tool/mkrecording');

/** The text and the options are those of tests/tool/mkrecording.c. */
export function record(text, ...options) {
	return execFileSync(mkrecording, options, { input: text, maxBuffer: Infinity });
}

/** The files of mkrecording --series, joined. */
export function recordSeries(...figures) {
	const cwd = mkdtempSync(join(tmpdir(), 'kprof-series-'));

	try {
		execFileSync(mkrecording, ['--series', ...figures], { cwd });
		return Buffer.concat(readdirSync(cwd).map(name => readFileSync(join(cwd, name))));
	} finally {
		rmSync(cwd, { recursive: true });
	}
}

export function reportOf(recording) {
	return JSON.parse(execFileSync(kprof, ['report', '--json', '-'],
		{ input: recording, maxBuffer: Infinity }));
}

/** Returns the path of the page of one recording, or of the difference between two. */
export function exportPage(stem, ...recordings) {
	const files = recordings.map((recording, index) => {
		writeFileSync(`${stem}.${index}.kprof`, recording);
		return `${stem}.${index}.kprof`;
	});

	execFileSync(kprof, [files.length > 1 ? 'diff' : 'export', '-o', `${stem}.html`, ...files]);
	return `${stem}.html`;
}
