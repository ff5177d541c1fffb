// SPDX-License-Identifier: GPL-2.0-only
// Brings the parts up. The search comes before those that show its matches.
'use strict';

function main() {
	setUpFacts();
	setUpSearch();
	setUpFilters();
	setUpStrip();
	setUpTabs();
	setUpFunctions();
	setUpTiming();
	setUpPanel();

	const graph = new Graph();

	setUpGraphControls(graph);
	setUpKeys(graph);
	watch(['selection', 'focused', 'inverted', 'widthSide'], () => graph.rebuild());
	watch(['tab', 'query', 'selected', 'colouring', 'dark'], () => graph.draw());
}

main();
