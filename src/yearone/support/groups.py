"""Whole-column work on rows that a number puts in groups, such as each student's."""

import numpy as np
import pyarrow as pa

from yearone.support.arrays import Array


def pairs(left: Array, right: Array) -> tuple[Array, Array]:
    """A join: the positions in both of every two equal numbers, in the order of `left`."""
    sizes = np.bincount(right, minlength=left.max(initial=0) + 1)
    on_left = np.repeat(np.arange(len(left)), sizes[left])
    skipped = np.cumsum(sizes)[left] - np.cumsum(sizes[left])
    is_sorted = (right[1:] >= right[:-1]).all()  # Then the stable sort is one pass.
    return on_left, np.argsort(right, kind="stable" if is_sorted else None)[
        np.arange(len(on_left)) + skipped[on_left]
    ]


def best(groups: Array, count: int, *merits: Array) -> pa.Int64Array:
    """For each group, the row with the highest merit, or null. Later merits settle ties."""
    rows = np.arange(len(groups))
    for merit in merits:
        highest = np.full(count, -np.inf)
        np.maximum.at(highest, groups[rows], values := merit[rows].astype(np.float64))
        rows = rows[values == highest[groups[rows]]]
    chosen = np.full(count, -1)
    chosen[groups[rows]] = rows
    return pa.array(chosen, mask=chosen < 0)


def sums_from(starts: Array, amounts: Array) -> Array:
    """The sum of the whole numbers from each start up to the next."""
    before = np.zeros(len(amounts) + 1, np.int64)
    np.cumsum(amounts, out=before[1:])
    return np.diff(before[starts], append=before[-1])


def as_lists(groups: Array, count: int, values: Array | pa.Array) -> pa.ListArray:
    """A list of values for each group. The rows must be in order of group."""
    offsets = np.zeros(count + 1, np.int32)
    np.cumsum(np.bincount(groups, minlength=count), out=offsets[1:])
    return pa.ListArray.from_arrays(offsets, values)


def running_totals(groups: Array, count: int, places: Array, amounts: Array) -> pa.ListArray:
    """A list for each group: the sum of its amounts up to each place, from 0 to its last.

    The rows must be in order of group and then of place, with no place twice.
    """
    sizes, offsets = np.zeros(count, np.int32), np.zeros(count + 1, np.int32)
    np.maximum.at(sizes, groups, (places + 1).astype(np.int32))
    np.cumsum(sizes, out=offsets[1:])
    totals = np.zeros(offsets[-1] + 1, amounts.dtype)
    totals[offsets[groups] + places + 1] = amounts
    np.cumsum(totals, out=totals)
    return pa.ListArray.from_arrays(offsets, totals[1:] - np.repeat(totals[offsets[:-1]], sizes))
