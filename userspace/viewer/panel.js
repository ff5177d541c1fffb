// SPDX-License-Identifier: GPL-2.0-only
// The side panel: the selected function with its callers and callees, or else an overview.
'use strict';

/**
 * @param {string} title
 * @param {Float64Array[]} weights By side.
 * @param {(index: number) => HTMLElement} makeButton
 * @param {number} whole The share that fills a bar, if that is more than the first entry's.
 */
function makeSection(title, weights, makeButton, whole = 0) {
	const entries = ranked(weights);
	const lines = makeLines(entries, 10, ({ index, amount, rank }) => {
		const button = makeButton(index);

		button.className = 'line';
		button.append(make('span', { title: describeAmount(amount) }, makeFigure(amount)));
		return withBar(button, rank && rank / Math.max(whole, entries[0].rank));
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
	const module = data.modules[index];
	const query = module.name ? `${module.name}:` : '[';
	const onclick = () => update({ query: state.query === query ? '' : query });
	// A module's colour would pass for a state's.
	const colour = state.colouring === 'state' ? data.states[0] : module;

	return make('button', { onclick }, makeSwatch(shade(colour)),
		make('span', { className: 'name' }, module.name || 'no module'),
		make('span', { className: 'module' }));
}

function makeFunctionsSection() {
	if (matches) {
		return makeSection('Matches, with their callees', sides.map(side =>
			side.functionTotal.map((total, fn) => matches?.[fn] ? total : 0)),
		makeFunctionButton);
	}
	return makeSection(isDiff ? 'Largest changes, in points' : 'Heaviest functions',
		sides.map(side => side.functionSelf), makeFunctionButton);
}

function makeOverview() {
	return [
		makeFunctionsSection(),
		makeSection('Modules', sides.map(side => side.moduleSelf()), makeModuleButton),
		make('p', { className: 'quiet advice', hidden: !isDiff },
			'Small changes may be noise. The table of kprof diff says which are not.'),
	];
}

/** @param {number} fn */
function makeDetails(fn) {
	const total = sides.map(side => side.functionTotal[fn]);
	const whole = rankOf(total);
	const summary = make('section', { ariaLabel: 'Function' },
		make('h3', {}, ...makeName(fn), make('button', {
			className: 'close', ariaLabel: 'Back to the overview',
			onclick: () => update({ selected: NONE }),
		}, '\u00d7')),
		makeDefinitions([
			['Total', describeAmount(total)],
			['Self', describeAmount(sides.map(side => side.functionSelf[fn]))],
		]));
	const graphButton = (/** @type {string} */ text, /** @type {boolean} */ inverted) =>
		make('button', {
			onclick: () => update({ tab: 'graph', focused: fn, inverted }),
		}, text);

	if (!data.hasStacks)
		return [summary, ...makeTimingSections(fn)];
	summary.append(make('div', { className: 'controls' },
		graphButton('Graph its callers', true), graphButton('Graph its callees', false)));
	return [
		summary,
		...makeTimingSections(fn),
		makeSection('Callers', sides.map(side => side.callers(fn)), makeFunctionButton,
			whole),
		makeSection('Callees', sides.map(side => side.callees(fn)), makeFunctionButton,
			whole),
	];
}

function setUpPanel() {
	const panel = byId('panel', HTMLElement);
	/** @type {HTMLElement[]|null} Kept, since ranking all functions would slow a zoom out. */
	let overview = null;
	/** @type {StateKey[]} */
	const keys = ['selection', 'query', 'colouring', 'dark'];

	watch(keys, () => overview = null);
	watch([...keys, 'selected'], () => refill(panel, state.selected === NONE ?
		overview ??= makeOverview() : makeDetails(state.selected)));
}
