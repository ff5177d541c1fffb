// SPDX-License-Identifier: GPL-2.0-only
// The search box, and which functions it matches.
'use strict';

/** @type {boolean[]|null} By function; null while nothing is searched for. */
let matches = null;

/**
 * Plain text unless it stands between slashes, since names such as [user] are full of symbols.
 * @param {string} text
 */
function compilePattern(text) {
	const expression = text.match(/^\/(.+)\/$/);

	return new RegExp(expression?.[1] ?? text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
}

/**
 * "mod.fn", "mod:fn" and "fn [mod]" look in one module, if there is one of that name.
 * @param {string} query
 */
function matchFunctions(query) {
	const parts = (query.match(/^(?<module>[^.:]+)[.:](?<text>.*)$/) ??
		query.match(/^(?<text>.*?) *\[(?<module>.+)\]$/))?.groups;
	const module = data.modules.find(({ name }) => name === parts?.module);
	const pattern = compilePattern(module && parts ? parts.text : query);

	return data.functions.map(({ name }, fn) =>
		!isHeading(fn) && (!module || moduleOf(fn) === module) && pattern.test(name));
}

/** @param {number} step */
function selectNextMatch(step) {
	const found = ranked(sides.map(side => side.functionTotal))
		.map(entry => entry.index).filter(fn => matches?.[fn]);
	const next = Math.max(found.indexOf(state.selected) + step, -1) % found.length;

	if (found.length)
		update({ selected: found.at(next) });
}

/** @param {boolean[]} matched */
function describeMatches(matched) {
	const stacks = outermostStacks(fn => matched[fn]);
	const amount = sides.map(side => stacks.reduce((sum, stack) => sum + side.total[stack], 0));

	return amount.some(Boolean) ? formatShares(sharesOf(amount)) : 'no match';
}

function setUpSearch() {
	const box = byId('search', HTMLInputElement);
	const result = byId('matched', HTMLOutputElement);

	box.oninput = () => update({ query: box.value, selected: NONE });
	box.onkeydown = event => {
		if (event.key === 'Enter')
			selectNextMatch(event.shiftKey ? -1 : 1);
	};
	watch(['query', 'selection'], () => {
		box.value = state.query;
		matches = null;
		try {
			if (state.query.trim())
				matches = matchFunctions(state.query.trim());
		} catch {
			result.value = 'bad pattern';
			return;
		}
		result.value = matches ? describeMatches(matches) : '';
	});
}
