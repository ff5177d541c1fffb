// SPDX-License-Identifier: GPL-2.0-only
// The figures of the frame under the pointer.
'use strict';

/**
 * @param {Frame} frame
 * @param {FrameTree} tree
 */
function describeFrame(frame, tree) {
	/** @type {[string, string][]} */
	const figures = [['Total', describeAmount(frame.amount)]];

	if (!tree.inverted && !isHeading(frame.fn)) {
		figures.push(['Self', describeAmount(sides.map(side =>
			frame.stacks.reduce((sum, stack) => sum + side.self[stack], 0)))]);
	}
	if (frame.parent?.parent && !isDiff) {
		figures.push(['Share', `${formatShare(frame.width / frame.parent.width)} of ` +
			nameOf(frame.parent.fn)]);
	}
	return [make('h3', {}, ...makeName(frame.fn)), makeDefinitions(figures)];
}

/**
 * @param {Box} box
 * @param {FrameTree} tree
 * @param {MouseEvent} pointer
 */
function showTooltip(box, tree, pointer) {
	const tooltip = byId('tooltip', HTMLElement);
	const gap = 14;

	tooltip.replaceChildren(...box.merged ?
		[`${wholeNumber.format(box.merged)} too thin to draw, ` +
			`${formatShare(box.span.width)} together. Click to zoom.`] :
		describeFrame(box.frame, tree));
	tooltip.hidden = false;

	const { offsetWidth, offsetHeight } = tooltip;
	const x = Math.max(0, Math.min(pointer.clientX + gap, innerWidth - offsetWidth - gap));
	const fitsBelow = pointer.clientY + gap + offsetHeight < innerHeight;
	const y = pointer.clientY + (fitsBelow ? gap : -gap - offsetHeight);

	tooltip.style.translate = `${x}px ${y}px`;
}

function hideTooltip() {
	byId('tooltip', HTMLElement).hidden = true;
}
