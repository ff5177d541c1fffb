// SPDX-License-Identifier: GPL-2.0-only
// How long a function's calls took, on a logarithmic axis.
'use strict';

/** @typedef {[number, number]} Axis The powers of ten at its ends. */

/** @param {number} ns */
function powerOf(ns) {
	return Math.log10(Math.max(ns, 1));
}

/**
 * @param {Step[]} steps
 * @returns {Axis}
 */
function axisFor(steps) {
	const first = steps.reduce((least, [low]) => Math.min(least, powerOf(low)), Infinity);
	const last = steps.reduce((most, [, high]) => Math.max(most, powerOf(high + 1)), 0);

	return [Math.floor(first), Math.max(Math.ceil(last), Math.floor(first) + 1)];
}

/**
 * @param {Axis} axis
 * @param {number} ns
 */
function placeOn([first, last], ns) {
	return 100 * (powerOf(ns) - first) / (last - first);
}

/**
 * @param {Step[]} steps
 * @param {Axis} axis
 */
function makeHistogram(steps, axis) {
	const most = steps.reduce((most, [, , count]) => Math.max(most, count), 1);
	const histogram = make('div', { className: 'histogram' });

	for (const [low, high, count] of steps) {
		const bar = make('i', {
			title: `${formatDuration(low)} to ${formatDuration(high)}: ` +
				`${wholeNumber.format(count)} ${count === 1 ? 'call' : 'calls'}`,
		});

		bar.style.left = `${placeOn(axis, low)}%`;
		bar.style.width = `${placeOn(axis, high + 1) - placeOn(axis, low)}%`;
		bar.style.height = `${100 * count / most}%`;
		histogram.append(bar);
	}
	return histogram;
}

/** @param {Axis} axis */
function makeTicks([first, last]) {
	const stride = Math.ceil((last - first) / 4);
	const ticks = make('div', { className: 'ticks quiet' });

	for (let power = first; power <= last; power += stride) {
		const tick = make('span', {}, formatDuration(10 ** power));
		const place = placeOn([first, last], 10 ** power);

		tick.style.left = `${place}%`;
		tick.style.translate = `${place % 100 ? -50 : -place}%`;
		ticks.append(tick);
	}
	return ticks;
}
