// SPDX-License-Identifier: GPL-2.0-only
// Sortable tables of functions, and the one of their weights.
'use strict';

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} className
 * @property {(fn: number) => number|string} key Numbers sort downwards at first, text upwards.
 * @property {(fn: number, cell: HTMLElement) => void} fill
 */

/**
 * @param {string} title
 * @param {'functionSelf'|'functionTotal'} field
 * @returns {Column[]}
 */
function weightColumns(title, field) {
	const amount = (/** @type {number} */ fn) => sides.map(side => side[field][fn]);
	/** @type {Column[]} */
	const weights = sides.map((_, side) => ({
		title: isDiff ? SIDE_NAMES[side].toLowerCase() : data.sides[0].unit,
		className: 'number detail',
		key: fn => sides[side][field][fn],
		fill(fn, cell) {
			cell.title = describeAmount(amount(fn));
			cell.append(isDiff ? formatShare(sharesOf(amount(fn))[side]) :
				formatBareWeight(amount(fn)[side], side));
		},
	}));

	return [{
		title: isDiff ? `\u0394 ${title}` : title,
		className: 'number',
		key: fn => rankOf(amount(fn)),
		fill(fn, cell) {
			withBar(cell, rankOf(amount(fn))).append(makeFigure(amount(fn)));
		},
	}, ...weights];
}

/** @type {Column} */
const NAME_COLUMN = {
	title: 'Function', className: 'function',
	key: fn => nameOf(fn),
	fill: (fn, cell) => cell.append(...makeName(fn).slice(0, 2)),
};

class FunctionTable {
	/**
	 * @param {string} tab Whose panel it fills.
	 * @param {Column[]} columns
	 * @param {(fn: number) => boolean} includes
	 */
	constructor(tab, columns, includes, sortedBy = columns[0]) {
		this.tab = tab;
		this.columns = columns;
		this.includes = includes;
		this.sortedBy = sortedBy;
		this.reversed = false;
		/** @type {number[]} The functions that pass the search, in order. */
		this.order = [];
		this.limit = 200;
		this.body = make('tbody', { className: 'rows' });
		this.more = make('button', { className: 'more' });
		this.empty = make('p', { className: 'empty' }, 'No functions to show.');
		this.headings = this.columns.map(column => make('th',
			{ className: column.className },
			make('button', { onclick: () => this.sortBy(column) }, column.title)));

		byId(tab, HTMLElement).append(
			make('table', {}, make('thead', {}, make('tr', {}, ...this.headings)),
				this.body),
			this.more, this.empty);
		byId(tab, HTMLElement).onkeydown = event => runKey({
			ArrowUp: () => this.step(-1),
			ArrowDown: () => this.step(1),
		}, event);
		this.more.onclick = () => this.showMore();
	}

	/** @param {Column} column */
	sortBy(column) {
		this.reversed = column === this.sortedBy && !this.reversed;
		this.sortedBy = column;
		this.draw();
	}

	showMore() {
		this.limit *= 4;
		this.draw();
	}

	/** @param {number} step */
	step(step) {
		const index = Math.max(0, this.order.indexOf(state.selected) + step);

		if (index >= this.order.length)
			return;
		while (index >= this.limit)
			this.showMore();
		update({ selected: this.order[index] });
		this.body.rows[index].scrollIntoView({ block: 'nearest' });
	}

	draw() {
		const { key, className } = this.sortedBy;
		const descending = className.startsWith('number') !== this.reversed;

		this.order = listedFunctions
			.filter(this.includes)
			.filter(fn => matches?.[fn] ?? true)
			.map(fn => ({ fn, key: key(fn) }))
			.sort((a, b) => a.key === b.key ? 0 : a.key < b.key === descending ? 1 : -1)
			.map(entry => entry.fn);
		this.columns.forEach((column, index) => this.headings[index].ariaSort =
			column !== this.sortedBy ? null : descending ? 'descending' : 'ascending');
		this.body.replaceChildren(...this.order.slice(0, this.limit)
			.map(fn => this.makeRow(fn)));
		this.more.hidden = this.order.length <= this.limit;
		this.more.textContent = formatMore(this.order.length - this.limit);
		this.empty.hidden = this.order.length > 0;
		this.markSelected();
	}

	markSelected() {
		[...this.body.rows].forEach((row, index) =>
			row.ariaCurrent = String(this.order[index] === state.selected));
	}

	/** @param {number} fn */
	makeRow(fn) {
		return make('tr', { onclick: () => update({ selected: fn }) },
			...this.columns.map(({ className, fill }) => {
				const cell = make('td', { className });

				fill(fn, cell);
				return cell;
			}));
	}
}

/** @param {FunctionTable} table */
function setUpTable(table) {
	watch(['tab', 'selection', 'query', 'colouring', 'dark'], () => {
		if (state.tab === table.tab)
			table.draw();
	});
	watch(['selected'], () => table.markSelected());
}

function setUpFunctions() {
	setUpTable(new FunctionTable('functions', [
		...weightColumns('Self', 'functionSelf'),
		...data.hasStacks ? weightColumns('Total', 'functionTotal') : [],
		NAME_COLUMN,
		{
			title: 'Module', className: 'text detail',
			key: fn => moduleOf(fn).name,
			fill: (fn, cell) => cell.append(moduleOf(fn).name),
		},
	], fn => sides.some(side => side.functionTotal[fn])));
}
