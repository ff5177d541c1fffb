// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { record } from './tool.js';
import { pageTest, profile } from './viewer.js';

const plain = [profile('plain')];
const namesIn = table => table.map(row => row[4]);

pageTest('the table has self and total, recursion counted once', plain, async viewer => {
	await viewer.press('2');
	assert.deepEqual((await viewer.table()).slice(0, 4), [
		['45.0%', '450', '45.0%', '450', 'copy', 'vmlinux'],
		['40.0%', '400', '40.0%', '400', 'checksum', 'mydrv'],
		['10.0%', '100', '60.0%', '600', 'read', 'vmlinux'],
		['5.0%', '50', '5.0%', '50', 'walk', 'vmlinux'],
	]);
	assert.deepEqual(await viewer.list('Modules'), ['vmlinux 60.0%', 'mydrv 40.0%']);
});

pageTest('the table sorts both ways and follows the search', plain, async (viewer, page) => {
	const sortBy = name => page.getByRole('button', { name, exact: false }).first().click();

	await page.getByRole('tab', { name: 'Functions' }).click();
	await sortBy('Total');
	assert.deepEqual(namesIn(await viewer.table()).slice(0, 3), ['entry', 'read', 'copy']);
	await sortBy('Total');
	assert.equal(namesIn(await viewer.table())[0], 'walk');
	await sortBy('Function');
	await page.getByLabel('Search').fill('r');
	assert.deepEqual(namesIn(await viewer.table()), ['[softirq]', 'entry', 'read', 'write']);
});

pageTest('a long table shows the rest on request',
	[record(Array.from({ length: 300 }, (_, i) => `entry;f${i} ${1000 - i}`).join('\n'))],
	async (viewer, page) => {
		await viewer.press('2');
		await page.getByText('101 more').click();
		assert.deepEqual(namesIn(await viewer.table()).slice(-2), ['f299', 'entry']);
	});

pageTest('callers and callees lead on to each other', plain, async (viewer, page) => {
	await viewer.press('2', 'ArrowDown');
	assert.deepEqual(await viewer.list('Callers'), ['poll 20.0%', 'write 15.0%', 'read 10.0%']);
	await page.getByLabel('Callers').getByText('write').click();
	assert.deepEqual(await viewer.list('Callees'), ['copy 15.0%', 'walk 5.0%']);
	await page.getByLabel('Callees').getByText('walk').click();
	assert.deepEqual((await viewer.list('Callers')).sort(), ['walk 5.0%', 'write 5.0%']);
});

pageTest('tasks, CPUs and contexts narrow every view, together', plain, async viewer => {
	await viewer.openMenu('Thread');
	assert.deepEqual(await viewer.list('Thread'),
		['10 dd 50.0%', '21 cat 30.0%', '[softirq] 20.0%']);
	await viewer.choose('CPU', '1');
	assert.match(await viewer.text('#summary'), /^500 of 1,000 samples/);
	assert.deepEqual(await viewer.names(1, 0.59, 0.61), ['entry', '[softirq]']);
	await viewer.choose('Context', 'task');
	assert.deepEqual(await viewer.list('Heaviest functions'),
		['copy 50.0%', 'read 33.3%', 'walk 16.7%']);
	await viewer.press('Escape', '2');
	await viewer.choose('Task', 'dd', '[softirq]');
	assert.deepEqual((await viewer.table()).slice(0, 2).map(row => row[1]), ['400', '300']);
});

pageTest('a zoom outlasts a change of selection', plain, async viewer => {
	await viewer.click(2, 0.3);
	await viewer.choose('Cgroup', '/a');
	assert.deepEqual(await viewer.names(3, 0.79, 0.81), ['checksum', 'copy']);
	await viewer.choose('Cgroup', '/b');
	assert.deepEqual(await viewer.names(2, 0.99), ['read']);
});

pageTest('facts and losses are shown', plain, async (viewer, page) => {
	assert.equal(await viewer.text('#summary'),
		'1,000 samples · 2.5 s · board · 6.12.0-test · 1970-01-02 00:00:00 UTC');
	await page.locator('#warning').click();
	assert.match(await page.locator('#notes').innerText(), /^7 samples .*depth=/);
	assert.equal(await page.getByRole('row', { name: 'hz' }).innerText(), 'hz\t1,000');
});

pageTest('every view fits a phone', plain, async (viewer, page) => {
	for (const key of ['1', '2', '3', '?']) {
		await viewer.press(key);
		assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth,
			document.documentElement.scrollHeight]), [380, 700]);
	}
	assert.ok(await page.getByRole('dialog').isVisible());
}, { viewport: { width: 380, height: 700 } });
