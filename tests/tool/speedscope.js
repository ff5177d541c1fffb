// SPDX-License-Identifier: GPL-2.0-only
// Loads a file into speedscope and prints the stacks that it saves again, as "WEIGHT FRAME|FRAME".
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launch, openFile } from '../browser/browser.js';

const app = new URL('../../node_modules/speedscope/dist/release/index.html', import.meta.url);
const browser = await launch();

try {
	const page = await openFile(browser, fileURLToPath(app));

	await page.setInputFiles('input[type=file]', process.argv[2]);
	await page.getByText('Left Heavy').waitFor();
	const [download] = await Promise.all([
		page.waitForEvent('download'),
		page.getByText('Export').click(),
	]);
	const { shared, profiles } = JSON.parse(readFileSync(await download.path(), 'utf8'));
	const stack = [];
	let since = 0;

	for (const { type, frame, at } of profiles[0].events) {
		if (at > since)
			console.log(`${at - since} ${stack.join('|')}`);
		since = at;
		if (type === 'O')
			stack.push(shared.frames[frame].name);
		else
			stack.pop();
	}
} finally {
	await browser.close();
}
