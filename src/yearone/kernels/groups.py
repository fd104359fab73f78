"""Aggregates of rows that a number from 0 puts in groups, such as each student's.

Each takes one pass. NumPy's own hold the GIL, and Arrow's hash the numbers first.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import compiled, read_only
from yearone.support.arrays import Array


class Groups(NamedTuple):
    of_row: Array
    size: int
    """How many groups there are. Some may have no row."""

    def sums(self, amounts: Array) -> Array:
        sums = np.zeros(self.size, np.int64)
        _add(self._numbers, read_only(amounts), sums)
        return sums

    def best(self, *merits: Array) -> pa.Int32Array:
        """Each group's first row with the highest merit, or null. Later merits settle ties."""
        chosen = np.full(self.size, -1, np.int32)
        _choose(self._numbers, np.array(merits, float), chosen)
        return pa.array(chosen, mask=chosen < 0)

    def lists(self, values: Array) -> pa.ListArray:
        """Each group's values. The rows must be in order of group."""
        return pa.ListArray.from_arrays(_offsets(self.sums(np.ones(len(values), bool))), values)

    def running_totals(self, places: Array, amounts: Array) -> pa.ListArray:
        """For each group, the sum of its amounts up to each place from 0 to its last.

        The rows must be in order of group and then of place. Those before place 0 are left out.
        """
        sizes = np.zeros(self.size, np.int64)
        _note_sizes(self._numbers, read_only(places), sizes)
        totals = np.zeros((offsets := _offsets(sizes))[-1], np.int64)
        _accumulate(self._numbers, read_only(places), read_only(amounts), offsets, totals)
        return pa.ListArray.from_arrays(offsets, totals)

    def join(self, wanted: Array) -> tuple[Array, Array]:
        """Each position in `wanted`, paired with each row of the group that it names."""
        sizes = self.sums(np.ones(len(self.of_row), bool))
        pairs = np.empty((2, sizes.take(wanted).sum()), np.int32)
        _pair(self._numbers, _offsets(sizes), Groups(wanted, self.size)._numbers, *pairs)
        return pairs[0], pairs[1]

    @property
    def _numbers(self) -> Array:
        return read_only(self.of_row.astype(np.int32, copy=False).view(np.uint32))


def _offsets(sizes: Array) -> Array:
    return np.cumulative_sum(sizes, dtype=np.int32, include_initial=True)


@compiled
def _add(groups: Array, amounts: Array, sums: Array) -> None:
    for row, group in enumerate(groups):
        sums[group] += amounts[row]


@compiled
def _choose(groups: Array, merits: Array, chosen: Array) -> None:
    for row, group in enumerate(groups):
        rival = row if chosen[group] < 0 else chosen[group]
        is_better = False
        for at in range(len(merits) - 1, -1, -1):
            own, other = merits[at, row], merits[at, rival]
            is_better = (own > other) | is_better & (own == other)
        chosen[group] = row if is_better else rival


@compiled
def _note_sizes(groups: Array, places: Array, sizes: Array) -> None:
    for row, group in enumerate(groups):
        sizes[group] = max(places[row] + 1, 0)


@compiled
def _accumulate(
    groups: Array, places: Array, amounts: Array, offsets: Array, totals: Array
) -> None:
    for row, group in enumerate(groups):
        if places[row] >= 0:
            totals[offsets[group] + places[row]] = amounts[row]
    for group in range(len(offsets) - 1):
        for at in range(offsets[group] + 1, offsets[group + 1]):
            totals[at] += totals[at - 1]


@compiled
def _pair(groups: Array, offsets: Array, wanted: Array, positions: Array, rows: Array) -> None:
    in_order, free = np.empty(len(groups), np.int32), offsets.copy()
    for row, group in enumerate(groups):
        in_order[free[group]] = row
        free[group] += 1
    count = 0
    for position, group in enumerate(wanted):
        for at in range(offsets[group], offsets[group + 1]):
            positions[count], rows[count] = position, in_order[at]
            count += 1
