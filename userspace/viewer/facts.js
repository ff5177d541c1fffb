// SPDX-License-Identifier: GPL-2.0-only
// What was recorded, where, and what was lost.
'use strict';

/**
 * @param {string} key
 * @param {string|number} value
 */
function formatFact(key, value) {
	if (typeof value === 'string')
		return value;
	if (key === 'begin_ns' || key === 'end_ns')
		return new Date(value / 1e6).toISOString().replace(/T(.*)\..*/, ' $1 UTC');
	if (key.endsWith('_ns'))
		return formatDuration(value);
	return wholeNumber.format(value);
}

/** @param {string} key */
function factsFor(key) {
	return data.sides.map(({ facts }) =>
		Object.hasOwn(facts, key) ? formatFact(key, facts[key]) : '');
}

function makeFactsTable() {
	const keys = new Set(data.sides.flatMap(side => Object.keys(side.facts)));
	const rows = [...keys].map(key => make('tr', {},
		make('th', { scope: 'row' }, key.replace(/_ns$/, '')),
		...factsFor(key).map(value => make('td', {}, value))));
	const headings = ['', ...SIDE_NAMES].map(name => make('th', {}, name));

	return make('table', {}, make('tr', { hidden: !isDiff }, ...headings), ...rows);
}

function describeRecording() {
	const wholes = rowTables.map(rows => [...rows.weight].reduce((a, b) => a + b, 0));
	const weights = sides.map(({ sum }, index) =>
		(sum === wholes[index] ? '' : `${formatBareWeight(sum, index)} of `) +
		formatWeight(wholes[index], index));
	const where = ['host', 'release', 'arch'];
	// A strip tells the time itself.
	const keys = bars.length ? where : ['elapsed_ns', ...where, 'begin_ns'];

	return [weights, ...keys.map(factsFor)]
		.map(values => [...new Set(values)].filter(Boolean).join(ARROW))
		.filter(Boolean).join(' \u00b7 ');
}

function setUpFacts() {
	const notes = data.sides.flatMap((side, index) =>
		side.notes.map(note => isDiff ? `${SIDE_NAMES[index]}: ${note}` : note));
	const warning = byId('warning', HTMLButtonElement);

	document.title = `${data.title} \u00b7 kprof`;
	byId('title', HTMLElement).textContent = data.title;
	byId('recording', HTMLElement).append(
		make('h2', {}, 'Losses and notes'),
		make('ul', { id: 'notes' }, ...notes.map(note => make('li', {}, note))),
		make('p', { hidden: notes.length > 0 }, 'Nothing to warn of.'),
		make('h2', {}, 'Facts'), makeFactsTable());
	warning.hidden = !notes.length;
	warning.textContent = notes.join(' \u00b7 ');
	warning.onclick = () => update({ tab: 'recording' });
	watch(['selection'], () => byId('summary', HTMLElement).textContent = describeRecording());
}
