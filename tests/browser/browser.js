// SPDX-License-Identifier: GPL-2.0-only
// Starts the Chromium on PATH, or the one that $CHROMIUM names, and opens files in it.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

function findChromium() {
	const look = 'command -v chromium || command -v chromium-browser || true';
	const path = process.env.CHROMIUM || execFileSync('sh', ['-c', look]).toString().trim();

	if (!path)
		throw new Error('no Chromium on PATH; install it, or set CHROMIUM');
	return path;
}

export function launch() {
	return chromium.launch({
		executablePath: findChromium(),
		args: ['--disable-gpu', '--disable-quic'],
	});
}

/** Errors on the page and requests for anything but the file end up in page.problems. */
export async function openFile(browser, path, options = {}) {
	const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...options });
	const url = pathToFileURL(path).href;

	page.problems = [];
	page.on('pageerror', error => page.problems.push(error.stack));
	page.on('console', message => page.problems.push(message.text()));
	page.on('request', request => request.url() === url || page.problems.push(request.url()));
	await page.goto(url);
	return page;
}
