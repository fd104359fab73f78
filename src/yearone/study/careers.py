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
            "years_present": groups.as_lists(self._career, len(self), self._year),
            "graded_years": np.bincount(self._career[is_graded], minlength=len(self)),
            "graduation_years": self._graduation_years(),
            "next_degrees": self._next_degrees(),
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
        career = np.asarray(self._takings.career_years["career"])
        since, passes = self._year - self.cohort[self._career], sums["first_passes"][self._present]
        starts = np.flatnonzero(np.diff(career, prepend=-1))
        return {
            "so_far": groups.running_totals(self._career, len(self), since, passes),
            "in_cohort_year": sums["load"][self.first_years],
            "recognised": sums["recognised"][self.first_years],
            "career_enrolled": np.add.reduceat(sums["enrolled"], starts)[self._listed],
            "career_passed": np.add.reduceat(sums["passed"], starts)[self._listed],
        }

    def _graduation_years(self) -> pa.ListArray:
        career, year, kinds = map(np.asarray, self._takings.career_years.columns)
        rows = np.flatnonzero(has(kinds, Event.GRADUATED))
        by_career = groups.as_lists(career[rows], len(self._takings.careers), year[rows])
        return by_career.take(self._listed)

    def _next_degrees(self) -> pa.ListArray:
        student, degree = arrays.codes(self.student), arrays.codes(self.degree)
        has_several = np.bincount(student)[student] > 1
        careers, rows = np.flatnonzero(has_several), np.flatnonzero(has_several[self._career])
        left, right = groups.pairs(student[careers], student[self._career[rows]])
        career, other, year = careers[left], self._career[rows[right]], self._year[rows[right]]
        since = year - self.cohort[career]
        found = np.flatnonzero((other != career) & (since >= 1) & (since <= 2))
        rank = np.asarray(pc.rank(self.degree.dictionary), np.int64)[degree[other[found]]]
        found = found[
            np.argsort((career[found] * 3 + since[found]) * len(self.degree.dictionary) + rank - 1)
        ]
        names = self.degree.dictionary.take(degree[other[found]])
        return groups.as_lists(career[found], len(self), names)


_WHOLE_CAREER = ("career_enrolled", "career_passed")


def _in_credits(parts: Array | pa.ListArray) -> Array | pa.ListArray:
    if isinstance(parts, pa.ListArray):
        return pa.ListArray.from_arrays(parts.offsets, _in_credits(np.asarray(parts.values)))
    return parts / PARTS_OF_A_CREDIT
