// SPDX-License-Identifier: GPL-2.0-only
// Names with their figures, as the side panel, the table and the tooltip show them.
'use strict';

/** @param {number} fn */
function makeName(fn) {
	const name = nameOf(fn);

	return [
		makeSwatch(functionColour(fn)),
		make('span', { className: 'name', title: name }, name),
		make('span', { className: 'module' }, isHeading(fn) ? '' : moduleOf(fn).name),
	];
}

/**
 * The indexes that have weight on some side, most important first.
 * @param {Float64Array[]} weights By side.
 */
function ranked(weights) {
	const entries = [];

	for (let index = 0; index < weights[0].length; index++) {
		if (weights.some(side => side[index])) {
			const amount = weights.map(side => side[index]);

			entries.push({ index, amount, rank: rankOf(amount) });
		}
	}
	return entries.sort((a, b) => b.rank - a.rank);
}

/** @param {number} count */
function formatMore(count) {
	return `${wholeNumber.format(count)} more`;
}

/**
 * A list that shows its first entries, and more of them on request.
 * @template Entry
 * @param {Entry[]} entries
 * @param {number} limit
 * @param {(entry: Entry) => HTMLElement} makeLine
 * @returns {HTMLElement[]}
 */
function makeLines(entries, limit, makeLine) {
	const lines = entries.slice(0, limit).map(makeLine);
	const rest = entries.slice(limit);

	if (!rest.length)
		return lines;

	const more = make('button', { className: 'more' }, formatMore(rest.length));

	more.onclick = () => {
		const added = makeLines(rest, 4 * limit, makeLine);

		more.replaceWith(...added);
		added[0].focus();
	};
	return [...lines, more];
}
