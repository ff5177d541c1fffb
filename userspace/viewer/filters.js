// SPDX-License-Identifier: GPL-2.0-only
// One menu for each label: task, CPU, context and so on.
'use strict';

/**
 * @param {number} label
 * @param {Set<number>} chosen
 */
function selectionWith(label, chosen) {
	return state.selection.map((other, index) => index === label ? chosen : other);
}

class Filter {
	/** @param {number} label */
	constructor(label) {
		this.label = label;
		this.summary = make('summary', {});
		this.finder = make('input', {
			type: 'search', placeholder: 'Find', ariaLabel: 'Find',
			hidden: data.labels[label].values.length <= 12,
			oninput: () => this.list(),
		});
		/** @type {HTMLElement} */
		this.lines = make('div', { className: 'choices' });
		this.menu = make('details', { ariaLabel: data.labels[label].name });

		const all = make('button', { className: 'more' }, 'Show all');

		all.onclick = () => this.clear();
		this.menu.ontoggle = () => this.list();
		this.menu.append(this.summary,
			make('div', { className: 'menu' }, this.finder, this.lines, all));
	}

	clear() {
		update({ selection: selectionWith(this.label, new Set()) });
		this.list();
	}

	/** @param {number} value */
	toggle(value) {
		const chosen = new Set(state.selection[this.label]);

		if (!chosen.delete(value))
			chosen.add(value);
		update({ selection: selectionWith(this.label, chosen) });
	}

	/** Each value's share of what the other menus let through, by side. */
	shares() {
		return rowTables.map(rows => {
			const sums = new Float64Array(data.labels[this.label].values.length);
			const values = rows.labels[this.label];

			forSelectedRows(rows, selectionWith(this.label, new Set()),
				row => sums[values[rows.origin[row]]] += rows.weight[row]);

			const whole = sums.reduce((a, b) => a + b, 0);

			return sums.map(sum => sum && sum / whole);
		});
	}

	list() {
		if (!this.menu.open)
			return;

		const bySide = this.shares();
		const chosen = state.selection[this.label];
		const wanted = this.finder.value.toLowerCase();
		const entries = data.labels[this.label].values
			.map((name, value) =>
				({ name, value, shares: bySide.map(side => side[value]) }))
			.filter(entry => entry.name.toLowerCase().includes(wanted) &&
				(entry.shares.some(Boolean) || chosen.has(entry.value)))
			.sort((a, b) => Math.max(...b.shares) - Math.max(...a.shares));

		this.lines.replaceChildren(...makeLines(entries, 50, ({ name, value, shares }) =>
			withBar(make('label', { className: 'line' },
				make('input', {
					type: 'checkbox', checked: chosen.has(value),
					onchange: () => this.toggle(value),
				}),
				make('span', { className: 'name', title: name }, name),
				make('span', { className: 'module' }),
				make('span', { className: 'figure' }, formatShares(shares))),
			Math.max(...shares))));
	}

	showChoice() {
		const { name, values } = data.labels[this.label];
		const chosen = [...state.selection[this.label]];
		const text = chosen.length > 2 ? `${chosen.length} of ${values.length}` :
			chosen.map(value => values[value]).join(', ') || 'all';

		this.summary.replaceChildren(make('span', { className: 'quiet' }, `${name} `),
			make('span', { className: 'name' }, text));
		this.summary.classList.toggle('active', chosen.length > 0);
	}
}

/** @param {EventTarget|null} inside The menu that holds this stays open. */
function closeMenus(inside = null) {
	const open = [...document.querySelectorAll('details')]
		.filter(menu => menu.open && !(inside instanceof Node && menu.contains(inside)));

	for (const menu of open)
		menu.open = false;
	return open.length > 0;
}

function setUpFilters() {
	data.labels.forEach(({ values }, label) => {
		if (values.length < 2)
			return;

		const filter = new Filter(label);

		byId('filters', HTMLElement).append(filter.menu);
		watch(['selection'], () => filter.showChoice());
	});
	document.addEventListener('pointerdown', event => closeMenus(event.target));
	document.addEventListener('focusin', event => closeMenus(event.target));
}
