"""Whole-column work on dictionary-encoded text.

A column of a million rows often has a few dozen distinct values. Deciding something about each
distinct value, then looking the answers up by code, is what keeps Python off the rows.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]


def column(table: pa.Table, name: str) -> pa.Array:
    """One column as a single array; if dictionary-encoded, with a single dictionary."""
    chunks = table[name]
    return chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()


def codes(text: pa.DictionaryArray) -> Array:
    """Each row's position in the dictionary. The column must have no nulls."""
    return np.asarray(text.indices)


def with_codes(text: pa.DictionaryArray, codes: Array) -> pa.DictionaryArray:
    """Other rows of the same dictionary."""
    return pa.DictionaryArray.from_arrays(codes, text.dictionary, safe=False)


def alphabetical_rank(text: pa.DictionaryArray) -> Array:
    """For each row, a number that sorts as its text does."""
    return np.asarray(pc.rank(text.dictionary), np.int32).take(codes(text))


def distinct(text: pa.Array) -> pa.Array:
    """The values that some row has. A dictionary may hold others too."""
    text = text.dictionary_encode()
    return text.dictionary.filter(np.bincount(codes(text), minlength=len(text.dictionary)) > 0)


def plain(values: pa.Array) -> pa.Array:
    """Without its dictionary, if it has one."""
    return values.dictionary_decode() if isinstance(values, pa.DictionaryArray) else values


def bits(numbers: Array) -> Array:
    """As unsigned integers, so that a loop that only moves them is compiled once for each size."""
    return numbers.view(f"u{numbers.itemsize}")


def lookup(text: pa.DictionaryArray, answer: Callable[[str], Any], dtype: Any) -> Array:
    """`answer(value)` for every row, worked out once for each distinct value."""
    return decoded(interpret(text, answer, dtype))


def interpret(
    text: pa.DictionaryArray, answer: Callable[[str], Any], dtype: Any
) -> pa.DictionaryArray:
    """Like `lookup`, but the answers keep the codes, and so cost nothing per row."""
    values = text.dictionary.to_pylist()
    answers = pa.array([answer(value) for value in values], pa.from_numpy_dtype(dtype))
    return pa.DictionaryArray.from_arrays(text.indices, answers, safe=False)


def decoded(numbers: pa.DictionaryArray) -> Array:
    rows: Array = numbers.dictionary_decode().to_numpy()
    return rows


def where(text: pa.DictionaryArray, test: Callable[[str], bool]) -> Array:
    """A row mask of `test(value)`. Costs nothing per row when no value passes."""
    return _by_row(text, np.array([test(value) for value in text.dictionary.to_pylist()], bool))


def equals(values: pa.Array, value: str | int) -> Array:
    """A row mask of the values, plain or dictionary-encoded, that are `value`."""
    if pa.types.is_dictionary(values.type):
        return _by_row(values, equals(values.dictionary, value))
    if value == "":
        is_empty: Array = np.asarray(pc.binary_length(values)) == 0
        return is_empty
    return np.asarray(pc.equal(values, value))


def is_null(answers: pa.DictionaryArray) -> Array:
    """A row mask of those that `interpret` found no answer for."""
    return _by_row(answers, np.asarray(answers.dictionary.is_null()))


def as_mask(flags: pa.BooleanArray) -> Array:
    """Arrow keeps a bit for each row, and NumPy a byte. NumPy is far quicker to convert them."""
    bits = np.unpackbits(np.frombuffer(flags.buffers()[1], np.uint8), bitorder="little")
    return bits[flags.offset : flags.offset + len(flags)].view(bool)


def as_flags(mask: Array) -> pa.BooleanArray:
    bits = pa.py_buffer(np.packbits(mask, bitorder="little"))
    return pa.BooleanArray.from_buffers(pa.bool_(), len(mask), [None, bits])


def only(rows: pa.Table, mask: Array) -> pa.Table:
    return rows if mask.all() else rows.filter(as_flags(mask))


def _by_row(text: pa.DictionaryArray, hits: Array) -> Array:
    return hits.take(codes(text)) if hits.any() else np.zeros(len(text), bool)


def raw_bytes(text: pa.StringArray) -> Array:
    """The bytes of all the values, end to end: a quick way to rule a character out."""
    _, offsets, content = text.buffers()
    if not len(text) or content is None:
        return np.zeros(0, np.uint8)
    start, end = np.frombuffer(offsets, np.int32)[[text.offset, text.offset + len(text)]]
    return np.frombuffer(content, np.uint8)[start:end]


def joined_keys(first: pa.StringArray, second: pa.StringArray) -> pa.StringArray:
    """Two keys as one, with a byte between them that UTF-8 never has."""
    parts = (each.view(pa.binary()) for each in (first, second))
    return pc.binary_join_element_wise(*parts, b"\xff").view(pa.string())


def rewrite(text: pa.Array, change: Callable[[pa.StringArray], pa.StringArray]) -> pa.Array:
    """Apply `change` to the values. Equal results share one code afterwards."""
    if not pa.types.is_dictionary(text.type):
        return change(text)
    changed = change(text.dictionary)
    if changed.equals(text.dictionary):
        return text
    return changed.dictionary_encode().take(text.indices)


def empty(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Arrow's allocator reuses memory, where NumPy's would fault fresh pages in for each split."""
    size = (shape if isinstance(shape, int) else math.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(pa.allocate_buffer(size), dtype).reshape(shape)
