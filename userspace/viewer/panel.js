// SPDX-License-Identifier: GPL-2.0-only
// The side panel: the selected function with its callers and callees, or else an overview.
'use strict';

/**
 * @param {string} title
 * @param {Float64Array[]} weights By side.
 * @param {number} limit
 * @param {(index: number) => HTMLElement} makeButton
 */
function makeSection(title, weights, limit, makeButton) {
	const entries = ranked(weights);
	const lines = makeLines(entries, limit, ({ index, amount, rank }) => {
		const button = makeButton(index);

		button.className = 'line';
		button.append(make('span', { title: describeAmount(amount) }, makeFigure(amount)));
		return withBar(button, rank && rank / entries[0].rank);
	});

	return make('section', { ariaLabel: title }, make('h2', {}, title),
		...lines.length ? lines : [make('p', { className: 'quiet' }, 'None')]);
}

/** @param {number} fn */
function makeFunctionButton(fn) {
	return make('button', { onclick: () => update({ selected: fn }) },
		...makeName(fn));
}

/** @param {number} index */
function makeModuleButton(index) {
	const { name, hue } = data.modules[index];
	const query = name ? `${name}.` : '/^\\[/';

	return make('button', { onclick: () => update({ query: state.query === query ? '' : query }) },
		makeSwatch(hueColour(hue)), make('span', { className: 'name' }, name || 'no module'),
		make('span', { className: 'module' }));
}

function makeOverview() {
	return [
		makeSection(isDiff ? 'Largest changes in self share' : 'Heaviest functions, by self',
			sides.map(side => side.functionSelf), 15, makeFunctionButton),
		makeSection('Modules', sides.map(side => side.moduleSelf()), 8, makeModuleButton),
	];
}

/** @param {number} fn */
function makeDetails(fn) {
	const summary = make('section', { ariaLabel: 'Function' },
		make('h3', {}, ...makeName(fn), make('button', {
			className: 'close', ariaLabel: 'Back to the overview',
			onclick: () => update({ selected: NONE }),
		}, '\u00d7')),
		makeDefinitions([
			['Total', describeAmount(sides.map(side => side.functionTotal[fn]))],
			['Self', describeAmount(sides.map(side => side.functionSelf[fn]))],
		]));
	const graphButton = (/** @type {string} */ text, /** @type {boolean} */ inverted) =>
		make('button', { onclick: () => update({ tab: 'graph', focused: fn, inverted }) }, text);

	if (!data.hasStacks)
		return [summary];
	summary.append(make('div', { className: 'controls' },
		graphButton('Graph its callers', true), graphButton('Graph its callees', false)));
	return [
		summary,
		makeSection('Callers', sides.map(side => side.callers(fn)), 10, makeFunctionButton),
		makeSection('Callees', sides.map(side => side.callees(fn)), 10, makeFunctionButton),
	];
}

function setUpPanel() {
	const panel = byId('panel', HTMLElement);

	watch(['selection', 'selected', 'colouring', 'dark'], () =>
		refill(panel, state.selected === NONE ? makeOverview() : makeDetails(state.selected)));
}
