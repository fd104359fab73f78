"""Processor instructions that Numba does not offer: unaligned words, vector compares, bit counts.

Each is written in LLVM's language, so it compiles for any processor. None checks its bounds.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

STRIDE = 64
_WORD = ir.IntType(64)


def _instruction(describe: Callable[..., Any]) -> Callable[..., np.uint64]:
    return cast(Callable[..., np.uint64], intrinsic(describe))


@_instruction
def load_word(_: Any, address: Any) -> Any:
    """The eight bytes that start there, the first of them lowest."""

    def build(_: Any, builder: ir.IRBuilder, signature: Any, given: Any) -> Any:
        return builder.load(builder.inttoptr(given[0], _WORD.as_pointer()), align=1)

    return types.uint64(types.uint64), build


@_instruction
def store_word(_: Any, address: Any, word: Any) -> Any:
    def build(_: Any, builder: ir.IRBuilder, signature: Any, given: Any) -> Any:
        builder.store(given[1], builder.inttoptr(given[0], _WORD.as_pointer()), align=1)

    return types.none(types.uint64, types.uint64), build


@_instruction
def in_range(_: Any, address: Any, lowest: Any, highest: Any) -> Any:
    """For each of the STRIDE bytes from the address on, a bit that says if it is in the range."""

    def build(_: Any, builder: ir.IRBuilder, signature: Any, given: Any) -> Any:
        address, *limits = given
        vector = ir.VectorType(ir.IntType(8), STRIDE)
        lane_0 = ir.Constant(ir.VectorType(ir.IntType(32), STRIDE), None)
        singles = (builder.insert_element(vector(None), each, ir.IntType(32)(0)) for each in limits)
        lowest, highest = (builder.shuffle_vector(each, each, lane_0) for each in singles)
        chunk = builder.load(builder.inttoptr(address, vector.as_pointer()), align=1)
        above, width = builder.sub(chunk, lowest), builder.sub(highest, lowest)
        return builder.bitcast(builder.icmp_unsigned("<=", above, width), _WORD)

    return types.uint64(types.intp, types.uint8, types.uint8), build


@_instruction
def count_ones(_: Any, bits: Any) -> Any:
    return types.uint64(bits), lambda _, builder, signature, given: builder.ctpop(given[0])


@_instruction
def trailing_zeros(_: Any, bits: Any) -> Any:
    may_be_zero = ir.IntType(1)(0)
    return types.uint64(bits), lambda _, builder, signature, given: builder.cttz(
        *given, may_be_zero
    )
