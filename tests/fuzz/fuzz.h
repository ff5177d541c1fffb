/* SPDX-License-Identifier: GPL-2.0-only */
/* libFuzzer's interface, whose own header is for C++. */
#ifndef KPROF_FUZZ_H
#define KPROF_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

#endif
