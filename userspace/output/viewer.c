// SPDX-License-Identifier: GPL-2.0-only
#include "output/viewer.h"

#define EMBED(symbol, contents)                                                     \
	__asm__(".pushsection .rodata\n.globl " #symbol "\n" #symbol ":\n" contents \
		".byte 0\n.popsection")
#define VIEWER_FILE(name) ".incbin \"viewer/" name "\"\n"

/* clang-format off */
EMBED(viewer_page, VIEWER_FILE("page.html"));
EMBED(viewer_style, VIEWER_FILE("page.css"));
/* What runs at once comes after all that it uses. */
EMBED(viewer_script,
	VIEWER_FILE("dom.js") VIEWER_FILE("data.js") VIEWER_FILE("weights.js")
	VIEWER_FILE("state.js") VIEWER_FILE("format.js") VIEWER_FILE("colours.js")
	VIEWER_FILE("lists.js") VIEWER_FILE("search.js") VIEWER_FILE("filters.js")
	VIEWER_FILE("frames.js") VIEWER_FILE("painter.js") VIEWER_FILE("tooltip.js")
	VIEWER_FILE("graph.js") VIEWER_FILE("table.js") VIEWER_FILE("histogram.js")
	VIEWER_FILE("timing.js") VIEWER_FILE("panel.js") VIEWER_FILE("strip.js")
	VIEWER_FILE("facts.js") VIEWER_FILE("controls.js") VIEWER_FILE("main.js"));
/* clang-format on */
