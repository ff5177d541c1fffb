# SPDX-License-Identifier: GPL-2.0-only
"""Writes recordings byte by byte from the format's description, independently of kprof's writer.

Prints the value of the Python expression in its argument.
"""
import struct
import sys
import zlib

END, STRINGS, FACTS, MODULES, FUNCTIONS, FRAMES, STACKS, TASKS, ROWS = range(1, 10)
TIMES, HISTOGRAM, EVENTS = range(10, 13)


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def header(version=1):
    return b"\x89KPROF\r\n" + struct.pack("<I", version)


def chunk(kind, payload=b""):
    start = struct.pack("<II", kind, len(payload))
    return start + struct.pack("<I", zlib.crc32(start + payload)) + payload


def strings(*texts):
    return chunk(STRINGS, b"".join(varint(len(text)) + text.encode() for text in texts))


def table(kind, *records):
    fields = (varint(field) for record in records for field in record)
    return chunk(kind, varint(len(records[0])) + b"".join(fields))


def recording(*chunks):
    """Frame 1 is in mod.outer, and frame 2 in mod.inner#2."""
    return (header() + strings("mod", "outer", "inner") + table(MODULES, [1]) +
            table(FUNCTIONS, [1, 2, 0], [1, 3, 1]) + table(FRAMES, [1, 4], [2, 8]) +
            b"".join(chunks) + chunk(END))


def chain(depth):
    return table(STACKS, [0, 1], *[[1, 1]] * (depth - 1)) + table(ROWS, [depth, 2, 7])


sys.stdout.buffer.write(eval(sys.argv[1]))
