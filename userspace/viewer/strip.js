// SPDX-License-Identifier: GPL-2.0-only
// The time strip: a bar for each stretch of time. Choosing some narrows every view to them.
'use strict';

const TICKS = 8;
const STRIDES = [1, 2, 3, 5, 6, 10, 12, 24, 36, 48];
// Swedish writes dates and times as ISO 8601 does.
const dayFormat = new Intl.DateTimeFormat('sv', { dateStyle: 'short' });
const secondFormat = new Intl.DateTimeFormat('sv', { timeStyle: 'medium' });
const minuteFormat = new Intl.DateTimeFormat('sv', { timeStyle: 'short' });
const zoneFormat = new Intl.DateTimeFormat('en', { timeZoneName: 'short' });

/**
 * In local time, as --since and --until take it.
 * @param {number} first
 * @param {number} last
 */
function describeBars(first, last) {
	const [begin, end] = [bars[first].begin, bars[last].end];
	const endDay = dayFormat.format(end) === dayFormat.format(begin) ? '' :
		`${dayFormat.format(end)} `;
	const zone = zoneFormat.formatToParts(end).at(-1)?.value;

	return `${dayFormat.format(begin)} ${secondFormat.format(begin)} to ` +
		`${endDay}${secondFormat.format(end)} ${zone}`;
}

/** @param {number} bar */
function followsGap(bar) {
	const { begin, end } = bars[bar];

	return bar > 0 && begin - bars[bar - 1].end > (end - begin) / 10;
}

function makeTimeTicks() {
	const stride = STRIDES.find(each => each * TICKS >= bars.length);
	const format = bars.some(bar => bar.end - bar.begin > 50e3) ? minuteFormat : secondFormat;
	let lastDay = dayFormat.format(bars[0].begin);

	return bars.flatMap(({ begin }, bar) => {
		if (bar % (stride ?? bars.length))
			return [];

		const day = dayFormat.format(begin);
		const tick = make('span', {}, (day === lastDay ? '' : `${day.slice(5)} `) +
			format.format(begin));

		lastDay = day;
		tick.style.left = `${100 * bar / bars.length}%`;
		return tick;
	});
}

class Strip {
	constructor() {
		this.area = byId('bars', HTMLElement);
		this.columns = bars.map((_, bar) => make('div',
			{ className: followsGap(bar) ? 'after-gap' : '' }, make('i', {})));
		this.area.append(...this.columns);
		/** The ends of the choice: where it began, and where it was taken to. */
		this.anchor = 0;
		this.reach = 0;
	}

	/** @param {PointerEvent} event */
	barAt(event) {
		const { left, width } = this.area.getBoundingClientRect();

		return Math.floor((event.clientX - left) / width * bars.length);
	}

	/**
	 * @param {number} bar
	 * @param {boolean} extend
	 */
	choose(bar, extend) {
		const chosen = state.selection[TIME];
		const reach = Math.max(0, Math.min(bar, bars.length - 1));

		if (extend && chosen.size && reach === this.reach)
			return;
		this.reach = reach;
		if (!extend || !chosen.size)
			this.anchor = reach;
		update({
			selection: selectionWith(TIME, new Set([...bars.keys()].slice(
				Math.min(this.anchor, reach), Math.max(this.anchor, reach) + 1))),
		});
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const from = state.selection[TIME].size ? this.reach : null;

		runKey({
			ArrowLeft: () => this.choose((from ?? bars.length) - 1, event.shiftKey),
			ArrowRight: () => this.choose((from ?? -1) + 1, event.shiftKey),
			Home: () => this.choose(0, event.shiftKey),
			End: () => this.choose(bars.length - 1, event.shiftKey),
		}, event);
	}

	/** Heights are weight for each second recorded, so a short interval is no dip. */
	draw() {
		const [rows] = rowTables;
		const chosen = state.selection[TIME];
		const weights = new Float64Array(bars.length);

		forSelectedRows(rows, selectionWith(TIME, new Set()),
			row => weights[rows.bar[row]] += rows.weight[row]);

		const rates = weights.map((weight, bar) => weight / (bars[bar].elapsed || 1));
		const most = Math.max(...rates) || 1;

		this.columns.forEach((column, bar) => {
			column.style.setProperty('--share', `${100 * rates[bar] / most}%`);
			column.title = `${describeBars(bar, bar)}\n` +
				formatWeight(weights[bar], 0);
			column.ariaSelected = String(chosen.has(bar));
		});
		byId('period', HTMLElement).textContent = chosen.size ?
			describeBars(Math.min(...chosen), Math.max(...chosen)) :
			describeBars(0, bars.length - 1);
		byId('all-time', HTMLElement).hidden = !chosen.size;
		byId('strip-hint', HTMLElement).hidden = chosen.size > 0;
	}
}

function setUpStrip() {
	if (!bars.length)
		return;

	const strip = new Strip();
	const { area } = strip;

	byId('strip', HTMLElement).hidden = false;
	byId('times', HTMLElement).append(...makeTimeTicks());
	byId('all-time', HTMLElement).onclick = () =>
		update({ selection: selectionWith(TIME, new Set()) });
	area.onpointerdown = event => {
		if (event.button)
			return;
		area.setPointerCapture(event.pointerId);
		strip.choose(strip.barAt(event), event.shiftKey);
	};
	area.onpointermove = event => {
		if (area.hasPointerCapture(event.pointerId))
			strip.choose(strip.barAt(event), true);
	};
	area.onkeydown = event => strip.press(event);
	watch(['selection'], () => strip.draw());
}
