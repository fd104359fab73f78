"""Finding the separators and line breaks of a text, 64 bytes at a time."""

import numpy as np

from yearone.kernels.compiling import ONE, ZERO, compiled, inlined, read_only
from yearone.kernels.intrinsics import STRIDE, count_ones, in_range, trailing_zeros
from yearone.support.arrays import Array

LF, CR, QUOTE = b'\n\r"'
SPARE = STRIDE + 16
"""How many entries `list_bounds` may write past the last that it needs."""


def contains(text: Array, byte: int) -> bool:
    """What `byte in text` gives, for any byte but 0."""
    return _contains(*with_end(text), byte)


def with_end(text: Array) -> tuple[Array, Array]:
    """The text, and a copy of its last stride with zeros after it, which is safe to read past."""
    end, last = np.zeros(STRIDE + 1, np.uint8), text[(len(text) - 1) // STRIDE * STRIDE :]
    end[: len(last)] = last
    return read_only(text), end


@compiled
def _contains(text: Array, end: Array, byte: int) -> bool:
    for origin, start, stop in _stretches(text, end):
        for at in range(start, stop, STRIDE):
            if in_range(origin + at, byte, byte):
                return True
    return False


@compiled
def count_lines(text: Array, end: Array) -> tuple[int, bool]:
    """How many lines the text has, and whether it is plain ASCII."""
    lines, others = ZERO, ZERO
    for origin, start, stop in _stretches(text, end):
        for at in range(start, stop, STRIDE):
            lines += count_ones(_line_ends(origin + at))
            others |= in_range(origin + at, 0x80, 0xFF)
    return int(lines), not others


@compiled
def list_bounds(
    text: Array, end: Array, separator: int, bounds: Array, firsts: Array
) -> tuple[bool, bool]:
    """Fill in the byte at which each field starts, and with which of those each line starts.

    Quotes are not heeded. Says whether `bounds` had room, and whether there is any quote.
    """
    bounds[0] = firsts[0] = quotes = ZERO
    fields = lines = ONE
    for origin, start, stop in _stretches(text, end):
        for at in range(start, stop, STRIDE):
            if np.int64(fields) + SPARE > len(bounds) or np.int64(lines) + SPARE > len(firsts):
                return False, False
            breaks = _line_ends(origin + at)
            ends = breaks | in_range(origin + at, separator, separator)
            quotes |= in_range(origin + at, QUOTE, QUOTE)

            # Each loop writes a few entries, needed or not: a varying number would be slower.
            to, lines = lines, lines + count_ones(breaks)
            while True:
                for _ in range(2):
                    firsts[to] = fields + count_ones(ends & (breaks ^ breaks - ONE)) - ONE
                    breaks, to = breaks & breaks - ONE, to + ONE
                if not breaks:
                    break
            to, fields = fields, fields + count_ones(ends)
            while True:
                for _ in range(10):
                    bounds[to] = at + 1 + np.int64(trailing_zeros(ends))
                    ends, to = ends & ends - ONE, to + ONE
                if not ends:
                    break
    return True, bool(quotes)


@inlined
def _stretches(text: Array, end: Array) -> tuple[tuple[int, int, int], ...]:
    """Two stretches to scan: the text up to its last stride, and the padded copy of that stride.

    Each is the address that byte 0 of the text would have, a start and a stop.
    """
    last = max(len(text) - 1, 0) // STRIDE * STRIDE
    body, copy = int(np.intp(text.ctypes.data)), int(np.intp(end.ctypes.data))
    return (body, 0, last), (copy - last, last, len(text))


@inlined
def _line_ends(address: int) -> np.uint64:
    return in_range(address, LF, LF) | in_range(address, CR, CR) & ~in_range(address + 1, LF, LF)
