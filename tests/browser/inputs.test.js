// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { record, reportOf, top } from './tool.js';
import { pageTest, profile } from './viewer.js';

pageTest('names stay one frame of plain text', [profile('hostile')], async (viewer, page) => {
	const names = ['</script><script>console.log(1)</script>', '<!--<script>&amp;"\'',
		'a;b\\x0a\\x1b\\xff\\xc3', 'größe_関数_😀'];

	assert.deepEqual(await viewer.names(2, 0.2, 0.5, 0.8, 0.95), names);
	assert.deepEqual(await viewer.names(3, 0.2, 0.5, 0.8), [undefined, undefined, undefined]);
	await viewer.openMenu('Task');
	assert.deepEqual(await viewer.list('Task'), ['<b>a\\x3bb\\x0a</b> 70.0%', 'other 30.0%']);
	await viewer.press('Escape', '2');
	assert.deepEqual((await viewer.table()).map(row => row[4]), [...names, 'entry']);
	assert.match(await viewer.text('#summary'), /<h1>host<\/h1>\\x1b/);
	assert.match(await viewer.text('#recording'), /__proto__<!--<script>/);
	assert.equal(await page.locator('b, i, u, h1:not(#title)').count(), 0);
});

pageTest('namesakes stay apart, and builds of one module do not', [record(`
	entry;show 40
	entry;show#2 30
	build a 11
	entry;show [a] 10
	build a 22
	entry;show [a] 10
`)], async viewer => {
	assert.deepEqual(await viewer.list('Heaviest functions'),
		['show 44.4%', 'show#2 33.3%', 'show 22.2%']);
});

pageTest('a flat profile opens as a table, and graphs by module', [profile('flat')],
	async (viewer, page) => {
		assert.deepEqual(await viewer.table(), [
			['50.0%', '500', 'checksum', 'mydrv'], ['30.0%', '300', 'copy', 'vmlinux'],
			['10.0%', '100', '[user]', ''], ['10.0%', '100', 'probe', 'mydrv'],
		]);
		await viewer.press('ArrowDown');
		assert.equal(await page.locator('details, [aria-label=Callers]').count(), 0);
		await viewer.press('1');
		assert.deepEqual(await viewer.names(1, 0.59, 0.61, 0.95),
			['mydrv', 'vmlinux', '[user]']);
		assert.deepEqual(await viewer.names(2, 0.49, 0.51), ['checksum', 'probe']);
	});

pageTest('an empty profile says so, whatever is pressed', [record('')], async (viewer, page) => {
	assert.ok(await page.getByText('No samples to show.').isVisible());
	await viewer.press('ArrowDown', 'Enter', 'Backspace', 'i', 'f', 'n', 'c', '2', 'ArrowDown');
	assert.ok(await page.getByText('No functions to show.').isVisible());
	assert.equal(await viewer.text('#summary'), '0 samples');
});

pageTest('weights beyond 32 bits keep their value and unit',
	[record('fact event cycles\nfact unit events\nx;a 6000000000001\nx;b 2000000000000')],
	async viewer => {
		assert.equal((await viewer.tooltip(2, 0.5))[1], '75.0%, 6,000,000,000,001 events');
	});

pageTest('equally costly phases at different rates are equally wide',
	[Buffer.concat([record('fact hz 100\nx;a 200'), record('fact hz 4000\nx;b 8000')])],
	async viewer => {
		assert.deepEqual((await viewer.names(2, 0.49, 0.51)).sort(), ['a', 'b']);
		for (const fraction of [0.49, 0.51])
			assert.equal((await viewer.tooltip(2, fraction))[1], '50.0%, 2 s');
	});

function testAgainstReport(title, recording) {
	pageTest(`it agrees with kprof report: ${title}`, [recording], async (viewer, page) => {
		const { rows } = reportOf(recording);
		const number = text => Number(text.replaceAll(',', ''));

		await viewer.press('2');
		while (await page.locator('#functions .more').isVisible())
			await page.locator('#functions .more').click();

		const shown = (await viewer.table()).map(cells => {
			const name = [cells.at(-1), cells.at(-2)].filter(Boolean).join('.');

			return `${name} ${number(cells[1])} ${number(cells.at(-3))}`;
		});

		assert.ok(rows.length > 10);
		assert.deepEqual(shown.sort(), rows.map(({ name, self, total = self }) =>
			`${name} ${self.weight} ${total.weight}`).sort());
	});
}

testAgainstReport('random stacks', record('', '--synthetic', '100'));
testAgainstReport('a real recording', readFileSync(`${top}/tests/samples/v1-x86-64-stacks.kprof`));
