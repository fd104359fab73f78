"""Which of a student's admissions stands for them in a degree."""

import numpy as np
import pyarrow as pa

from yearone.kernels.dictionary_encoding import encode
from yearone.kernels.groups import Groups
from yearone.support import arrays


def admission_facts(
    students: pa.DictionaryArray, cohort: arrays.Array, admissions: pa.Table
) -> dict[str, pa.Array]:
    """For each career: the grade and route of its admission, and the student's earliest year.

    Its admission is the best of those that are not after the cohort, or else the best of all. A
    later and better one did not bring the student to this degree.
    """
    grade, route, year = (arrays.column(admissions, name) for name in ("grade", "route", "year"))
    route, known_year = (
        route.dictionary_encode(),
        np.asarray(year.cast(pa.float64()).fill_null(np.inf)),
    )

    career, admission = _by_student(students, admissions).join(arrays.codes(students))
    by_career = Groups(career, len(students))

    admitted_in = known_year.take(admission)
    is_in_time = (admitted_in <= cohort.take(career)) | np.isinf(admitted_in)
    # Of equal grades, the route that is first in the alphabet, so that row order decides nothing.
    merits = (
        is_in_time,
        np.asarray(grade).take(admission),
        -arrays.alphabetical_rank(route).take(admission),
    )
    chosen, earliest = (
        pa.array(admission).take(by_career.best(*each)) for each in (merits, [-admitted_in])
    )
    return {
        "admission_grade": grade.take(chosen),
        "route": route.take(chosen),
        "admission_year": year.take(earliest),
    }


def _by_student(students: pa.DictionaryArray, admissions: pa.Table) -> Groups:
    """The admissions, in groups that are numbered like `students`."""
    admitted = arrays.column(admissions, "student").dictionary_encode()
    everyone = encode(pa.concat_arrays([students.dictionary, admitted.dictionary]))
    numbers = arrays.codes(everyone)[len(students.dictionary) :].take(arrays.codes(admitted))
    return Groups(numbers, len(everyone.dictionary))
