// SPDX-License-Identifier: GPL-2.0-only
// Shares in profiles/old.txt and new.txt, of which the new has twice the samples:
// grew 20 to 40, same 30 to 30, shrank 40 to 10, fresh 0 to 20, gone 10 to 0.
import assert from 'node:assert/strict';
import { record } from './tool.js';
import { pageTest, profile } from './viewer.js';

const pair = [profile('old'), profile('new')];

pageTest('red grew and blue shrank, in share; what went is still there', pair, async viewer => {
	const places = [0.2, 0.5, 0.8, 0.93, 0.99];
	const seen = {};

	for (const place of places)
		seen[await viewer.names(2, place)] = await viewer.colour(2, place);
	assert.deepEqual(seen,
		{ grew: 'red', same: 'grey', shrank: 'blue', fresh: 'red', gone: 'blue' });
	assert.equal((await viewer.tooltip(2, 0.8))[1],
		'40.0% → 10.0% (−30.0 points)\n400 samples → 200 samples\n400 ms → 200 ms');
});

pageTest('widths can be those of either side', pair, async (viewer, page) => {
	await page.getByLabel('Widths').selectOption('Widths of the old');
	assert.deepEqual(await viewer.names(2, 0.39, 0.41, 0.99), ['shrank', 'same', 'gone']);
	await page.getByLabel('Widths').selectOption('Widths of the new');
	assert.deepEqual(await viewer.names(2, 0.39, 0.71, 0.99), ['grew', 'fresh', 'shrank']);
});

pageTest('the table begins with the largest change', pair, async viewer => {
	await viewer.press('2');
	assert.deepEqual((await viewer.table())[0],
		['−30.0', '40.0%', '10.0%', '−30.0', '40.0%', '10.0%', 'shrank', 'vmlinux']);
});

pageTest('beside a flat profile, stacks are compared by their leaves',
	[profile('flat'), profile('plain')], async viewer => {
		assert.deepEqual((await viewer.table())[0],
			['+15.0', '30.0%', '45.0%', 'copy', 'vmlinux']);
	});

pageTest('a selection applies to both sides', [
	record('with comm=a\nentry;x 10\nentry;y 10\nwith comm=b\nentry;y 80'),
	record('with comm=b\nentry;y 60\nwith comm=a\nentry;x 30\nentry;y 10'),
], async viewer => {
	await viewer.choose('Task', 'a');
	assert.deepEqual((await viewer.list('Largest changes, in points')).sort(),
		['x +25.0', 'y −25.0']);
});

pageTest('a task that only one side ran is all new', [
	record('with comm=a\nentry;x 10'),
	record('with comm=a\nentry;x 10\nwith comm=b\nentry;y 30\nentry;z 10'),
], async viewer => {
	await viewer.choose('Task', 'b');
	assert.deepEqual(await viewer.names(2, 0.74, 0.99), ['y', 'z']);
	assert.equal(await viewer.colour(2, 0.99), 'red');
});
