"""The facts of a career, which is one student in one degree. job.toml says what each one means."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from yearone.kernels.dictionary_encoding import count_rows
from yearone.kernels.takings import ALL_KINDS, REPEAT, Takings, sum_by_career_year
from yearone.study.events import GRADE_EVENTS, Event, has
from yearone.study.subjects import COUNTS, IS_ENROLLED
from yearone.support import arrays, groups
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
_WHOLE_CAREER = ("career_enrolled", "career_passed")
PARTS_OF_A_CREDIT = 10_000
"""Credits are added up as whole numbers of these, so that no sum depends on the order of rows."""


class Careers:
    """Those in which the student was ever present. A graduation alone makes none."""

    def __init__(self, takings: Takings) -> None:
        self._takings = takings
        career, year, kinds = map(np.asarray, takings.career_years.columns)
        self._present = np.flatnonzero(has(kinds, Event.REGISTERED, Event.ENROLLED, *GRADED))
        is_first = np.diff(career[self._present], prepend=-1) > 0

        # Each of these has an entry for each year in which a student was present in a degree.
        self._career, self._year = np.cumsum(is_first) - 1, year[self._present]
        self._kinds = kinds[self._present]

        # And each of these has one for each career.
        self.first_years = self._present[is_first]
        self.cohort = year[self.first_years]
        self._listed = career[self.first_years]
        self.student, self.degree = takings.careers.take(self._listed).columns

        self._since = self._year - self.cohort[self._career]
        self._years_present = groups.sums_from(np.flatnonzero(is_first), _year_bit(self._since))

    def __len__(self) -> int:
        return len(self.cohort)

    def outline(self) -> dict[str, Any]:
        """When the student was there, and where else they were."""
        student = arrays.codes(self.student)
        earliest = groups.best(student, len(self.student.dictionary), -self.cohort).take(student)
        first_kinds = np.asarray(self._takings.career_years["kinds"])[self.first_years]
        is_graded = has(self._kinds, *GRADED)
        return {
            "student": self.student,
            "degree": self.degree,
            "cohort": self.cohort,
            "earliest_cohort": self.cohort[np.asarray(earliest)],
            "years_present": self._years_present,
            "graded_years": np.bincount(self._career[is_graded], minlength=len(self)),
            "graduation_years": self._graduation_years(),
            "next_degree": self._next_degree(),
            "has_subject_enrolments": has(first_kinds, Event.ENROLLED),
        }

    def amounts(self, credits: pa.Array | None) -> dict[str, Any]:
        """What they took and passed. `credits` are each course's, if the exports give any."""
        facts = self._amounts(np.ones(len(self._takings.courses), np.int64))
        names = ("so_far", "in_cohort_year", "recognised")
        found = {f"subjects_{name}": facts[name] for name in names}
        if credits is None:
            nothing = {f"credits_{name}": None for name in names}
            return found | nothing | {name: facts[name] for name in _WHOLE_CAREER}
        parts = self._amounts(np.rint(np.asarray(credits, float) * PARTS_OF_A_CREDIT).astype(int))
        found |= {f"credits_{name}": _in_credits(parts[name]) for name in names}
        return found | {name: _in_credits(parts[name]) for name in _WHOLE_CAREER}

    def students_by_degree_and_year(self) -> dict[str, Any]:
        (degree, year), students = count_rows(arrays.codes(self.degree)[self._career], self._year)
        return {
            "degree": arrays.with_codes(self.degree, degree),
            "year": year,
            "students": students,
        }

    def of_career_years(self, flags: Array) -> Array:
        """Each career's flag, for every row of the takings' `career_years`."""
        by_career = np.zeros(len(self._takings.careers), bool)
        by_career[self._listed] = flags
        return by_career[np.asarray(self._takings.career_years["career"])]

    def _amounts(self, weights: Array) -> dict[str, Any]:
        by_year = sum_by_career_year(self._takings, AMOUNTS, pa.array(weights))
        sums = {name: np.asarray(by_year[name]) for name in AMOUNTS}
        passes = sums["first_passes"][self._present]
        return {
            "so_far": groups.running_totals(self._career, len(self), self._since, passes),
            "in_cohort_year": sums["load"][self.first_years],
            "recognised": sums["recognised"][self.first_years],
            # Each sum runs up to the next first year. A year without presence adds nothing.
            "career_enrolled": groups.sums_from(self.first_years, sums["enrolled"]),
            "career_passed": groups.sums_from(self.first_years, sums["passed"]),
        }

    def _graduation_years(self) -> pa.ListArray:
        career, year, kinds = map(np.asarray, self._takings.career_years.columns)
        rows = np.flatnonzero(has(kinds, Event.GRADUATED))
        by_career = groups.as_lists(career[rows], len(self._takings.careers), year[rows])
        return by_career.take(self._listed)

    def _next_degree(self) -> pa.Array:
        student, degree = arrays.codes(self.student), arrays.codes(self.degree)
        several = np.flatnonzero(np.bincount(student)[student] > 1)
        own, other = (several[each] for each in groups.pairs(student[several], student[several]))
        own, other = own[own != other], other[own != other]

        apart = self.cohort[own] - self.cohort[other]
        is_there = [self._years_present[other] & _year_bit(apart + years) > 0 for years in (1, 2)]
        found = is_there[0] | is_there[1]
        rank = np.asarray(pc.rank(self.degree.dictionary), np.int64)[degree[other[found]]]
        first = groups.best(own[found], len(self), is_there[0][found], -rank)
        return self.degree.take(other[found]).take(first)


def _year_bit(since_cohort: Array) -> Array:
    """Bit n stands for n years after the cohort. A year that is outside a lifetime has none."""
    bits = np.append(1 << np.arange(63), 0)
    return bits.take(np.where(since_cohort < 0, 63, since_cohort), mode="clip")


def _in_credits(parts: Array | pa.ListArray) -> Array | pa.ListArray:
    if isinstance(parts, pa.ListArray):
        return pa.ListArray.from_arrays(parts.offsets, _in_credits(np.asarray(parts.values)))
    return parts / PARTS_OF_A_CREDIT
