// SPDX-License-Identifier: GPL-2.0-only
// The colours of frames and of the swatches that explain them.
'use strict';

/** A change of this share of the width on view has the strongest colour. */
const STRONGEST_CHANGE = 0.1;

/** Frames are light in both themes, unless they are faded or coloured by change. */
const FRAME_INK = '#14161a';

/** The canvas is faster with few colours. */
const TINTS = 16;
const MIDDLE_TINT = 0.5;

/** From 0 to 1, so that neighbours differ and a function looks the same everywhere. */
const tints = data.functions.map(({ name }) => {
	let hash = 0;

	for (let i = 0; i < name.length; i++)
		hash = Math.imul(hash + name.charCodeAt(i), 0x9e3779b1) >>> 1;
	return Math.floor(hash / 2 ** 31 * TINTS) / TINTS;
});

/**
 * @param {{hue: number, saturation: number}} colour
 * @param {number} tint
 */
function shade({ hue, saturation }, tint = MIDDLE_TINT) {
	const turned = hue + 18 * (tint - 0.5);

	return state.dark ? `hsl(${turned} ${0.8 * saturation}% ${58 + 9 * tint}%)` :
		`hsl(${turned} ${saturation}% ${70 + 9 * tint}%)`;
}

/** @type {string[]} By module or state, and tint. */
let shades = [];

watch(['colouring', 'dark'], () => shades = []);

/**
 * @param {number} index In data.states.
 * @param {number} tint
 */
function stateColour(index, tint) {
	return shades[(index + tint) * TINTS] ??= shade(data.states[index], tint);
}

/** @param {number} fn */
function functionColour(fn, tint = tints[fn]) {
	const { module } = data.functions[fn];

	if (state.colouring === 'state')
		return stateColour(data.functions[fn].state ?? 0, tint);
	return shades[(module + tint) * TINTS] ??= shade(state.colouring === 'function' && module ?
		{ hue: 360 * tint, saturation: 60 } : moduleOf(fn), tint);
}

/** @param {number} change As a share of the width on view. */
function changeColour(change) {
	const exact = Math.sqrt(Math.min(1, Math.abs(change) / STRONGEST_CHANGE));
	const strength = Math.round(exact * TINTS) / TINTS;
	const hue = change > 0 ? 6 : 214;

	return state.dark ? `hsl(${hue} ${68 * strength}% ${25 + 19 * strength}%)` :
		`hsl(${hue} ${90 * strength}% ${90 - 22 * strength}%)`;
}

/** @param {string} colour */
function makeSwatch(colour) {
	const swatch = make('span', { className: 'swatch' });

	swatch.style.background = colour;
	return swatch;
}
