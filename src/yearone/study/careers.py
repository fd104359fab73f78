"""A career is one student in one degree: in which years they were there, and whether they ended."""

from typing import Any

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import compiled
from yearone.study.events import GRADE_EVENTS, Event
from yearone.study.takings import Takings
from yearone.support.arrays import Array

_GRADED = sum(1 << event for event in GRADE_EVENTS.values())
_PRESENT = _GRADED | 1 << Event.REGISTERED | 1 << Event.ENROLLED
NEVER = np.int16(9999)
"""The first year of something that has none."""


class Careers:
    """Its tables have a row a year, and a column a career."""

    def __init__(self, takings: Takings) -> None:
        self.events, self.student, self.degree = takings.events, takings.students, takings.degrees
        self.years, when = np.unique(takings.courses.year, return_inverse=True)

        kinds = np.zeros((len(self.years), len(self.student)), np.uint8)
        _mark(kinds, when.astype(np.uint8), takings.career, takings.course, takings.kinds)
        self.is_present = kinds & _PRESENT > 0
        self._is_graded, self._graduated = kinds & _GRADED > 0, kinds & 1 << Event.GRADUATED > 0
        self.cohort = self._first_year(self.is_present)

    def outline(self) -> dict[str, Any]:
        since = self.years[:, None] - self.cohort
        is_elsewhere, student = np.empty_like(self.is_present), self.student.astype(np.intp)
        for when, is_here in enumerate(self.is_present):
            is_elsewhere[when] = np.bincount(student, is_here).take(student) > is_here
        graduated_in = self._first_year(self._graduated)
        return {
            "student": self.events.students.take(self.student),
            "degree": pa.DictionaryArray.from_arrays(self.degree, self.events.degrees),
            "cohort": self.cohort,
            "in_second_year": (self.is_present & (since == 1)).any(axis=0),
            "in_third_year": (self.is_present & (since == 2)).any(axis=0),
            "elsewhere": (is_elsewhere & ((since == 1) | (since == 2))).any(axis=0),
            "graduated_in": pa.array(graduated_in, mask=graduated_in == NEVER),
            "graded_years": self._is_graded.sum(axis=0, dtype=np.int32),
        }

    def students_by_degree_and_year(self) -> dict[str, Any]:
        degree = self.degree.astype(np.intp)
        students = np.zeros((len(self.years), len(self.events.degrees)), np.int64)
        for when, is_here in enumerate(self.is_present):
            students[when] = np.bincount(degree, is_here, students.shape[1])
        years, degrees = np.nonzero(students)
        return {
            "degree": self.events.degrees.take(degrees),
            "year": self.years[years],
            "students": students[years, degrees],
        }

    def _first_year(self, holds: Array) -> Array:
        earlier_by = holds * (NEVER - self.years[:, None])
        first: Array = NEVER - earlier_by.max(axis=0, initial=0)
        return first


@compiled
def _mark(table: Array, when_of: Array, career: Array, course: Array, kinds: Array) -> None:
    for at in range(len(kinds)):
        table[when_of[course[at]], career[at]] |= kinds[at]
