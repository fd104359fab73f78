"""Which partition each row goes to."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.kernels.compiling import ONE, compiled, read_only
from yearone.kernels.string_views import GOLDEN_RATIO, fingerprints, mixed
from yearone.support import arrays
from yearone.support.arrays import Array, empty


class Partitioning(NamedTuple):
    places: Array
    """Where each row stands once those of a partition are together."""
    starts: Array
    """Where each partition starts then, with one more for the end."""

    def moved(self, values: Array) -> Array:
        """The values in their new order, each partition's together."""
        result = empty(len(values), values.dtype)
        _move(read_only(arrays.bits(values)), self.places, arrays.bits(result))
        return result

    def moved_back(self, values: Array) -> Array:
        result = empty(len(values), values.dtype)
        _move_back(values, self.places, result)
        return result

    def order(self) -> Array:
        """Which row stands at each place."""
        return self.moved(np.arange(len(self.places), dtype=np.uint32))


def by_hash(key: Sequence[pa.Array], partitions: int) -> Partitioning:
    hashes = reduce(lambda left, right: left * GOLDEN_RATIO + right, map(_hash, key))
    buckets = empty(len(hashes), np.uint32)
    _choose_buckets(hashes, partitions, buckets)
    return _in_buckets(buckets, partitions)


def by_range(key: pa.Array, boundaries: pa.ChunkedArray) -> Partitioning:
    """A partition for the keys up to each boundary, and a last one for the rest and for nulls."""
    found = pc.search_sorted(boundaries.combine_chunks(), arrays.plain(key))
    return _in_buckets(np.array(found.fill_null(len(boundaries)), np.uint32), len(boundaries) + 1)


def _hash(key: pa.Array) -> Array:
    """By value, since codes mean nothing outside this task."""
    if isinstance(key, pa.DictionaryArray):
        if not key.indices.null_count:
            return _hash(key.dictionary).take(arrays.codes(key))
        key = key.dictionary_decode()
    if key.type == pa.string():
        return fingerprints(key)
    from yearone.support import database  # Its hash is the same wherever one version of it runs.

    with database.single_threaded().cursor() as db:
        hashed = db.from_arrow(pa.table({"key": key})).project("hash(key)").to_arrow_table()
    return np.array(hashed[0])


def _in_buckets(buckets: Array, count: int) -> Partitioning:
    starts = np.zeros(count + 1, np.int64)
    _give_places(buckets, starts, np.empty(count, np.uint32))
    return Partitioning(buckets, starts)


@compiled
def _choose_buckets(hashes: Array, count: int, buckets: Array) -> None:
    for row in range(len(hashes)):
        # Mixed again, or the keys of one partition would all fall in one part of a hash table.
        spread = mixed(hashes[row]) >> np.uint64(32)
        buckets[row] = spread * np.uint64(count) >> np.uint64(32)


@compiled
def _give_places(buckets: Array, starts: Array, free: Array) -> None:
    """Replace each row's bucket with its place in the new order, and fill in `starts`."""
    for bucket in buckets:
        starts[bucket + ONE] += 1
    for bucket in range(len(free)):
        free[bucket] = starts[bucket]
        starts[bucket + 1] += starts[bucket]
    for row, bucket in enumerate(buckets):
        buckets[row] = free[bucket]
        free[bucket] += 1


@compiled
def _move(values: Array, places: Array, result: Array) -> None:
    for row in range(len(places)):
        result[places[row]] = values[row]


@compiled
def _move_back(values: Array, places: Array, result: Array) -> None:
    for row in range(len(places)):
        result[row] = values[places[row]]
