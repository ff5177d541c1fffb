// SPDX-License-Identifier: GPL-2.0-only
// The exact figures of timed calls: their table, and their part of the side panel.
'use strict';

/** @type {{key: string, title: string, format: (value: number) => string, listed?: boolean}[]} */
const FIGURES = [
	{ key: 'calls', title: 'Calls', format: wholeNumber.format, listed: true },
	{ key: 'total_ns', title: 'Total', format: formatDuration, listed: true },
	{ key: 'self_ns', title: 'Self', format: formatDuration, listed: true },
	{ key: 'sleep_ns', title: 'Asleep', format: formatDuration, listed: true },
	{ key: 'mean_ns', title: 'Mean', format: formatDuration, listed: true },
	{ key: 'min_ns', title: 'Min', format: formatDuration },
	{ key: 'p50_ns', title: 'p50', format: formatDuration, listed: true },
	{ key: 'p99_ns', title: 'p99', format: formatDuration, listed: true },
	{ key: 'max_ns', title: 'Max', format: formatDuration, listed: true },
	{ key: 'stack_min', title: 'Least stack', format: formatSize },
	{ key: 'stack_max', title: 'Most stack', format: formatSize },
	{ key: 'allocated', title: 'Allocated', format: formatSize },
	{ key: 'freed', title: 'Freed', format: formatSize },
	{ key: 'open', title: 'Still open', format: wholeNumber.format },
];

/** By side, and then by function. */
const timings = data.sides.map(side => new Map(side.times.map(times => [times.fn, times])));

/**
 * @param {typeof FIGURES[0]} figure
 * @param {number} fn
 */
function formatFigures({ key, format }, fn) {
	return timings.map(side => side.get(fn)?.figures[key])
		.map(value => value === undefined ? '\u2013' : format(value));
}

/** @param {number} fn */
function stepsOf(fn) {
	return timings.map(side => side.get(fn)?.steps ?? []);
}

/** @param {number} fn */
function isTimedFunction(fn) {
	return timings.some(side => side.has(fn));
}

/** In a comparison each cell has the old above the new, and the new sorts. */
function timingColumns() {
	const axis = axisFor(listedFunctions.flatMap(stepsOf).flat());
	/** @type {(key: string) => (fn: number) => number} */
	const keyFor = key => fn => timings[timings.length - 1].get(fn)?.figures[key] ?? 0;
	/** @type {Column[]} */
	const figures = FIGURES.filter(figure => figure.listed).map(figure => ({
		title: figure.title, className: 'number',
		key: keyFor(figure.key),
		fill: (fn, cell) => cell.append(formatFigures(figure, fn).join('\n')),
	}));

	return [NAME_COLUMN, ...figures, {
		title: 'Latency', className: 'number latency',
		key: keyFor('p50_ns'),
		/** @type {Column['fill']} */
		fill: (fn, cell) =>
			cell.append(...stepsOf(fn).map(steps => makeHistogram(steps, axis))),
	}];
}

/** @param {number} fn */
function makeTimingSections(fn) {
	if (!isTimedFunction(fn))
		return [];

	const axis = axisFor(stepsOf(fn).flat());
	const known = FIGURES.filter(({ key }) =>
		timings.some(side => side.get(fn)?.figures[key] !== undefined));
	const histograms = stepsOf(fn).flatMap((steps, side) => !steps.length ? [] : [
		make('h2', {}, isDiff ? `${SIDE_NAMES[side]} latency` : 'Latency'),
		makeHistogram(steps, axis), makeTicks(axis)]);

	return [
		make('section', { ariaLabel: 'Latency', hidden: !histograms.length },
			...histograms),
		make('section', { ariaLabel: 'Timing' },
			make('h2', {}, 'All its calls'),
			makeDefinitions(known.map(figure =>
				[figure.title, formatFigures(figure, fn).join(ARROW)]))),
	];
}

function setUpTiming() {
	if (!isTimed)
		return;

	const columns = timingColumns();

	setUpTable(new FunctionTable('timing', columns, isTimedFunction,
		columns.find(column => column.title === 'Self')));
	watch(['selection'], () => byId('timing-is-whole', HTMLElement).hidden =
		state.selection.every(chosen => !chosen.size));
}
