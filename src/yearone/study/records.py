"""Which student a degree's record number stands for."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.kernels.dictionary_encoding import encode, group_codes
from yearone.kernels.string_views import fingerprints, take_text
from yearone.support import arrays
from yearone.support.arrays import Array


class Records:
    """An index of the records, sorted by hash, so that a look-up need not go through them all."""

    def __init__(self, records: pa.Table) -> None:
        degree, record, student = (
            arrays.column(records, name) for name in ("degree", "record", "student")
        )
        keys, students = encode(arrays.joined_keys(degree, record)), encode(student)
        (key, owner), _ = group_codes(arrays.codes(keys), arrays.codes(students))
        # Each array has a spare last entry, which stands for any record that is not listed.
        self._owners = np.bincount(key, minlength=len(keys.dictionary) + 1)
        self._students = pa.concat_arrays([students.dictionary, pa.array([""])])
        self._student = np.full(len(self._owners), len(students.dictionary), np.int32)
        is_sole = self._owners[key] == 1
        self._student[key[is_sole]] = owner[is_sole]

        self._keys, prints = keys.dictionary, fingerprints(keys.dictionary)
        self._order = np.argsort(prints)
        self._prints = prints[self._order]

    def owners(self, degree: pa.DictionaryArray, record: pa.Array) -> tuple[pa.Array, Array]:
        """Each row's student if it has just one, and how many the records give it."""
        record = encode(record)
        (degrees, numbers), pair = group_codes(arrays.codes(degree), arrays.codes(record))
        found = self._find(
            arrays.joined_keys(degree.dictionary.take(degrees), record.dictionary.take(numbers))
        )
        students = take_text(self._students, self._student[found])
        return take_text(students, pair), self._owners[found].take(pair)

    def _find(self, keys: pa.StringArray) -> Array:
        found, prints = np.full(len(keys), len(self._keys)), fingerprints(keys)
        rows = np.argsort(prints)
        first, last = (self._prints.searchsorted(prints[rows], side) for side in ("left", "right"))
        for step in range((last - first).max(initial=0)):  # Two keys may share a fingerprint.
            is_left = first + step < last
            asking, listed = rows[is_left], self._order[first[is_left] + step]
            is_same = arrays.as_mask(pc.equal(keys.take(asking), self._keys.take(listed)))
            found[asking[is_same]] = listed[is_same]
        return found
