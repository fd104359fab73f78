"""The facts of a career, which is one student in one degree. job.toml says what each one means."""

from typing import Any

import numpy as np
import pyarrow as pa

from yearone.kernels.dictionary_encoding import count_rows
from yearone.kernels.groups import Groups
from yearone.kernels.takings import ALL_KINDS, REPEAT, Takings, sum_by_career_year
from yearone.study.events import GRADE_EVENTS, Event, has
from yearone.study.subjects import COUNTS, IS_ENROLLED
from yearone.support import arrays
from yearone.support.arrays import Array

GRADED = tuple(GRADE_EVENTS.values())
PASSES = (Event.PASSED, Event.RECOGNISED)
AMOUNTS = {
    "first_passes": has(ALL_KINDS, *PASSES) & (ALL_KINDS & REPEAT == 0),
    "load": has(ALL_KINDS, Event.ENROLLED, *GRADED),
    "recognised": has(ALL_KINDS, Event.RECOGNISED),
    "enrolled": IS_ENROLLED,
    "passed": COUNTS["passed"],
}
"""Which takings count towards each."""
PARTS_OF_A_CREDIT = 10_000
"""Credits are added up as whole numbers of these, so that no sum depends on the order of rows."""


class Careers:
    """Arrays that are not of careers have an entry for each of the takings' `career_years`."""

    def __init__(self, takings: Takings) -> None:
        self._takings = takings
        self.student, self.degree = takings.careers.columns
        career, self._year, self._kinds = map(np.asarray, takings.career_years.columns)
        self.years = Groups(career, len(self.student))
        self._is_present = has(self._kinds, Event.REGISTERED, Event.ENROLLED, *GRADED)

        self.cohort_year = np.asarray(self.years.best(self._is_present))
        """The entry of each career's first year present."""
        self.is_real = self._is_present.take(self.cohort_year)
        """A graduation alone makes no career."""
        self.cohort = self._year.take(self.cohort_year)
        self._since_cohort = self._year - self.cohort.take(career)
        self._years_present = self.years.sums(_year_bit(self._since_cohort) * self._is_present)

    def outline(self) -> dict[str, Any]:
        """When the student was there, and where else they were."""
        students = Groups(arrays.codes(self.student), len(self.student.dictionary))
        earliest = students.best(self.is_real, -self.cohort).take(students.of_row)
        graduations = np.flatnonzero(has(self._kinds, Event.GRADUATED))
        graduates = Groups(self.years.of_row.take(graduations), self.years.size)
        return {
            "student": self.student,
            "degree": self.degree,
            "cohort": self.cohort,
            "earliest_cohort": self.cohort.take(earliest),
            "years_present": self._years_present,
            "graded_years": self.years.sums(has(self._kinds, *GRADED)),
            "graduation_years": graduates.lists(self._year.take(graduations)),
            "next_degree": self._next_degree(students),
            "has_subject_enrolments": has(self._kinds.take(self.cohort_year), Event.ENROLLED),
        }

    def amounts(self, credits: pa.Array | None) -> dict[str, Any]:
        """What they took and passed. `credits` are each course's, if the exports give any."""
        subjects = self._amounts("subjects", np.ones(len(self._takings.courses), np.int64))
        if credits is None:
            return {name.replace("subjects_", "credits_"): None for name in subjects} | subjects
        parts = np.rint(np.asarray(credits, float) * PARTS_OF_A_CREDIT).astype(np.int64)
        return subjects | {
            name: _in_credits(each) for name, each in self._amounts("credits", parts).items()
        }

    def students_by_degree_and_year(self) -> dict[str, Any]:
        degrees = arrays.codes(self.degree).take(self.years.of_row)
        (degree, year, is_present), students = count_rows(degrees, self._year, self._is_present)
        rows = {
            "degree": arrays.with_codes(self.degree, degree),
            "year": year,
            "students": students,
        }
        return {name: pa.array(column).filter(is_present) for name, column in rows.items()}

    def _amounts(self, unit: str, weights: Array) -> dict[str, Any]:
        by_year = sum_by_career_year(self._takings, AMOUNTS, pa.array(weights))
        sums = {name: np.asarray(by_year[name]) for name in AMOUNTS}
        return {
            f"{unit}_so_far": self.years.running_totals(self._since_cohort, sums["first_passes"]),
            f"{unit}_in_cohort_year": sums["load"].take(self.cohort_year),
            f"{unit}_recognised": sums["recognised"].take(self.cohort_year),
            "career_enrolled": self.years.sums(sums["enrolled"]),
            "career_passed": self.years.sums(sums["passed"]),
        }

    def _next_degree(self, students: Groups) -> pa.Array:
        own, other = students.join(students.of_row)
        own, other = (each.compress(own != other) for each in (own, other))
        apart, present = (
            self.cohort.take(own) - self.cohort.take(other),
            self._years_present.take(other),
        )
        second_year, third_year = (present & _year_bit(apart + years) > 0 for years in (1, 2))

        found = np.flatnonzero(second_year | third_year)
        degrees = self.degree.take(other.take(found))
        merits = second_year.take(found), -arrays.alphabetical_rank(degrees)
        return degrees.take(Groups(own.take(found), self.years.size).best(*merits))


def _year_bit(since_cohort: Array) -> Array:
    """Bit n stands for n years after the cohort. A year before it, or 63 after, has none."""
    return np.append(1 << np.arange(63), 0).take(since_cohort.view(np.uint16), mode="clip")


def _in_credits(parts: Array | pa.ListArray) -> Array | pa.ListArray:
    if isinstance(parts, pa.ListArray):
        return pa.ListArray.from_arrays(parts.offsets, _in_credits(np.asarray(parts.values)))
    return parts / PARTS_OF_A_CREDIT
