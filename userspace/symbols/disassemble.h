/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KPROF_DISASSEMBLE_H
#define KPROF_DISASSEMBLE_H

#include "symbols/object.h"

struct instruction {
	uint32_t offset;
	uint32_t text; /* safe to show */
};

struct instructions {
	TABLE(struct instruction);
	struct strings texts;
};

/*
 * Appends the instructions of the x86-64 or arm64 function at @address. Where it cannot, it tells
 * the user why and appends none.
 */
void disassemble(struct object *object, uint64_t address, uint64_t size,
		 struct instructions *instructions);

#endif
