// SPDX-License-Identifier: GPL-2.0-only
// Lays the visible frames out in rows and paints them on the canvas.
'use strict';

const ROW_HEIGHT = 20;
/** Frames narrower than this many pixels are painted together, as one box. */
const THINNEST = 2;
/** Below the window, this many boxes of a row are enough to guess how deep the graph goes. */
const UNSEEN_BOXES = 64;
const LABEL_MARGIN = 4;
const SHORTEST_LABEL = 16;

/**
 * @typedef {{start: number, width: number}} Span Shares of the selection.
 * @typedef {{frame: Frame, span: Span, merged: number}} Box It stands for a frame alone or,
 *	where merged counts them, for that frame and the thinner siblings after it.
 */

/** @param {Span} span */
function rightOf(span) {
	return span.start + span.width;
}

/**
 * @param {Box} box
 * @param {boolean[]} matched
 */
function holdsMatch({ frame, merged }, matched) {
	const frames = merged ? frame.parent?.children?.slice(-merged) : null;

	return (frames ?? [frame]).some(each => matched[each.fn]);
}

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
		this.ratio = 1;
		this.brush = { colour: '', alpha: 1 };
		this.ink = '';
		this.faint = '';
		/** @type {Map<string, number>} */
		this.labelWidths = new Map();
	}

	/**
	 * Goes on for one window beyond what is visible, so that there is something to scroll to.
	 * @param {FrameTree} tree
	 * @param {Span} view
	 * @param {HTMLElement} scroller
	 */
	layOut(tree, view, { clientWidth: width, clientHeight: height, scrollTop }) {
		const thinnest = THINNEST * view.width / width;
		// Sums of shares are inexact, and a neighbour must not show at the edge.
		const left = view.start + thinnest / 100;
		const right = rightOf(view) - thinnest / 100;
		/** @type {Box[]} */
		let row = tree.root.width ? [{ frame: tree.root, span: tree.root, merged: 0 }] : [];

		Object.assign(this, { view, width, ratio: devicePixelRatio, rows: [] });
		for (let y = -scrollTop; row.length && y < 2 * height; y += ROW_HEIGHT) {
			const parents = y < height ? row : row.slice(0, UNSEEN_BOXES);

			this.rows.push(row);
			row = [];
			for (const { frame } of parents.filter(box => !box.merged))
				addBoxes(row, tree.childrenOf(frame), left, right, thinnest);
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
			?.find(({ span }) => share >= span.start && share < rightOf(span));
	}

	/**
	 * Where a share lies, on a whole pixel of the screen.
	 * @param {number} share
	 */
	xOf(share) {
		const x = (share - this.view.start) / this.view.width * this.width;

		return Math.round(Math.max(0, Math.min(x, this.width)) * this.ratio) / this.ratio;
	}

	/** @param {Span} span */
	place(span) {
		const x = this.xOf(span.start);
		const width = this.xOf(rightOf(span)) - x;

		return { x, width: width > 2 ? width - 1 : width };
	}

	/**
	 * @param {number} top How far the graph is scrolled.
	 * @param {number} height
	 * @param {number} zoomDepth Rows above it are only the path to the view.
	 */
	paint(top, height, zoomDepth) {
		const { canvas, context } = this;
		const style = getComputedStyle(canvas);

		this.ink = style.color;
		this.faint = style.getPropertyValue('--faint');
		this.top = top;
		this.brush = { colour: '', alpha: 1 };
		canvas.style.height = `${height}px`;
		canvas.width = Math.round(this.width * this.ratio);
		canvas.height = Math.round(height * this.ratio);
		context.scale(this.ratio, this.ratio);
		context.font = `${style.fontSize} ${style.fontFamily}`;
		context.textBaseline = 'middle';

		const visible = this.rows.slice(Math.floor(top / ROW_HEIGHT),
			Math.ceil((top + height) / ROW_HEIGHT));

		for (const row of visible) {
			for (const box of row)
				this.paintBox(box, box.frame.depth < zoomDepth);
		}
	}

	/**
	 * @param {Box} box
	 * @param {boolean} aboveZoom
	 */
	paintBox(box, aboveZoom) {
		const { context } = this;
		const { frame, span, merged } = box;
		const { x, width } = this.place(span);
		const y = frame.depth * ROW_HEIGHT - this.top;
		const room = width - 2 * LABEL_MARGIN;
		// No one colour is true of a wide crowd.
		const grey = matches ? !holdsMatch(box, matches) : merged && room > 0;
		const pale = !matches && !grey && (merged || aboveZoom);

		this.dip(grey ? this.faint : this.colourOf(frame, width), pale ? 0.45 : 1);
		context.fillRect(x, y, width, ROW_HEIGHT - 1);

		const underlined = frame.fn === state.selected && !merged;

		if (room < SHORTEST_LABEL && !underlined)
			return;
		this.dip(grey || pale || state.colouring === 'change' ? this.ink : FRAME_INK,
			grey ? 0.6 : 1);
		if (underlined)
			context.fillRect(x, y + ROW_HEIGHT - 3, width, 2);
		context.fillText(this.fit(merged ? formatMore(merged) : nameOf(frame.fn), room),
			x + LABEL_MARGIN, y + ROW_HEIGHT / 2);
	}

	/**
	 * Setting either on the canvas costs more than painting a box, even to the same value.
	 * @param {string} colour
	 * @param {number} alpha
	 */
	dip(colour, alpha) {
		if (colour !== this.brush.colour)
			this.context.fillStyle = this.brush.colour = colour;
		if (alpha !== this.brush.alpha)
			this.context.globalAlpha = this.brush.alpha = alpha;
	}

	/**
	 * @param {Frame} frame
	 * @param {number} width
	 */
	colourOf(frame, width) {
		if (state.colouring === 'change')
			return changeColour(changeOf(frame.amount) / this.view.width);
		if (state.colouring === 'state') {
			return stateColour(frame.state(),
				width > THINNEST ? tints[frame.fn] : MIDDLE_TINT);
		}
		// Slivers come by the thousand, and go untinted to spare changes of colour.
		if (width <= THINNEST && state.colouring === 'module')
			return functionColour(frame.fn, MIDDLE_TINT);
		return functionColour(frame.fn);
	}

	/**
	 * @param {string} name
	 * @param {number} room
	 */
	fit(name, room) {
		const whole = this.labelWidths.get(name) ?? this.context.measureText(name).width;

		this.labelWidths.set(name, whole);
		if (whole <= room)
			return name;
		for (let length = Math.floor(name.length * room / whole); length > 1; length--) {
			const label = name.slice(0, length - 1).replace(/\p{Cs}$/u, '') + '\u2026';

			if (this.context.measureText(label).width <= room)
				return label;
		}
		return '';
	}
}

/**
 * @param {Box[]} boxes
 * @param {Frame[]} siblings
 * @param {number} left
 * @param {number} right
 * @param {number} thinnest
 */
function addBoxes(boxes, siblings, left, right, thinnest) {
	for (let i = 0; i < siblings.length && siblings[i].start < right; i++) {
		const frame = siblings[i];

		if (frame.width < thinnest) {
			const { start } = frame;
			const width = rightOf(siblings[siblings.length - 1]) - start;

			boxes.push({ frame, span: { start, width }, merged: siblings.length - i });
			break;
		}
		if (rightOf(frame) > left)
			boxes.push({ frame, span: frame, merged: 0 });
	}
}
