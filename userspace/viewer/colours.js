// SPDX-License-Identifier: GPL-2.0-only
// The colours of frames and of the swatches that explain them.
'use strict';

/** A change of this share of the width on view has the strongest colour. */
const STRONGEST_CHANGE = 0.1;

/** From 0 to 1, so that neighbours differ and a function looks the same everywhere. */
const tints = data.functions.map(({ name }) => {
	let hash = 0;

	for (let i = 0; i < name.length; i++)
		hash = Math.imul(hash + name.charCodeAt(i), 0x9e3779b1) >>> 1;
	return hash / 2 ** 31;
});

/**
 * @param {number} hue Negative for grey.
 * @param {number} tint
 */
function hueColour(hue, tint = 0.5) {
	const lightness = (state.dark ? 31 : 69) + 9 * tint;

	if (hue < 0)
		return `hsl(220 10% ${lightness + (state.dark ? -5 : 9)}%)`;
	return `hsl(${hue + 18 * (tint - 0.5)} ${state.dark ? 56 : 84}% ${lightness}%)`;
}

/** @param {number} fn */
function functionColour(fn) {
	const { hue } = moduleOf(fn);

	return hueColour(state.colouring === 'function' && hue >= 0 ? 360 * tints[fn] : hue,
		tints[fn]);
}

/** @param {number} change As a share of the width on view. */
function changeColour(change) {
	const strength = Math.sqrt(Math.min(1, Math.abs(change) / STRONGEST_CHANGE));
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
