// SPDX-License-Identifier: GPL-2.0-only
// Numbers as people read them. An "amount" is one weight for each side.
'use strict';

const SIDE_NAMES = ['Old', 'New'];
const ARROW = ' \u2192 ';
const wholeNumber = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number} ns */
function formatDuration(ns) {
	const scale = [1e3, 1e6, 1e9].filter(size => ns >= size).length;

	return `${threeDigits.format(ns / 1000 ** scale)} ${['ns', '\u00b5s', 'ms', 's'][scale]}`;
}

/** @param {number} bytes */
function formatSize(bytes) {
	const scale = [1, 2, 3].filter(power => bytes >= 1024 ** power).length;

	return `${threeDigits.format(bytes / 1024 ** scale)} ${['B', 'KiB', 'MiB', 'GiB'][scale]}`;
}

/** The units whose figures carry their own name. */
const SCALED_UNITS = new Map([['ns', formatDuration], ['bytes', formatSize]]);

/**
 * Leaves out the unit where a heading can give it.
 * @param {number} weight
 * @param {number} side
 */
function formatBareWeight(weight, side) {
	return (SCALED_UNITS.get(data.sides[side].unit) ?? wholeNumber.format)(weight);
}

/**
 * @param {number} weight
 * @param {number} side
 */
function formatWeight(weight, side) {
	const { unit } = data.sides[side];
	const name = weight === 1 ? unit.replace(/s$/, '') : unit;

	return formatBareWeight(weight, side) + (SCALED_UNITS.has(unit) ? '' : ` ${name}`);
}

/** @param {number} share */
function formatShare(share) {
	return share > 0 && share < 0.0005 ? '<0.1%' : `${(100 * share).toFixed(1)}%`;
}

/** @param {number[]} shares */
function formatShares(shares) {
	return shares.map(formatShare).join(ARROW);
}

/** @param {number[]} amount */
function sharesOf(amount) {
	return amount.map((weight, side) => sides[side].share(weight));
}

/** @param {number[]} amount */
function changeOf(amount) {
	const [before, after] = sharesOf(amount);

	return after - before;
}

/**
 * What an amount is ranked by: its share, or how far that moved.
 * @param {number[]} amount
 */
function rankOf(amount) {
	return isDiff ? Math.abs(changeOf(amount)) : sharesOf(amount)[0];
}

/** @param {number[]} amount */
function formatChange(amount) {
	const change = changeOf(amount);
	const points = Math.abs(100 * change).toFixed(1);

	return Number(points) ? (change > 0 ? '+' : '\u2212') + points : points;
}

/**
 * The figure that stands for an amount in a list.
 * @param {number[]} amount
 */
function makeFigure(amount) {
	if (!isDiff)
		return make('span', { className: 'figure' }, formatShare(sharesOf(amount)[0]));

	const text = formatChange(amount);
	const trend = text.startsWith('+') ? 'grew' : Number(text) === 0 ? '' : 'shrank';

	return make('span', { className: `figure ${trend}` }, text);
}

/** @param {number[]} amount */
function describeAmount(amount) {
	const shares = formatShares(sharesOf(amount));
	const parts = [isDiff ? `${shares} (${formatChange(amount)} points)` : shares,
		amount.map(formatWeight).join(ARROW)];

	if (data.sides.some(side => side.nsPerWeight && side.unit !== 'ns')) {
		parts.push(amount.map((weight, side) =>
			formatDuration(weight * data.sides[side].nsPerWeight)).join(ARROW));
	}
	return parts.join(isDiff ? '\n' : ', ');
}

/** @param {[string, string][]} pairs */
function makeDefinitions(pairs) {
	return make('dl', {}, ...pairs.flatMap(([term, text]) =>
		[make('dt', {}, term), make('dd', {}, text)]));
}
