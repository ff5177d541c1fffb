// SPDX-License-Identifier: GPL-2.0-only
// The profile, as output/html.c wrote it into the page.
'use strict';

/**
 * @typedef {[number, number, number]} Step From so many ns, to so many, there were so many calls.
 *
 * @typedef {object} Times
 * @property {number} fn
 * @property {Record<string, number|undefined>} figures By the titles of showtimes.
 * @property {Step[]} steps
 *
 * @typedef {object} Bar Of the time strip. All in ms.
 * @property {number} begin Since 1970.
 * @property {number} end
 * @property {number} elapsed The time recorded in it.
 *
 * @typedef {object} Side A profile. A comparison has two: the old, then the new.
 * @property {string} unit
 * @property {number} nsPerWeight 0 if the weight is not time.
 * @property {Record<string, string|number>} facts
 * @property {string[]} notes What was lost, and other reasons for doubt.
 * @property {Bar[]} bars Empty unless it has several intervals; never in a comparison.
 * @property {Times[]} times Empty unless calls were timed.
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {boolean} hasStacks Without stacks, each function stands under its module's heading.
 * @property {{name: string, hue: number, saturation: number}[]} modules Markers are in 0.
 * @property {{name: string, hue: number, saturation: number}[]} states Only of wall; 0 is none.
 * @property {{name: string, module: number, isHeading?: boolean, state?: number}[]} functions
 * @property {{name: string, values: string[]}[]} labels
 * @property {Side[]} sides
 */

const NONE = -1;
const FIRST_DIGIT = '?'.charCodeAt(0);
const DIGIT_BASE = 32;

/**
 * Reads a table of numbers, as put_number() wrote them, into one array for each field.
 * @param {string} id
 * @param {(Int32ArrayConstructor|Float64ArrayConstructor)[]} fields
 */
function readTable(id, fields) {
	const { text } = byId(id, HTMLScriptElement);
	let position = 0;

	function readNumber() {
		for (let number = 0, scale = 1; ; scale *= DIGIT_BASE) {
			const digit = text.charCodeAt(position++) - FIRST_DIGIT;

			if (!(digit >= DIGIT_BASE))
				return number + digit * scale;
			number += (digit - DIGIT_BASE) * scale;
		}
	}

	const records = readNumber();
	const columns = fields.map(Type => new Type(records));

	for (let record = 0; record < records; record++) {
		for (let field = 0; field < columns.length; field++)
			columns[field][record] = readNumber();
	}
	return columns;
}

/** @type {Data} */
const data = JSON.parse(byId('data', HTMLScriptElement).text);
const isDiff = data.sides.length > 1;
const isTimed = data.sides.some(side => side.times.length);
const { bars } = data.sides[0];
/** The place of the chosen bars in a selection, after the labels. */
const TIME = data.labels.length;
const functionCount = data.functions.length;
/** Every function that is code or a marker, in the order that settles ties. */
const listedFunctions = [...data.functions.keys()].filter(fn => !isHeading(fn))
	.sort((a, b) => nameOf(a) < nameOf(b) ? -1 : 1);

/** By side. Rows with the same labels share an origin; labels[label][origin] is a value. */
const rowTables = data.sides.map((_, side) => {
	const [stack, weight, origin] =
		readTable(`rows${side}`, [Int32Array, Float64Array, Int32Array]);
	const labels = readTable(`origins${side}`, data.labels.map(() => Int32Array));
	const [bar] = readTable(`bars${side}`, [Int32Array]);

	return { stack, weight, origin, labels, bar };
});

/** @typedef {typeof rowTables[0]} Rows */

/** The call tree in preorder: 0 is the root, and the descendants of s lie before endOf[s]. */
const { functionOf, parentOf, endOf } = readStacks();
const stackCount = functionOf.length;

function readStacks() {
	const [depthOf, functionOf] = readTable('stacks0', [Int32Array, Int32Array]);
	const parentOf = new Int32Array(depthOf.length);
	const endOf = new Int32Array(depthOf.length);
	const path = [0];

	for (let stack = 1; stack < depthOf.length; stack++) {
		path[depthOf[stack]] = stack;
		parentOf[stack] = path[depthOf[stack] - 1];
	}
	for (let stack = depthOf.length - 1; stack >= 0; stack--) {
		endOf[stack] ||= stack + 1;
		endOf[parentOf[stack]] ||= endOf[stack];
	}
	return { functionOf, parentOf, endOf };
}

/** @param {number} fn */
function isHeading(fn) {
	return data.functions[fn].isHeading ?? false;
}

/** @param {number} fn */
function nameOf(fn) {
	return data.functions[fn].name;
}

/** @param {number} fn */
function moduleOf(fn) {
	return data.modules[data.functions[fn].module];
}
