// SPDX-License-Identifier: GPL-2.0-only
// Sums over the selected rows of one side.
'use strict';

/** @typedef {Set<number>[]} Choices For each label and for TIME, those chosen; none means all. */

/** @returns {Choices} */
function noChoices() {
	return Array.from({ length: TIME + 1 }, () => new Set());
}

/**
 * @param {Rows} rows
 * @param {Choices} selection
 * @param {(row: number) => void} visit
 */
function forSelectedRows(rows, selection, visit) {
	const passes = rows.labels[0].map((_, origin) => Number(rows.labels.every((values, label) =>
		!selection[label].size || selection[label].has(values[origin]))));
	const times = selection[TIME];

	for (let row = 0; row < rows.origin.length; row++) {
		if (passes[rows.origin[row]] && (!times.size || times.has(rows.bar[row])))
			visit(row);
	}
}

/**
 * The stacks that end in a wanted function and have none further up.
 * @param {(fn: number) => boolean} wanted
 */
function outermostStacks(wanted) {
	const found = [];

	for (let stack = 1; stack < stackCount;) {
		if (wanted(functionOf[stack])) {
			found.push(stack);
			stack = endOf[stack];
		} else {
			stack++;
		}
	}
	return found;
}

/** @param {number} fn */
function stacksOf(fn) {
	const found = [];

	for (let stack = 0; (stack = functionOf.indexOf(fn, stack + 1)) > 0;)
		found.push(stack);
	return found;
}

class Weights {
	/**
	 * @param {Rows} rows
	 * @param {Choices} selection
	 */
	constructor(rows, selection) {
		const self = new Float64Array(stackCount);

		forSelectedRows(rows, selection, row => self[rows.stack[row]] += rows.weight[row]);

		const total = self.slice();

		this.functionSelf = new Float64Array(functionCount);
		for (let stack = stackCount - 1; stack > 0; stack--) {
			total[parentOf[stack]] += total[stack];
			this.functionSelf[functionOf[stack]] += self[stack];
		}
		this.self = self;
		this.total = total;
		this.sum = total[0];
		this.functionTotal = this.totalsBy(functionOf.map((_, stack) => stack),
			stack => functionOf[stack]);
	}

	/**
	 * Adds each stack's total to a function. A stack within one that the same function
	 * already got is left out, so recursion counts once.
	 * @param {ArrayLike<number>} stacks In preorder.
	 * @param {(stack: number) => number} keyOf
	 */
	totalsBy(stacks, keyOf) {
		const totals = new Float64Array(functionCount);
		const countedUpTo = new Int32Array(functionCount);

		for (let i = 0; i < stacks.length; i++) {
			const stack = stacks[i];
			const key = keyOf(stack);

			if (stack >= countedUpTo[key]) {
				totals[key] += this.total[stack];
				countedUpTo[key] = endOf[stack];
			}
		}
		return totals;
	}

	/** @param {number} fn */
	callers(fn) {
		return this.totalsBy(stacksOf(fn).filter(stack => parentOf[stack]),
			stack => functionOf[parentOf[stack]]);
	}

	/** @param {number} fn */
	callees(fn) {
		const callees = [];

		for (const stack of stacksOf(fn)) {
			for (let callee = stack + 1; callee < endOf[stack]; callee = endOf[callee])
				callees.push(callee);
		}
		return this.totalsBy(Int32Array.from(callees).sort(), stack => functionOf[stack]);
	}

	moduleSelf() {
		const sums = new Float64Array(data.modules.length);

		for (const fn of listedFunctions)
			sums[data.functions[fn].module] += this.functionSelf[fn];
		return sums;
	}

	/** @param {number} weight */
	share(weight) {
		return this.sum ? weight / this.sum : 0;
	}
}
