// SPDX-License-Identifier: GPL-2.0-only
// Lays the visible frames out in rows and paints them on the canvas.
'use strict';

const ROW_HEIGHT = 20;
/** Frames narrower than this many pixels are painted together, as one box. */
const THINNEST = 1.5;
const LABEL_MARGIN = 4;

/**
 * @typedef {{start: number, width: number}} Span Shares of the selection.
 * @typedef {{frame: Frame, span: Span, merged: number}} Box It stands for a frame alone or,
 *	where merged counts them, for that frame and the thinner siblings after it.
 */

class Painter {
	/** @param {HTMLCanvasElement} canvas */
	constructor(canvas) {
		this.canvas = canvas;
		this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
		/** @type {Box[][]} By depth. */
		this.rows = [];
		/** @type {Span} */
		this.view = { start: 0, width: 1 };
		this.width = 0;
		this.top = 0;
		/** @type {number[]} By function. */
		this.labelWidths = [];
		/** @type {string[]} By function, for one picture. */
		this.colours = [];
	}

	/**
	 * @param {FrameTree} tree
	 * @param {Span} view
	 * @param {number} width In pixels, like bottom.
	 * @param {number} bottom
	 */
	layOut(tree, view, width, bottom) {
		const thinnest = THINNEST * view.width / width;
		// Sums of shares are inexact, and a neighbour must not show at the edge.
		const left = view.start + thinnest / 100;
		const right = view.start + view.width - thinnest / 100;
		/** @type {Box[]} */
		let row = tree.root.width ? [{ frame: tree.root, span: tree.root, merged: 0 }] : [];

		Object.assign(this, { view, width, rows: [] });
		while (row.length && this.rows.length * ROW_HEIGHT < bottom) {
			this.rows.push(row);
			row = row.flatMap(box => box.merged ? [] :
				boxesFor(tree.childrenOf(box.frame), left, right, thinnest));
		}
	}

	/** @param {number} x */
	shareAt(x) {
		return this.view.start + x / this.width * this.view.width;
	}

	/**
	 * @param {number} x
	 * @param {number} y
	 */
	boxAt(x, y) {
		const share = this.shareAt(x);

		return this.rows[Math.floor((y + this.top) / ROW_HEIGHT)]
			?.find(({ span }) => share >= span.start && share < span.start + span.width);
	}

	/**
	 * @param {Span} span
	 * @param {number} depth
	 */
	rectangle(span, depth) {
		const scale = this.width / this.view.width;
		const snap = (/** @type {number} */ share) => Math.round(devicePixelRatio *
			Math.max(0, Math.min(this.width, (share - this.view.start) * scale))) /
			devicePixelRatio;
		const x = snap(span.start);
		const width = snap(span.start + span.width) - x;

		return { x, y: depth * ROW_HEIGHT - this.top, width: width > 2 ? width - 1 : width };
	}

	/**
	 * @param {number} top How far the graph is scrolled.
	 * @param {number} height
	 * @param {number} zoomDepth Rows above it are only the path to the view.
	 */
	paint(top, height, zoomDepth) {
		const { canvas, context } = this;
		const style = getComputedStyle(canvas);
		const ink = style.color;
		const faint = style.getPropertyValue('--faint');

		this.top = top;
		this.colours = [];
		canvas.style.height = `${height}px`;
		canvas.width = Math.round(this.width * devicePixelRatio);
		canvas.height = Math.round(height * devicePixelRatio);
		context.scale(devicePixelRatio, devicePixelRatio);
		context.font = `${style.fontSize} ${style.fontFamily}`;
		context.textBaseline = 'middle';

		const visible = this.rows.slice(Math.floor(top / ROW_HEIGHT),
			Math.ceil((top + height) / ROW_HEIGHT));

		for (const { frame, span, merged } of visible.flat()) {
			const { x, y, width } = this.rectangle(span, frame.depth);
			const missed = matches && !matches[frame.fn];

			context.globalAlpha = frame.depth < zoomDepth && !matches ? 0.55 : 1;
			context.fillStyle = merged || missed ? faint : this.colourOf(frame);
			context.fillRect(x, y, width, ROW_HEIGHT - 1);
			if (merged)
				continue;
			context.fillStyle = ink;
			context.globalAlpha = missed ? 0.55 : 1;
			if (frame.fn === state.selected)
				context.fillRect(x, y + ROW_HEIGHT - 3, width, 2);
			if (width > 6 * LABEL_MARGIN) {
				context.fillText(this.fitLabel(frame.fn, width - 2 * LABEL_MARGIN),
					x + LABEL_MARGIN, y + ROW_HEIGHT / 2);
			}
		}
	}

	/** @param {Frame} frame */
	colourOf(frame) {
		if (state.colouring === 'change')
			return changeColour(changeOf(frame.amount) / this.view.width);
		return this.colours[frame.fn] ??= functionColour(frame.fn);
	}

	/**
	 * @param {number} fn
	 * @param {number} room
	 */
	fitLabel(fn, room) {
		const name = nameOf(fn);
		const whole = this.labelWidths[fn] ??= this.context.measureText(name).width;

		if (whole <= room)
			return name;
		for (let length = Math.floor(name.length * room / whole); length > 1; length--) {
			// Leaves no half of a surrogate pair.
			const label = name.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '') + '\u2026';

			if (this.context.measureText(label).width <= room)
				return label;
		}
		return '';
	}
}

/**
 * @param {Frame[]} siblings
 * @param {number} left
 * @param {number} right
 * @param {number} thinnest
 */
function boxesFor(siblings, left, right, thinnest) {
	/** @type {Box[]} */
	const boxes = [];

	for (let i = 0; i < siblings.length && siblings[i].start < right; i++) {
		const frame = siblings[i];

		if (frame.width < thinnest) {
			const last = siblings[siblings.length - 1];
			const span = { start: frame.start, width: last.start + last.width - frame.start };

			boxes.push({ frame, span, merged: siblings.length - i });
			break;
		}
		if (frame.start + frame.width > left)
			boxes.push({ frame, span: frame, merged: 0 });
	}
	return boxes;
}
