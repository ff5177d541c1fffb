// SPDX-License-Identifier: GPL-2.0-only
// What the user chose. Every part of the page draws itself from this alone.
'use strict';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

const state = {
	tab: isTimed ? 'timing' : data.hasStacks ? 'graph' : 'functions',
	selection: noChoices(),
	query: '',
	/** The function in the side panel. */
	selected: NONE,
	/** The function at the root of the graph. */
	focused: NONE,
	inverted: false,
	colouring: isDiff ? 'change' : data.states.length ? 'state' : 'module',
	/** The side that gives frames their widths; NONE for all sides equally. */
	widthSide: NONE,
	dark: prefersDark.matches,
};

/** @typedef {keyof typeof state} StateKey */

/** @type {{keys: StateKey[], react: () => void}[]} */
const watchers = [];

/**
 * Runs react now, and after each change to one of the keys. Earlier watchers run first.
 * @param {StateKey[]} keys
 * @param {() => void} react
 */
function watch(keys, react) {
	watchers.push({ keys, react });
	react();
}

/** @param {Partial<typeof state>} changes */
function update(changes) {
	const before = { ...state };

	Object.assign(state, changes);
	for (const { keys, react } of watchers) {
		if (keys.some(key => state[key] !== before[key]))
			react();
	}
}

/** @type {Weights[]} The selection's weights, by side. */
let sides = [];

watch(['selection'], () => {
	sides = rowTables.map(rows => new Weights(rows, state.selection));
});
watch(['dark'], () => document.documentElement.classList.toggle('dark', state.dark));
