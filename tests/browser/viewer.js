// SPDX-License-Identifier: GPL-2.0-only
// Uses the page as a person does: with pointer and keys, and by what is on the screen.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launch, openFile } from './browser.js';
import { exportPage, record } from './tool.js';

const ROW_HEIGHT = 20;
const browser = await launch();
const directory = mkdtempSync(join(tmpdir(), 'kprof-page-'));

after(async () => {
	await browser.close();
	rmSync(directory, { recursive: true });
});

/** One of the recordings that profiles/ describes. */
export function profile(name) {
	return record(readFileSync(join(import.meta.dirname, 'profiles', `${name}.txt`)));
}

/** A test of the page of these recordings. No page may log an error or load anything. */
export function pageTest(title, recordings, body, options) {
	test(title, async () => {
		const page = await openFile(browser,
			exportPage(join(directory, 'page'), ...recordings), options);

		await body(new Viewer(page), page);
		assert.deepEqual(page.problems, []);
		await page.close();
	});
}

/** Places in the graph are a row, and a fraction of the width. */
class Viewer {
	constructor(page) {
		this.page = page;
	}

	async press(...keys) {
		for (const key of keys)
			await this.page.keyboard.press(key);
	}

	text(selector) {
		return this.page.locator(selector).textContent();
	}

	async pointAt(row, fraction) {
		const { x, y, width } = await this.page.locator('#canvas').boundingBox();

		await this.page.mouse.move(x + fraction * width, y + (row + 0.5) * ROW_HEIGHT);
	}

	async click(row, fraction) {
		await this.pointAt(row, fraction);
		await this.page.mouse.down();
		await this.page.mouse.up();
	}

	/** What the tooltip says: the frame's name, then its figures. */
	async tooltip(row, fraction) {
		await this.pointAt(row, fraction);
		return this.page.locator('#tooltip:visible').locator('.name, dd').allTextContents();
	}

	/** The names at these places in a row; undefined where there is no frame. */
	async names(row, ...fractions) {
		const names = [];

		for (const fraction of fractions)
			names.push((await this.tooltip(row, fraction))[0]);
		return names;
	}

	/** Red, green, blue and alpha, above the label. */
	pixel(row, fraction) {
		return this.page.locator('#canvas').evaluate((canvas, [x, y]) => {
			const copy = new OffscreenCanvas(1, 1).getContext('2d');
			const left = Math.round(x * canvas.width);

			copy.drawImage(canvas, -left, -y * devicePixelRatio);
			return [...copy.getImageData(0, 0, 1, 1).data];
		}, [fraction, row * ROW_HEIGHT + 1]);
	}

	/** The strongest of red, green and blue, unless they are about equal. */
	async colour(row, fraction) {
		const rgb = (await this.pixel(row, fraction)).slice(0, 3);
		const most = Math.max(...rgb);

		if (most - Math.min(...rgb) < 20)
			return 'grey';
		return ['red', 'green', 'blue'][rgb.indexOf(most)];
	}

	/** The lines of a section of the side panel or of a menu, as "name figure". */
	list(title) {
		return this.page.locator(`[aria-label="${title}"] .line`).evaluateAll(lines =>
			lines.map(line => [...line.querySelectorAll('.name, .figure')]
				.map(part => part.textContent).join(' ')));
	}

	table() {
		return this.page.locator('.table:visible .rows tr').evaluateAll(rows =>
			rows.map(row => [...row.cells].map(cell => cell.textContent)));
	}

	async openMenu(label) {
		await this.page.locator(`details[aria-label=${label}] summary`).click();
		await this.page.locator(`details[aria-label=${label}] .line`).first().waitFor();
	}

	async choose(label, ...values) {
		await this.openMenu(label);
		for (const value of values) {
			await this.page.locator(`details[aria-label=${label}]`)
				.getByText(value, { exact: true }).click();
		}
		await this.press('Escape');
	}
}
