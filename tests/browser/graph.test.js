// SPDX-License-Identifier: GPL-2.0-only
// In profiles/plain.txt: entry 80% (read 60%, write 20%), then [softirq] 20%.
import assert from 'node:assert/strict';
import { record } from './tool.js';
import { pageTest, profile } from './viewer.js';

const plain = [profile('plain')];

pageTest('frames are as wide as their weight, widest first', plain, async viewer => {
	assert.deepEqual(await viewer.names(1, 0.01, 0.79, 0.81), ['entry', 'entry', '[softirq]']);
	assert.deepEqual(await viewer.names(3, 0.39, 0.41, 0.51, 0.61, 0.76, 0.99),
		['checksum', 'copy', undefined, 'copy', 'walk', 'copy']);
	assert.deepEqual(await viewer.tooltip(2, 0.3), ['read',
		'60.0%, 600 samples, 600 ms', '10.0%, 100 samples, 100 ms', '75.0% of entry']);
});

pageTest('a click zooms in, and the way back out stays on view', plain, async (viewer, page) => {
	await viewer.click(2, 0.7);
	assert.deepEqual(await viewer.names(3, 0.01, 0.74, 0.76), ['copy', 'copy', 'walk']);
	assert.equal(await viewer.text('#panel h3 .name'), 'write');
	await viewer.click(1, 0.9);
	assert.deepEqual(await viewer.names(2, 0.74, 0.76), ['read', 'write']);
	await page.getByText('Reset zoom').click();
	assert.deepEqual(await viewer.names(1, 0.9), ['[softirq]']);
});

pageTest('the wheel zooms about the pointer, and dragging pans', plain, async (viewer, page) => {
	await viewer.pointAt(1, 0.8);
	await page.keyboard.down('Control');
	await page.mouse.wheel(0, -50);
	await page.keyboard.up('Control');
	await page.locator('#reset:enabled').waitFor();
	assert.deepEqual(await viewer.names(1, 0.79, 0.81), ['entry', '[softirq]']);
	assert.deepEqual(await viewer.names(2, 0.45, 0.5), ['read', 'write']);
	await viewer.pointAt(1, 0.1);
	await page.mouse.down();
	await viewer.pointAt(1, 0.99);
	await page.mouse.up();
	assert.deepEqual(await viewer.names(2, 0.01, 0.97), ['read', 'read']);
});

pageTest('the keys walk and zoom', plain, async viewer => {
	await viewer.press('ArrowDown', 'ArrowDown', 'ArrowRight');
	assert.match(await viewer.text('#status'), /^write: 20.0%/);
	await viewer.press('ArrowRight');
	assert.match(await viewer.text('#status'), /^poll: 20.0%/);
	await viewer.press('ArrowLeft', 'Enter');
	assert.deepEqual(await viewer.names(2, 0.01, 0.99), ['write', 'write']);
	await viewer.press('Backspace');
	assert.deepEqual(await viewer.names(2, 0.01, 0.99), ['read', 'write']);
	await viewer.press('Escape');
	assert.deepEqual(await viewer.names(2, 0.01, 0.99), ['read', 'poll']);
});

pageTest('inverted, it begins at the leaves', plain, async viewer => {
	await viewer.press('i');
	assert.deepEqual(await viewer.names(1, 0.44, 0.46, 0.86, 0.96),
		['copy', 'checksum', 'read', 'walk']);
	assert.deepEqual(await viewer.names(2, 0.19, 0.21, 0.36), ['poll', 'write', 'read']);
	assert.deepEqual(await viewer.names(4, 0.99), ['write']);
});

pageTest('one function can be the root, from all its places', plain, async (viewer, page) => {
	await viewer.click(3, 0.45);
	await page.getByText('Graph its callers').click();
	assert.deepEqual(await viewer.tooltip(0, 0.5), ['copy', '45.0%, 450 samples, 450 ms']);
	assert.deepEqual(await viewer.names(1, 0.43, 0.46, 0.79), ['poll', 'write', 'read']);
	await viewer.click(1, 0.9);
	await viewer.press('f', 'i');
	assert.deepEqual(await viewer.names(1, 0.65, 0.68, 0.85), ['checksum', 'copy', undefined]);
});

pageTest('modules have their own colours, in light and dark', plain, async (viewer, page) => {
	const background = () =>
		page.evaluate(() => getComputedStyle(document.body).backgroundColor);
	const colours = async () => [await viewer.colour(0, 0.5), await viewer.colour(1, 0.5),
		await viewer.colour(3, 0.3), await viewer.colour(2, 0.95)];

	assert.equal(await background(), 'rgb(21, 23, 28)');
	assert.deepEqual(await colours(), ['grey', 'red', 'blue', 'green']);
	await viewer.press('t');
	assert.equal(await background(), 'rgb(255, 255, 255)');
	assert.deepEqual(await colours(), ['grey', 'red', 'blue', 'green']);
}, { colorScheme: 'dark', deviceScaleFactor: 2 });

pageTest('wall time is coloured by state, unless a frame mixes them', [profile('wall')],
	async viewer => {
		const colours = async row => [await viewer.colour(row, 0.25),
			await viewer.colour(row, 0.65), await viewer.colour(row, 0.9)];

		assert.deepEqual(await colours(3), ['blue', 'red', 'green']);
		assert.match(await viewer.text('#scale'), /running.*runnable.*blocked/);
		await viewer.press('i');
		assert.deepEqual(await viewer.names(1, 0.25, 0.85), ['read', 'copy']);
		assert.deepEqual(await colours(1), ['grey', 'grey', 'red']);
		await viewer.press('i', 'c');
		assert.deepEqual(await colours(3), ['red', 'red', 'red']);
	});

pageTest('waits can be selected by waker', [profile('wall')], async viewer => {
	await viewer.choose('Waker', '[interrupt]');
	assert.deepEqual((await viewer.tooltip(1, 0.9)).slice(0, 2),
		['[blocked]', '100.0%, 500 ms']);
});

pageTest('bytes are shown as sizes',
	[record('fact event alloc\nfact unit bytes\nfact hz 0\n[slab];keep 3145728/3')],
	async viewer => {
		assert.deepEqual((await viewer.tooltip(2, 0.5)).slice(0, 2),
			['keep', '100.0%, 3 MiB']);
	});

pageTest('a search marks frames and counts each stack once', plain, async (viewer, page) => {
	const answers = {
		'WALK': '5.0%', '/^(read|copy)$/': '95.0%', '[softirq]': '20.0%',
		'linux': 'no match', 'mydrv:': '40.0%', 'mydrv.check': '40.0%',
		'poll [net]': '20.0%', 'net:copy': 'no match', '/(/': 'bad pattern',
		'copy': '45.0%',
	};

	for (const [query, answer] of Object.entries(answers)) {
		await page.getByLabel('Search').fill(query);
		assert.equal(await viewer.text('#matched'), answer, query);
	}
	assert.equal(await viewer.colour(3, 0.45), 'red');
	assert.equal(await viewer.colour(3, 0.3), 'grey');
	await viewer.press('Escape', '/', 'i', 't', 'Enter');
	assert.equal(await viewer.text('#panel h3 .name'), 'write');
});

pageTest('frames too thin to draw can be reached',
	[record('a;wide 1000000\na;thin 2\na;thinner 1')], async viewer => {
		await viewer.press('ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter');
		assert.deepEqual((await viewer.tooltip(2, 0.5)).slice(0, 2),
			['thin', '<0.1%, 2 samples, 2 ms']);
	});

pageTest('a crowd of thin frames is one box, which a click opens',
	[record(Array.from({ length: 4000 }, (_, i) => `a;f${i} ${i ? 1 : 2}`).join('\n'))],
	async viewer => {
		await viewer.pointAt(2, 0.5);
		assert.match(await viewer.text('#tooltip'), /^4,000 too thin to draw, 100.0%/);
		await viewer.click(2, 0.5);
		assert.deepEqual(await viewer.names(2, 0.005), ['f0']);
	});

pageTest('the deepest stack scrolls to its end', [record(`${'deep;'.repeat(4096)}last 1`)],
	async (viewer, page) => {
		await page.locator('#scroller').evaluate(async scroller => {
			for (let height = 0; height < scroller.scrollHeight;) {
				scroller.scrollTop = height = scroller.scrollHeight;
				await new Promise(resolve =>
					scroller.addEventListener('scroll', resolve));
			}
		});

		const { height } = await page.locator('#canvas').boundingBox();

		assert.deepEqual(await viewer.names(height / 20 - 1, 0.5), ['last']);
	}, { viewport: { width: 900, height: 2400 } });
