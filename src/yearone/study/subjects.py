"""What the takings add up to: each career's subjects passed, and each course's results."""

from typing import Any

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import compiled
from yearone.kernels.dictionary_encoding import group_codes
from yearone.study.careers import Careers
from yearone.study.events import Event
from yearone.study.takings import NOT_GIVEN, Takings
from yearone.support.arrays import Array

_ENROLLED, _FAILED, _PASSED, _RECOGNISED = (
    1 << event for event in (Event.ENROLLED, Event.FAILED, Event.PASSED, Event.RECOGNISED)
)
_COLUMNS = 8


def subjects_passed(takings: Takings, careers: Careers, within_years: int | None) -> Array:
    """For each career."""
    courses, passed = takings.courses, np.zeros(len(careers.cohort), np.int32)
    too_late = careers.cohort.astype(np.int32) + (within_years or 1 << 16)
    _, subject = group_codes(courses.degree, courses.subject)
    columns = takings.career, takings.course, takings.kinds
    _count_passes(*columns, too_late, courses.year, subject.view(np.uint32), passed)
    return passed


def course_results(takings: Takings, careers: Careers, is_admitted: Array) -> dict[str, Any]:
    """Takings by course and credits. Those that were recognised are in no count."""
    courses, (names, amounts) = takings.courses, _amounts()
    counts = np.zeros((len(courses), _COLUMNS), np.int32)
    columns = takings.career, takings.course, takings.kinds
    in_pairs = amounts.view(np.int64), counts.view(np.int64)  # One addition does two counts.
    _add_up(*columns, careers.cohort, is_admitted, courses.year, *in_pairs)
    taken = np.flatnonzero(counts[:, names.index("taken")])
    credits, highest = courses.credits[taken], courses.highest_mark[taken]
    return {
        "degree": takings.events.degrees.take(courses.degree[taken]),
        "subject": takings.events.subjects.take(courses.subject[taken]),
        "year": courses.year[taken],
        "credits": pa.array(credits, mask=credits == NOT_GIVEN),
        "highest_mark": pa.array(highest, mask=highest == -np.inf),
        **dict(zip(names, counts[taken].T, strict=False)),
    }


def _amounts() -> tuple[list[str], Array]:
    """The counts, and what a taking adds to them: by its kinds, if an entrant's, if admitted."""
    kinds, is_entrant, is_admitted = np.indices((256, 2, 2))
    enrolled = (kinds >= _ENROLLED) & (kinds < _RECOGNISED)
    passed = enrolled & (kinds >= _PASSED)
    counts = {
        "taken": kinds >= _ENROLLED,
        "enrolled": enrolled,
        "presented": enrolled & (kinds >= _FAILED),
        "passed": passed,
        "entrants": enrolled & is_entrant,
        "entrants_passed": passed & is_entrant,
        "admitted": enrolled & is_admitted,
    }
    amounts = np.zeros((kinds.size, _COLUMNS), np.int32)
    amounts[:, : len(counts)] = np.stack([each.ravel() for each in counts.values()], axis=1)
    return list(counts), amounts


@compiled
def _count_passes(
    career: Array,
    course: Array,
    kinds: Array,
    too_late: Array,
    year_of: Array,
    subject_of: Array,
    passed: Array,
) -> None:
    """A subject's latest passer is one more than a career, so that 0 is nobody."""
    latest = np.zeros(len(subject_of), np.int64)
    for at in range(len(kinds)):
        whose, subject = career[at], subject_of[course[at]]
        is_pass = (kinds[at] & (_PASSED | _RECOGNISED) > 0) & (
            year_of[course[at]] < too_late[whose]
        )
        passer = is_pass * (np.int64(whose) + 1)
        passed[whose] += passer > latest[subject]
        latest[subject] = max(latest[subject], passer)


@compiled
def _add_up(
    career: Array,
    course: Array,
    kinds: Array,
    cohort: Array,
    is_admitted: Array,
    year_of: Array,
    amounts: Array,
    counts: Array,
) -> None:
    for at in range(len(kinds)):
        whose, which = career[at], course[at]
        case = np.uint32(kinds[at] * 4 + (year_of[which] == cohort[whose]) * 2 + is_admitted[whose])
        for column in range(_COLUMNS // 2):
            counts[which, column] += amounts[case, column]
