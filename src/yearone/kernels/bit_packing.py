"""A row's codes in several dictionaries, side by side in as few bytes as they need."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import ONE, compiled, read_only
from yearone.kernels.dictionary_encoding import as_one_number
from yearone.kernels.partitioning import Partitioning
from yearone.kernels.string_views import bytes_of, put_word, room_for, word_at
from yearone.support import arrays
from yearone.support.arrays import Array, empty

MOST_BITS = 64


def pack(codes: Sequence[Array], bits: Sequence[int], parts: Partitioning) -> pa.LargeListArray:
    """The bytes of each partition. Each column of `codes` takes its `bits`, from the lowest up."""
    width = -(-sum(bits) // 8)
    content = room_for(len(parts.places) * width)
    if codes:
        words = parts.moved(as_one_number(codes, [1 << each for each in bits]))
        _narrow(words, np.uint64(width), content)
    return pa.LargeListArray.from_arrays(parts.starts * width, content)


def unpack(
    packed: pa.LargeListArray,
    sizes: Array,
    shifts: pa.Array,
    bits: pa.Array,
    entries: Array,
    counts: pa.Array,
) -> Array:
    """One column of some packed blocks: each row's code, looked up among its block's entries.

    `entries` are those of all the blocks, end to end. The other arrays have one value a block.
    """
    rows, content = empty(int(sizes.sum()), entries.dtype), np.asarray(packed.flatten())
    widths = np.asarray(packed.value_lengths()) // sizes
    blocks = np.column_stack([sizes, widths, shifts, bits, counts]).astype(np.uint64)
    _look_up(bytes_of(content.data), blocks, read_only(arrays.bits(entries)), arrays.bits(rows))
    return rows


@compiled
def _narrow(words: Array, width: np.uint64, result: Array) -> None:
    for row in range(np.uint64(len(words))):
        put_word(result, row * width, words[row])


@compiled
def _look_up(content: Array, blocks: Array, entries: Array, rows: Array) -> None:
    start = np.uint64(0)
    for size, width, shift, bits, count in blocks:
        mask = (ONE << bits) - ONE
        if bits:
            for row in range(size):
                rows[row] = entries[word_at(content, start + row * width) >> shift & mask]
        else:
            for row in range(size):
                rows[row] = entries[min(row, count - ONE)]
        start, entries, rows = start + size * width, entries[count:], rows[size:]
