"""Finding the separators and line breaks of a text, 64 bytes at a time. None may be shorter."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from yearone.compiling import ONE, ZERO, compiled, inlined, read_only
from yearone.vectors import Array

LF, CR, QUOTE = b'\n\r"'
STRIDE = 64
SPARE = STRIDE + 16
"""How many entries `list_bounds` may write past the last that it needs."""


def contains(text: Array, byte: int) -> bool:
    """What `byte in text` gives, for a text of any length."""
    return byte in text if len(text) < STRIDE else _contains(read_only(text), byte)


@compiled
def _contains(text: Array, byte: int) -> bool:
    for at in range(0, len(text), STRIDE):  # noqa: SIM110 (Numba has no generators)
        if _between(text, at, byte, byte):
            return True
    return False


@compiled
def count_lines(text: Array) -> tuple[int, bool]:
    """Also says whether the text is plain ASCII."""
    lines, others = ZERO, ZERO
    for at in range(0, len(text), STRIDE):
        lines += _count_ones(_line_ends(text, at))
        others |= _between(text, at, 0x80, 0xFF)
    return int(lines), not others


@compiled
def list_bounds(text: Array, separator: int, bounds: Array, firsts: Array) -> tuple[bool, bool]:
    """Fill in the byte at which each field starts, and with which of those each line starts.

    Quotes are not heeded. Says whether `bounds` had room, and whether there is any quote.
    """
    bounds[0] = firsts[0] = quotes = ZERO
    fields = lines = ONE
    for at in range(0, len(text), STRIDE):
        if np.int64(fields) + SPARE > len(bounds) or np.int64(lines) + SPARE > len(firsts):
            return False, False
        breaks = _line_ends(text, at)
        ends = breaks | _between(text, at, separator, separator)
        quotes |= _between(text, at, QUOTE, QUOTE)

        # Each loop writes a few entries, needed or not: one of varying length would be slower.
        to, lines = lines, lines + _count_ones(breaks)
        while True:
            for _ in range(2):
                firsts[to] = fields + _count_ones(ends & (breaks ^ breaks - ONE)) - ONE
                breaks, to = breaks & breaks - ONE, to + ONE
            if not breaks:
                break
        to, fields = fields, fields + _count_ones(ends)
        while True:
            for _ in range(10):
                bounds[to] = at + 1 + np.int64(_trailing_zeros(ends))
                ends, to = ends & ends - ONE, to + ONE
            if not ends:
                break
    return True, bool(quotes)


@inlined
def _line_ends(text: Array, at: int) -> np.uint64:
    feeds = _between(text, at, LF, LF)
    is_feed_next = at + STRIDE < len(text) and text[np.uint64(at + STRIDE)] == LF
    before_feeds = feeds >> ONE | np.uint64(is_feed_next) << np.uint64(STRIDE - 1)
    return feeds | _between(text, at, CR, CR) & ~before_feeds


@inlined
def _between(text: Array, at: int, lowest: int, highest: int) -> np.uint64:
    """A bit for each byte from `at` on, set if it is in this range."""
    start = min(at, len(text) - STRIDE)
    return _compare(text, start, lowest, highest - lowest) >> np.uint64(at - start)


def _instruction(describe: Callable[..., Any]) -> Callable[..., np.uint64]:
    """What `describe` builds in LLVM's own terms, which it turns into any processor's."""
    return cast(Callable[..., np.uint64], intrinsic(describe))


@_instruction
def _compare(_: Any, text: Any, at: Any, lowest: Any, width: Any) -> Any:
    def build(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        array, at, *limits = arguments
        vector = ir.VectorType(ir.IntType(8), STRIDE)
        lane_0 = ir.Constant(ir.VectorType(ir.IntType(32), STRIDE), None)
        singles = (builder.insert_element(vector(None), each, ir.IntType(32)(0)) for each in limits)
        lowest, width = (builder.shuffle_vector(each, each, lane_0) for each in singles)
        start = builder.gep(context.make_array(text)(context, builder, array).data, [at])
        chunk = builder.load(builder.bitcast(start, vector.as_pointer()), align=1)
        is_between = builder.icmp_unsigned("<=", builder.sub(chunk, lowest), width)
        return builder.bitcast(is_between, ir.IntType(STRIDE))

    return types.uint64(text, types.int64, types.uint8, types.uint8), build


@_instruction
def _count_ones(_: Any, bits: Any) -> Any:
    return types.uint64(bits), lambda _, builder, signature, given: builder.ctpop(given[0])


@_instruction
def _trailing_zeros(_: Any, bits: Any) -> Any:
    may_be_zero = ir.IntType(1)(0)
    return types.uint64(bits), lambda _, builder, signature, given: builder.cttz(
        *given, may_be_zero
    )
