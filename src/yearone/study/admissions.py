"""Which of a student's admissions stands for them in a degree."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.kernels.dictionary_encoding import encode
from yearone.support import arrays, groups


def admission_facts(students: pa.DictionaryArray, admissions: pa.Table) -> dict[str, pa.Array]:
    """For each career's student: the best grade with its route, and the earliest known year."""
    grade, route, year = (arrays.column(admissions, name) for name in ("grade", "route", "year"))
    career, row = groups.pairs(arrays.codes(students), _places_among(students, admissions))

    # Of equal grades, the route that is first in the alphabet, so that row order decides nothing.
    route = route.dictionary_encode()
    route_rank = np.asarray(pc.rank(route.dictionary), np.int64)[arrays.codes(route)]
    merits = np.asarray(grade)[row], -route_rank[row]
    chosen = pa.array(row).take(groups.best(career, len(students), *merits))

    dated = np.asarray(year.is_valid())[row]
    years = year.take(row[dated])
    return {
        "admission_grade": grade.take(chosen),
        "route": route.take(chosen),
        "admission_year": years.take(groups.best(career[dated], len(students), -np.asarray(years))),
    }


def _places_among(students: pa.DictionaryArray, admissions: pa.Table) -> arrays.Array:
    """Each admission's student, as a code of `students`. One who has no career gets a new code."""
    admitted = arrays.column(admissions, "student").dictionary_encode()
    everyone = encode(pa.concat_arrays([students.dictionary, admitted.dictionary]))
    return arrays.codes(everyone)[len(students.dictionary) :].take(arrays.codes(admitted))
