// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { record, recordSeries } from './tool.js';
import { pageTest, profile } from './viewer.js';

const BERLIN = { timezoneId: 'Europe/Berlin' };
const FIRST = Date.parse('2027-01-02T03:09:00+01:00') / 1000;

function minute(number, rows, seconds = 60) {
	const begin = FIRST + 60 * number;

	return record(`fact begin_ns ${begin}000000000\nfact end_ns ${begin + seconds}000000000\n` +
		`fact elapsed_ns ${seconds}000000000\n${rows}`);
}

// Out of order, and with a gap before the last, which is half as long.
const night = [Buffer.concat([
	minute(1, 'with comm=a\nmain;quiet 100\nwith comm=b\nmain;storm 300'),
	minute(0, 'with comm=a\nmain;quiet 100'),
	minute(2, 'with comm=a\nmain;quiet 200'),
	minute(60, 'with comm=a\nmain;late 50', 30),
])];

function heights(page) {
	return page.locator('#bars i').evaluateAll(bars => bars.map(bar =>
		Math.round(4 * bar.offsetHeight / bar.parentElement.offsetHeight) / 4));
}

async function drag(page, from, to) {
	const { x, y, width } = await page.locator('#bars').boundingBox();

	await page.mouse.move(x + from * width, y + 5);
	await page.mouse.down();
	await page.mouse.move(x + to * width, y + 5);
	await page.mouse.up();
}

pageTest('bars are rates in the order of time, and follow the menus', night,
	async (viewer, page) => {
		assert.deepEqual(await heights(page), [0.25, 1, 0.5, 0.25]);
		assert.equal(await page.locator('#bars .after-gap:last-child').count(), 1);
		assert.equal(await page.locator('#bars .after-gap').count(), 1);
		await viewer.choose('Task', 'a');
		assert.deepEqual(await heights(page), [0.5, 0.5, 1, 0.5]);
	}, BERLIN);

pageTest('a click, a drag and the keys choose a time for every view', night,
	async (viewer, page) => {
		await drag(page, 0.4, 0.4);
		assert.equal(await viewer.text('#period'), '2027-01-02 03:10:00 to 03:11:00 GMT+1');
		assert.deepEqual(await viewer.names(2, 0.74, 0.76), ['storm', 'quiet']);
		assert.match(await viewer.text('#summary'), /^400 of 750 samples/);
		await drag(page, 0.6, 0.1);
		assert.match(await viewer.text('#summary'), /^700 of 750 samples/);
		await viewer.press('Escape');
		assert.match(await viewer.text('#summary'), /^750 samples/);
		await viewer.press('s', 'End', 'Shift+ArrowLeft', '2');
		assert.deepEqual((await viewer.table()).slice(0, 2).map(row => row.at(-2)),
			['quiet', 'late']);
		assert.match(await viewer.text('#summary'), /^250 of 750 samples/);
		await page.locator('#all-time').click();
		assert.equal(await viewer.text('#period'), '2027-01-02 03:09:00 to 04:09:30 GMT+1');
	}, BERLIN);

pageTest('many minutes share bars of a round length, and lose no weight',
	[Buffer.concat(Array.from({ length: 400 }, (_, number) => minute(number + 1, 'a;b 1')))],
	async (viewer, page) => {
		assert.equal(await page.locator('#bars i').count(), 80);
		await viewer.press('s', 'Home');
		assert.equal(await viewer.text('#period'), '2027-01-02 03:10:00 to 03:15:00 GMT+1');
		assert.match(await viewer.text('#summary'), /^5 of 400 samples/);
	}, BERLIN);

pageTest('a large page gives up menus and then bars, says so, and loses no weight',
	[recordSeries(60, 100000, 60)], async (viewer, page) => {
		assert.match(await viewer.text('#warning'), /menus for Thread, CPU, PID$/);
		assert.deepEqual(await page.locator('#filters details').evaluateAll(menus =>
			menus.map(menu => menu.ariaLabel)), ['Task', 'Cgroup']);
		assert.equal(await page.locator('#bars i').count(), 12);
		await viewer.press('s', 'End');
		assert.match(await viewer.text('#summary'), /^500,000 of 6,000,000 samples/);
	});

for (const [title, recordings] of [
	['hosts in one minute', [Buffer.concat([minute(0, 'a;b 1'), minute(0, 'a;c 1')])]],
	['a recording without a time', [Buffer.concat([...night, profile('plain')])]],
]) {
	pageTest(`there is no strip for ${title}`, recordings,
		async (_, page) => assert.ok(await page.locator('#strip').isHidden()));
}
