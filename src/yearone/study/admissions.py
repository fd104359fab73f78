"""A student may have been admitted more than once."""

import numpy as np
import pyarrow as pa

from yearone.kernels.dictionary_encoding import encode
from yearone.support import arrays

_UNKNOWN = 9999


def best_admissions(admissions: pa.Table) -> pa.Table:
    """A row a student, with their highest `grade` and their earliest `year`."""
    student = arrays.column(admissions, "student").dictionary_encode()
    count, codes = len(student.dictionary), arrays.codes(student)
    grade, year = np.full(count, -np.inf), np.full(count, _UNKNOWN, np.int16)
    np.maximum.at(grade, codes, np.asarray(admissions["grade"]))
    np.minimum.at(year, codes, np.asarray(admissions["year"].fill_null(_UNKNOWN)))
    columns = {"grade": grade, "year": pa.array(year, mask=year == _UNKNOWN)}
    return arrays.only(pa.table({"student": student.dictionary, **columns}), grade > -np.inf)


def rows_of(students: pa.StringArray, admitted: pa.Table) -> pa.Array:
    """Where each of the students stands among the admitted, or null."""
    everyone = encode(pa.concat_arrays([arrays.column(admitted, "student"), students]))
    rows = arrays.codes(everyone)[len(admitted) :]
    return pa.array(rows, mask=rows >= len(admitted))
