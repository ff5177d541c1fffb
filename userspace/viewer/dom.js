// SPDX-License-Identifier: GPL-2.0-only
// Making and finding elements. Text only ever enters the page as text nodes.
'use strict';

/** @typedef {Node|string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Content[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
	const element = Object.assign(document.createElement(tag), properties);

	element.append(...children);
	return element;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
function byId(id, type) {
	const element = document.getElementById(id);

	if (!(element instanceof type))
		throw new Error(`the page has no ${type.name} #${id}`);
	return element;
}

/**
 * Replaces the content of a list, and keeps the keyboard's focus in it.
 * @param {HTMLElement} list
 * @param {Content[]} children
 */
function refill(list, children) {
	const hadFocus = list.contains(document.activeElement);

	list.replaceChildren(...children);
	if (hadFocus) {
		const current = list.querySelector('[aria-current=true]');

		(current instanceof HTMLElement ? current : list).focus();
	}
}

/**
 * Shades the given share of an element's width.
 * @template {HTMLElement} Type
 * @param {Type} element
 * @param {number} share
 */
function withBar(element, share) {
	element.classList.add('bar');
	element.style.setProperty('--share', `${100 * share}%`);
	return element;
}
