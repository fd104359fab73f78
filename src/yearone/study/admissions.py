"""Which of a student's admissions stands for them in a degree."""

import numpy as np
import pyarrow as pa

from yearone.kernels.dictionary_encoding import encode
from yearone.kernels.groups import Groups
from yearone.support import arrays


def admission_facts(students: pa.DictionaryArray, admissions: pa.Table) -> dict[str, pa.Array]:
    """For each career's student: the best grade with its route, and the earliest known year."""
    grade, route, year = (arrays.column(admissions, name) for name in ("grade", "route", "year"))
    route, known_year = (
        route.dictionary_encode(),
        np.asarray(year.cast(pa.float64()).fill_null(np.inf)),
    )

    career, admission = _by_student(students, admissions).join(arrays.codes(students))
    by_career = Groups(career, len(students))

    def best(*merits: arrays.Array) -> pa.Array:
        return pa.array(admission).take(by_career.best(*(each.take(admission) for each in merits)))

    # Of equal grades, the route that is first in the alphabet, so that row order decides nothing.
    chosen = best(np.asarray(grade), -arrays.alphabetical_rank(route))
    return {
        "admission_grade": grade.take(chosen),
        "route": route.take(chosen),
        "admission_year": year.take(best(-known_year)),
    }


def _by_student(students: pa.DictionaryArray, admissions: pa.Table) -> Groups:
    """The admissions, in groups that are numbered like `students`."""
    admitted = arrays.column(admissions, "student").dictionary_encode()
    everyone = encode(pa.concat_arrays([students.dictionary, admitted.dictionary]))
    numbers = arrays.codes(everyone)[len(students.dictionary) :].take(arrays.codes(admitted))
    return Groups(numbers, len(everyone.dictionary))
