// SPDX-License-Identifier: GPL-2.0-only
// The tree that the flame graph shows. It grows only where it is looked at, so the cost of a
// picture follows the size of the window, not of the profile.
'use strict';

/** With the event wall, each stack has the state of its root. */
const stateOf = new Uint8Array(data.states.length && stackCount);

for (let stack = 1; stack < stateOf.length; stack++)
	stateOf[stack] = stateOf[parentOf[stack]] || (data.functions[functionOf[stack]].state ?? 0);

class Frame {
	/**
	 * @param {number} fn
	 * @param {Frame|null} parent
	 */
	constructor(fn, parent) {
		this.fn = fn;
		this.parent = parent;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		/** Like width, a share of the selection. */
		this.start = 0;
		this.width = 0;
		this.amount = isDiff ? [0, 0] : [0];
		/** @type {number[]} The stacks whose weight this frame holds. */
		this.stacks = [];
		/** @type {number[]} Inverted: for each of them, the next stack on the way up. */
		this.next = [];
		/** @type {Frame[]|null} Widest first. */
		this.children = null;
	}

	/** 0 if its stacks differ in state, as they may in an inverted or focused graph. */
	state() {
		const first = stateOf[this.stacks[0]] ?? 0;

		return this.stacks.every(stack => stateOf[stack] === first) ? first : 0;
	}

	/** @returns {number[]} The functions from below the root down to here. */
	path() {
		return this.parent ? [...this.parent.path(), this.fn] : [];
	}
}

class FrameTree {
	constructor() {
		const { focused, inverted, widthSide } = state;
		const counted = widthSide === NONE ? sides : [sides[widthSide]];
		const fromLeaves = inverted && focused === NONE;

		this.inverted = inverted;
		this.weights = sides.map(side => fromLeaves ? side.self : side.total);
		this.scales = sides.map(side =>
			counted.includes(side) ? side.share(1) / counted.length : 0);
		this.root = new Frame(focused === NONE ? functionOf[0] : focused, null);

		if (focused !== NONE) {
			for (const stack of outermostStacks(fn => fn === focused))
				this.add(this.root, stack, parentOf[stack]);
		} else if (inverted) {
			for (let stack = 1; stack < stackCount; stack++) {
				if (this.widthOf(stack))
					this.add(this.root, stack, stack);
			}
			this.root.amount = sides.map(side => side.sum);
		} else {
			this.add(this.root, 0, 0);
		}
	}

	/** @param {number} stack */
	widthOf(stack) {
		let width = 0;

		for (let side = 0; side < this.weights.length; side++)
			width += this.weights[side][stack] * this.scales[side];
		return width;
	}

	/**
	 * @param {Frame} frame
	 * @param {number} stack
	 * @param {number} next
	 */
	add(frame, stack, next) {
		for (let side = 0; side < this.weights.length; side++)
			frame.amount[side] += this.weights[side][stack];
		frame.width += this.widthOf(stack);
		frame.stacks.push(stack);
		if (this.inverted)
			frame.next.push(next);
	}

	/** @param {Frame} frame */
	childrenOf(frame) {
		return frame.children ??= this.expand(frame);
	}

	/** @param {Frame} frame */
	expand(frame) {
		/** @type {Map<number, Frame>} */
		const byFunction = new Map();
		const childFor = (/** @type {number} */ stack) => {
			let child = byFunction.get(functionOf[stack]);

			if (!child) {
				child = new Frame(functionOf[stack], frame);
				byFunction.set(child.fn, child);
			}
			return child;
		};

		frame.stacks.forEach((stack, index) => {
			if (this.inverted) {
				const caller = frame.next[index];

				if (caller)
					this.add(childFor(caller), stack, parentOf[caller]);
				return;
			}
			for (let callee = stack + 1; callee < endOf[stack]; callee = endOf[callee])
				this.add(childFor(callee), callee, 0);
		});

		const children = [...byFunction.values()].filter(child => child.width)
			.sort((a, b) => b.width - a.width);
		let start = frame.start;

		for (const child of children) {
			child.start = start;
			start += child.width;
		}
		return children;
	}

	/**
	 * The frame at the end of a path, or the deepest one on it that this tree has.
	 * @param {number[]} path
	 */
	follow(path) {
		let frame = this.root;

		for (const fn of path) {
			const child = this.childrenOf(frame).find(child => child.fn === fn);

			if (!child)
				break;
			frame = child;
		}
		return frame;
	}

	/**
	 * The next frame of the same depth to the right (1) or left (-1).
	 * @param {Frame} frame
	 * @param {1|-1} step
	 */
	beside(frame, step) {
		for (let from = frame; from.parent; from = from.parent) {
			const siblings = this.childrenOf(from.parent);
			let found = siblings[siblings.indexOf(from) + step];

			if (!found)
				continue;
			while (found.depth < frame.depth && this.childrenOf(found).length)
				found = this.childrenOf(found).at(step > 0 ? 0 : -1) ?? found;
			return found;
		}
		return frame;
	}
}
