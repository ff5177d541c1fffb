// SPDX-License-Identifier: GPL-2.0-only
// The tabs, the graph's buttons and the keys that work everywhere.
'use strict';

/** @typedef {Record<string, () => void>} Keys By KeyboardEvent.key. */

/**
 * @param {Keys} keys
 * @param {KeyboardEvent} event
 */
function runKey(keys, event) {
	if (event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(keys, event.key))
		return false;
	event.preventDefault();
	keys[event.key]();
	return true;
}

const tabs = [...byId('tabs', HTMLElement).querySelectorAll('button')];

// The last is that of timed calls.
if (!isTimed)
	tabs.pop()?.remove();

function focusView() {
	byId(state.tab === 'graph' ? 'scroller' : state.tab, HTMLElement).focus();
}

function setUpTabs() {
	for (const tab of tabs)
		tab.onclick = () => update({ tab: tab.value });
	watch(['tab'], () => {
		for (const tab of tabs) {
			tab.ariaSelected = String(tab.value === state.tab);
			byId(tab.value, HTMLElement).hidden = tab.value !== state.tab;
		}
		focusView();
	});
}

/** @param {number} viewWidth */
function showColourKey(viewWidth) {
	const scale = byId('scale', HTMLElement);
	const points = Number((100 * STRONGEST_CHANGE * viewWidth).toPrecision(2));

	scale.hidden = !['change', 'state'].includes(state.colouring);
	if (state.colouring === 'state') {
		scale.replaceChildren(...data.states.slice(1).flatMap(each =>
			[makeSwatch(shade(each)), ` ${each.name.slice(1, -1)}\u2003`]));
	}
	if (state.colouring !== 'change')
		return;
	scale.replaceChildren(`\u2212${points} `,
		...[-1, -0.5, -0.15, 0, 0.15, 0.5, 1].map(part =>
			makeSwatch(changeColour(part * STRONGEST_CHANGE))),
		` +${points} points`);
}

/** @param {Graph} graph */
function setUpGraphControls(graph) {
	const invert = byId('invert', HTMLButtonElement);
	const unfocus = byId('unfocus', HTMLButtonElement);
	const colouring = byId('colouring', HTMLSelectElement);
	const widths = byId('widths', HTMLSelectElement);

	if (!isDiff)
		document.querySelectorAll('.diff-only').forEach(element => element.remove());
	if (!data.states.length)
		document.querySelectorAll('.wall-only').forEach(element => element.remove());
	invert.onclick = () => update({ inverted: !state.inverted });
	unfocus.onclick = () => update({ focused: NONE });
	colouring.onchange = () => update({ colouring: colouring.value });
	widths.onchange = () => update({ widthSide: Number(widths.value) });
	byId('reset', HTMLButtonElement).onclick = () => {
		graph.zoomTo(graph.tree.root);
		focusView();
	};
	watch(['inverted', 'focused', 'colouring'], () => {
		invert.ariaPressed = String(state.inverted);
		colouring.value = state.colouring;
		unfocus.hidden = state.focused === NONE;
		unfocus.textContent = unfocus.hidden ? '' :
			`${state.inverted ? 'Callers' : 'Callees'} of ` +
			`${nameOf(state.focused)} \u00d7`;
	});
}

/**
 * Takes back one thing, the most passing first.
 * @param {Graph} graph
 */
function stepBack(graph) {
	focusView();
	if (state.query)
		update({ query: '' });
	else if (state.tab === 'graph' && graph.isZoomed())
		graph.zoomTo(graph.tree.root);
	else if (state.focused !== NONE || state.selected !== NONE)
		update({ focused: NONE, selected: NONE });
	else if (state.selection.some(chosen => chosen.size))
		update({ selection: noChoices() });
}

/** @param {HTMLSelectElement} select */
function nextOption({ options, selectedIndex }) {
	return options[(selectedIndex + 1) % options.length].value;
}

/** @param {Graph} graph */
function setUpKeys(graph) {
	const help = byId('help', HTMLDialogElement);
	/** @type {Keys} */
	const whileTyping = {
		Escape: () => closeMenus() ? focusView() : stepBack(graph),
	};
	/** @type {Keys} */
	const keys = {
		...whileTyping,
		...Object.fromEntries(tabs.map((tab, index) => [index + 1, () => tab.click()])),
		'/': () => byId('search', HTMLInputElement).select(),
		'?': () => help.showModal(),
		'c': () => update({ colouring: nextOption(byId('colouring', HTMLSelectElement)) }),
		'f': () => update({
			tab: 'graph',
			focused: state.focused === state.selected ? NONE : state.selected,
		}),
		'i': () => update({ inverted: !state.inverted }),
		'n': () => selectNextMatch(1),
		'N': () => selectNextMatch(-1),
		's': () => byId('bars', HTMLElement).focus(),
		't': () => update({ dark: !state.dark }),
	};

	document.onkeydown = event => {
		const typing = document.activeElement?.matches('[type=search]');

		if (!help.open)
			runKey(typing ? whileTyping : keys, event);
	};
	byId('show-help', HTMLButtonElement).onclick = keys['?'];
	byId('theme', HTMLButtonElement).onclick = keys.t;
	help.onclick = () => help.close();
	prefersDark.onchange = event => update({ dark: event.matches });
}
