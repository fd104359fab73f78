"""Giving each distinct value a small number, in loops that Numba compiles.

They take a few nanoseconds a row, where Arrow's general tables take ten to forty.
"""

import math
import operator
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import ONE, ZERO, compiled, read_only
from yearone.kernels.string_views import StringViews, are_equal_and_long, fingerprint, mixed
from yearone.support import arrays
from yearone.support.arrays import Array, empty


def group_codes(*given: Array | pa.DictionaryArray) -> tuple[list[Array], Array]:
    """The columns of the distinct rows of codes, and each row's place among those."""
    columns, lowest, bases = zip(*map(_with_range, given), strict=True)
    size = len(columns[0])
    codes = empty(size, np.int32)
    if math.prod(bases) <= 2 * size:
        firsts = _group_small(*_as_digits(columns, bases, lowest), math.prod(bases), codes)
    else:
        keys = as_one_number(columns, bases, lowest)
        attempts = (_group(keys, bits, codes) for bits in _table_bits(size))
        firsts = next(firsts for firsts in attempts if firsts is not None)
    return [column[firsts] for column in columns], codes


def _with_range(column: Array | pa.DictionaryArray) -> tuple[Array, int, int]:
    """The codes, the lowest that they can be, and how many there can be."""
    if isinstance(column, pa.DictionaryArray):
        return arrays.codes(column), 0, max(len(column.dictionary), 1)
    lowest = int(column.min()) if len(column) else 0
    return column, lowest, int(column.max(initial=lowest)) - lowest + 1


def as_one_number(
    digits: Sequence[Array], bases: Sequence[int], lowest: Sequence[int] = ()
) -> Array:
    """Each row's columns as the digits of one number, the first column being the lowest digit.

    Each column has its own base, and its `lowest` value is taken as 0.
    """
    numbers = empty(len(digits[0]), np.uint64)
    _weigh(*_as_digits(digits, bases, lowest), numbers)
    return numbers


def _as_digits(
    digits: Sequence[Array], bases: Sequence[int], lowest: Sequence[int]
) -> tuple[tuple[Array, ...], tuple[np.uint64, ...], np.uint64]:
    """The columns, what a unit of each is worth, and the number that their lowest values make."""
    weights = [math.prod(bases[:at]) for at in range(len(bases))]
    columns = tuple(read_only(each.astype(np.int32, copy=False)) for each in digits)
    origin = np.uint64(sum(map(operator.mul, lowest, weights, strict=False)) % 2**64)
    return columns, tuple(np.array(weights, np.uint64)), origin


def count_rows(*columns: Array | pa.DictionaryArray) -> tuple[list[Array], Array]:
    """The columns of the distinct rows of codes, and how often each occurs."""
    distinct, place = group_codes(*columns)
    return distinct, np.bincount(place, minlength=len(distinct[0]))


def count_pairs(
    first: pa.DictionaryArray, second: pa.DictionaryArray
) -> tuple[pa.Array, pa.Array, Array]:
    """The two values of each pair of codes that occurs, and how often it does."""
    codes, base = [arrays.codes(first), arrays.codes(second)], len(second.dictionary)
    if len(first.dictionary) * base <= max(len(first), 1 << 16):
        table = np.zeros((len(first.dictionary), base), np.int64)
        _tally(read_only(codes[0]), read_only(codes[1]), table)
        codes, counts = list(np.nonzero(table)), table[table > 0]
    else:
        codes, counts = count_rows(*codes)
    return first.dictionary.take(codes[0]), second.dictionary.take(codes[1]), counts


def encode(text: pa.StringArray | StringViews) -> pa.DictionaryArray:
    """What `dictionary_encode()` gives."""
    if not isinstance(text, StringViews):
        return text.dictionary_encode() if text.null_count else encode(StringViews.of(text))
    size = len(text.starts)
    codes, values, _ = encode_in_parts(text, np.arange(size, dtype=np.uint32), np.array([0, size]))
    return pa.DictionaryArray.from_arrays(codes, values, safe=False)


def encode_in_parts(
    text: pa.StringArray | StringViews, places: Array, starts: Array
) -> tuple[Array, pa.StringArray, Array]:
    """Move the values to their `places`, cut them into parts at `starts`, and encode each part.

    Returns the codes, the dictionaries end to end, and where each of those starts. One hash table
    for a whole split would fall out of the processor's cache, and be slower.
    """
    text = text if isinstance(text, StringViews) else StringViews.of(text)
    keys, codes = text.keys(places), empty(len(places), np.int32)
    distinct = empty(keys.shape, np.uint64)
    attempts = (
        _group_keys(*text.frozen(), keys, starts, bits, codes, distinct)
        for bits in _table_bits(int(np.diff(starts).max()))
    )
    firsts = next(firsts for firsts in attempts if firsts is not None)
    return codes, text.spelled(distinct[: firsts[-1]]), firsts


def _table_bits(rows: int) -> Iterator[int]:
    """Sizes of hash table to try in turn. A small one is fast, and is soon given up if it fills."""
    enough = rows.bit_length() + 1
    yield from range(16, enough, 3)
    yield enough


@compiled
def _weigh(
    digits: tuple[Array, ...], weights: tuple[np.uint64, ...], origin: np.uint64, numbers: Array
) -> None:
    for row in range(len(numbers)):
        number = ZERO
        for at in range(len(digits)):
            number += np.uint64(digits[at][row]) * weights[at]
        numbers[row] = number - origin


@compiled
def _group_small(
    digits: tuple[Array, ...],
    weights: tuple[np.uint64, ...],
    origin: np.uint64,
    limit: int,
    codes: Array,
) -> Array:
    """Like `_group`, for rows whose numbers are so low that each can have a slot of its own."""
    slots, firsts, count = np.zeros(limit, np.uint32), np.empty(limit, np.uint32), 0
    for row in range(len(codes)):
        key = ZERO - origin
        for at in range(len(digits)):
            key += np.uint64(digits[at][row]) * weights[at]
        if not slots[key]:
            firsts[count] = row
            count += 1
            slots[key] = count
        codes[row] = slots[key] - ONE
    return firsts[:count]


@compiled
def _group(keys: Array, bits: int, codes: Array) -> Array | None:
    """Fill in the codes, and give the first row of each. None if the table gets half full."""
    slots = np.zeros(1 << bits, np.uint32)  # One more than a code, so that 0 is a free slot.
    distinct, firsts = np.empty(1 << bits - 1, np.uint64), np.empty(1 << bits - 1, np.uint32)
    count, last, shift = 0, np.uint64(len(slots) - 1), np.uint64(64 - bits)
    for row in range(len(keys)):
        key = keys[row]
        slot = mixed(key) >> shift
        while slots[slot] and distinct[slots[slot] - ONE] != key:
            slot = slot + ONE & last
        entry = slots[slot]
        if not entry:
            if count == len(firsts):
                return None
            distinct[count], firsts[count] = key, row
            count += 1
            entry = slots[slot] = np.uint32(count)
        codes[row] = entry - ONE
    return firsts[:count]


@compiled
def _group_keys(
    text: Array,
    starts: Array,
    stops: Array,
    keys: Array,
    parts: Array,
    bits: int,
    codes: Array,
    distinct: Array,
) -> Array | None:
    """Like `_group`, for the keys of text, with codes that start from 0 again in each part.

    The table is not cleared between parts: a slot with an earlier part's code counts as free.
    """
    slots, firsts = np.zeros(1 << bits, np.uint32), np.zeros(len(parts), np.int64)
    count, last, shift = np.uint64(0), np.uint64(len(slots) - 1), np.uint64(64 - bits)
    for part in range(len(parts) - 1):
        earlier = count
        for row in range(np.uint64(parts[part]), np.uint64(parts[part + 1])):
            head, tail = keys[row, 0], keys[row, 1]
            slot = fingerprint(head, tail) >> shift
            while slots[slot] > earlier:
                code = slots[slot] - ONE
                other_head, other_tail = distinct[code, 0], distinct[code, 1]
                if head == other_head and (
                    tail == other_tail or are_equal_and_long(text, starts, stops, tail, other_tail)
                ):
                    break
                slot = slot + ONE & last
            if slots[slot] <= earlier:
                if count - earlier > last >> ONE:
                    return None
                distinct[count, 0], distinct[count, 1] = head, tail
                slots[slot] = count = count + ONE
            codes[row] = slots[slot] - ONE - earlier
        firsts[part + 1] = count
    return firsts


@compiled
def _tally(first: Array, second: Array, table: Array) -> None:
    for row in range(len(first)):
        table[np.uint32(first[row]), np.uint32(second[row])] += 1
