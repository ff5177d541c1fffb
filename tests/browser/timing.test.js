// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { reportOf, top } from './tool.js';
import { pageTest, profile } from './viewer.js';

const timed = [profile('timed')];
const real = readFileSync(`${top}/tests/samples/v1-x86-64-calls.kprof`);
const namesIn = table => table.map(row => row[0]);

pageTest('timed calls open at their table, which sorts and follows the search', timed,
	async (viewer, page) => {
		assert.deepEqual((await viewer.table()).map(row => row.join('|')), [
			'<b>copy</b>|98|9 ms|9 ms|0 ns|91.8 µs|1.05 µs|1.05 ms|1.1 ms|',
			'read|2|10 ms|1 ms|4 ms|5 ms|1.05 ms|9 ms|9 ms|',
			'empty|5|0 ns|0 ns|0 ns|0 ns|0 ns|0 ns|0 ns|',
		]);
		await page.getByRole('button', { name: 'Max' }).click();
		assert.deepEqual(namesIn(await viewer.table()), ['read', '<b>copy</b>', 'empty']);
		await page.getByLabel('Search').fill('mydrv:');
		assert.deepEqual(namesIn(await viewer.table()), ['<b>copy</b>']);
	});

pageTest('a function has a histogram with a logarithmic axis', timed, async (viewer, page) => {
	await viewer.press('ArrowDown');

	const latency = page.locator('#panel [aria-label=Latency]');
	const axis = await latency.locator('.histogram').boundingBox();
	const fast = await latency.getByTitle('1 µs to 1.1 µs: 90 calls').boundingBox();
	const slow = await latency.getByTitle('1 ms to 1.1 ms: 8 calls').boundingBox();

	assert.deepEqual(await latency.locator('.ticks span').allTextContents(),
		['1 µs', '10 µs', '100 µs', '1 ms', '10 ms']);
	assert.ok(Math.abs(slow.x - fast.x - 0.75 * axis.width) < 1);
	assert.ok(Math.abs(slow.height - fast.height * 8 / 90) < 1);
	assert.match(await viewer.text('#panel [aria-label=Timing]'), /Min1 µs.*Most stack2 KiB/);
});

pageTest('the table says that a selection does not narrow it', timed, async (viewer, page) => {
	assert.equal(await page.getByText('does not narrow').isVisible(), false);
	await viewer.choose('Task', 'dd');
	assert.equal(await page.getByText('does not narrow').isVisible(), true);
});

pageTest('a comparison has both sides in each cell', [...timed, real], async viewer => {
	assert.equal((await viewer.table()).find(row => row[0] === 'read')[1], '2\n\u2013');
});

pageTest('the calls of a real recording are those of kprof report', [real], async viewer => {
	assert.deepEqual(
		(await viewer.table()).map(row => `${row[0]} ${row[1].replace(',', '')}`).sort(),
		reportOf(real).rows.map(row => `${row.function} ${row.calls}`).sort());
});

pageTest('samples have no timing tab', [profile('plain')], async (viewer, page) => {
	await viewer.press('4');
	assert.deepEqual(await page.getByRole('tab').allTextContents(),
		['Flame graph', 'Functions', 'Recording']);
	assert.equal(await page.locator('#graph').isVisible(), true);
});
