// SPDX-License-Identifier: GPL-2.0-only
// The flame graph: what is on view, and how the pointer and the keys change that.
'use strict';

class Graph {
	constructor() {
		this.scroller = byId('scroller', HTMLElement);
		this.canvas = byId('canvas', HTMLCanvasElement);
		this.painter = new Painter(this.canvas);
		this.tree = new FrameTree();
		this.zoomed = this.tree.root;
		/** Where the arrow keys are. */
		this.cursor = this.tree.root;
		/** @type {Span} */
		this.view = this.tree.root;
		this.dragged = 0;
		this.stale = false;

		this.canvas.onpointerdown = () => this.dragged = 0;
		this.canvas.onpointermove = event => this.onPointerMove(event);
		this.canvas.onpointerleave = () => this.hover(undefined);
		this.canvas.onclick = event => this.onClick(event);
		this.canvas.onwheel = event => this.onWheel(event);
		this.scroller.onscroll = () => this.draw();
		this.scroller.onkeydown = event => this.onKey(event);
		new ResizeObserver(() => this.draw()).observe(this.scroller);
	}

	/** Follows a change of state, and keeps the zoom if the same path is still there. */
	rebuild() {
		const before = this.tree;

		this.tree = new FrameTree();
		this.zoomTo(this.tree.follow(before.inverted === this.tree.inverted &&
			before.root.fn === this.tree.root.fn ? this.zoomed.path() : []));
	}

	/** One click changes several things, and they share one picture. */
	draw() {
		if (this.stale)
			return;
		this.stale = true;
		queueMicrotask(() => {
			this.stale = false;
			this.drawNow();
		});
	}

	drawNow() {
		const { painter, scroller } = this;

		if (!scroller.clientWidth)
			return;
		painter.layOut(this.tree, this.view, scroller);
		byId('extent', HTMLElement).style.height = `${painter.rows.length * ROW_HEIGHT}px`;
		painter.paint(scroller.scrollTop, scroller.clientHeight, this.zoomed.depth);
		this.outline('cursor', this.cursor, this.cursor.depth);
		byId('cursor', HTMLElement).hidden = !this.cursor.parent;
		this.hover(undefined);
		byId('nothing', HTMLElement).hidden = this.tree.root.width > 0;
		byId('reset', HTMLButtonElement).disabled = !this.isZoomed();
		showColourKey(this.view.width);
	}

	isZoomed() {
		return this.zoomed !== this.tree.root || this.view.width < this.tree.root.width;
	}

	/** @param {Frame} frame */
	zoomTo(frame) {
		this.zoomed = this.view = frame;
		this.moveCursor(frame);
	}

	/**
	 * Shows any span, as far as it lies within the root.
	 * @param {number} start
	 * @param {number} width
	 */
	pan(start, width) {
		const whole = this.tree.root.width;

		width = Math.min(whole, Math.max(width, whole * 1e-9));
		this.view = { start: Math.max(0, Math.min(start, whole - width)), width };
		while (this.zoomed.parent && !holds(this.zoomed, this.view))
			this.zoomed = this.zoomed.parent;
		this.draw();
	}

	/** @param {Frame} frame */
	moveCursor(frame) {
		const top = frame.depth * ROW_HEIGHT;
		const { scrollTop, clientHeight } = this.scroller;

		this.cursor = frame;
		if (!holds(this.view, frame) && !holds(frame, this.view))
			this.zoomed = this.view = frame;
		this.scroller.scrollTop = Math.min(top, Math.max(scrollTop,
			top + 3 * ROW_HEIGHT - clientHeight));
		byId('status', HTMLElement).textContent = this.tree.root.width ?
			`${nameOf(frame.fn)}: ` +
			describeAmount(frame.amount).replaceAll('\n', ', ') : '';
		this.draw();
	}

	selectCursor() {
		update({ selected: isHeading(this.cursor.fn) ? NONE : this.cursor.fn });
	}

	/**
	 * @param {string} id
	 * @param {Span} span
	 * @param {number} depth
	 */
	outline(id, span, depth) {
		const { x, width } = this.painter.place(span);

		Object.assign(byId(id, HTMLElement).style, {
			left: `${x}px`, top: `${depth * ROW_HEIGHT}px`,
			width: `${width}px`, height: `${ROW_HEIGHT - 1}px`,
		});
	}

	/** @param {MouseEvent|undefined} event */
	hover(event) {
		const box = event && this.painter.boxAt(event.offsetX, event.offsetY);

		byId('hovered', HTMLElement).hidden = !box;
		this.canvas.style.cursor = box ? 'pointer' : '';
		if (!box)
			return hideTooltip();
		this.outline('hovered', box.span, box.frame.depth);
		showTooltip(box, this.tree, event);
	}

	/** @param {PointerEvent} event */
	onPointerMove(event) {
		if (event.buttons & 1)
			this.dragged += Math.abs(event.movementX);
		if (event.buttons & 1 && this.isDragging())
			this.pan(this.painter.shareAt(-event.movementX), this.view.width);
		else
			this.hover(event);
	}

	/** A hand that clicks moves a little too. */
	isDragging() {
		return this.dragged > 5;
	}

	/** @param {MouseEvent} event */
	onClick(event) {
		const box = this.painter.boxAt(event.offsetX, event.offsetY);

		if (!box || this.isDragging())
			return;
		if (box.merged) {
			// The first of them must become wide enough to be seen.
			this.pan(box.span.start, Math.min(box.span.width, 100 * box.frame.width));
		} else {
			this.zoomTo(box.frame);
			this.selectCursor();
		}
	}

	/** @param {WheelEvent} event */
	onWheel(event) {
		const { start, width } = this.view;

		if (event.ctrlKey || event.metaKey) {
			const anchor = this.painter.shareAt(event.offsetX);
			const factor = Math.exp(Math.max(-50, Math.min(event.deltaY, 50)) / 100);

			this.pan(anchor - (anchor - start) * factor, width * factor);
		} else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
			this.pan(this.painter.shareAt(event.deltaX), width);
		} else {
			return;
		}
		event.preventDefault();
	}

	/** @param {KeyboardEvent} event */
	onKey(event) {
		const { cursor, tree, zoomed } = this;
		/** @type {Keys} */
		const keys = {
			ArrowUp: () => this.moveCursor(cursor.parent ?? cursor),
			ArrowDown: () => this.moveCursor(tree.childrenOf(cursor)
				.find(child => holds(child, this.view)) ??
				tree.childrenOf(cursor)[0] ?? cursor),
			ArrowLeft: () => this.moveCursor(tree.beside(cursor, -1)),
			ArrowRight: () => this.moveCursor(tree.beside(cursor, 1)),
			Enter: () => this.zoomTo(cursor),
			Backspace: () => this.zoomTo(widerAncestor(zoomed)),
		};

		if (runKey(keys, event))
			this.selectCursor();
	}
}

/**
 * @param {Span} outer
 * @param {Span} inner
 */
function holds(outer, inner) {
	const slack = inner.width * 1e-6;

	return outer.start <= inner.start + slack && rightOf(outer) >= rightOf(inner) - slack;
}

/** @param {Frame} frame */
function widerAncestor(frame) {
	let ancestor = frame;

	while (ancestor.parent && holds(frame, ancestor))
		ancestor = ancestor.parent;
	return ancestor;
}
